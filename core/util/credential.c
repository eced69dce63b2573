#include "core/util/credential.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/mem.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define SHORTEST_TOKEN 12
#define WORD_ENDS " \t\n=&?;,\"'"

bool credential_looks_like_token(const char *text)
{
	for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
		size_t len = strcspn(text, " ");

		if (len >= SHORTEST_TOKEN && strcspn(text, "0123456789") < len)
			return true;
		text += len;
	}
	return false;
}

bool credential_has_random_part(const char *text)
{
	size_t run = 0, digits = 0;

	for (; *text && (run < SHORTEST_TOKEN || !digits || digits == run); text++) {
		run = isalnum((unsigned char)*text) ? run + 1 : 0;
		digits = run ? digits + (isdigit((unsigned char)*text) ? 1 : 0) : 0;
	}
	return run >= SHORTEST_TOKEN && digits && digits < run;
}

static bool ends_with_any(const char *text, const char *const *endings)
{
	for (size_t len = strlen(text); *endings; endings++)
		if (len >= strlen(*endings) &&
		    strcasecmp(text + len - strlen(*endings), *endings) == 0)
			return true;
	return false;
}

bool credential_is_secret_name(const char *name)
{
	return ends_with_any(name, LIST("KEY", "TOKEN", "SECRET", "PASSWORD", "CREDENTIAL",
					"AUTHORIZATION", "COOKIE"));
}

bool credential_is_spelt_out(const char *name, const char *value)
{
	return credential_is_secret_name(name) && value[0] != '/' && !strstr(value, "${") &&
	       credential_looks_like_token(value);
}

/* Masks the password or token before the @ and, in an endpoint, each random part of the path. */
static void mask_url(struct buf *out, const char *url, bool is_endpoint)
{
	const char *host = strstr(url, "://") + 3, *at = memchr(host, '@', strcspn(host, "/"));

	buf_add(out, url, (size_t)(host - url));
	if (at && !strstr(url, "${")) {
		buf_adds(out, MASKED);
		host = at;
	}
	for (const char *part = host; *part;) {
		size_t len = 1 + strcspn(part + 1, "/");
		char *text = xmemdup(part, len);

		buf_adds(out, is_endpoint && part > host && credential_has_random_part(text)
				      ? "/" MASKED
				      : text);
		free(text);
		part += len;
	}
}

/* Wider than credential_is_secret_name, which fingerprints depend on. */
static bool is_secret_value(const char *name, const char *value)
{
	if (strchr("/-(", value[0]) || strstr(value, "${") || !value[strspn(value, "0123456789")])
		return credential_is_spelt_out(name, value);
	if (text_same(name, "-u") || text_same(name, "--user"))
		return strchr(value, ':') != NULL;
	return credential_is_secret_name(name) ||
	       ends_with_any(name,
			     LIST("PASS", "PASSWD", "PWD", "PASSPHRASE", "_PAT", "-PAT", "AUTH"));
}

/* Whatever its name. A digest or a commit is none. */
static bool is_random_word(const char *word)
{
	size_t len = strlen(word);

	if (strspn(word, "0123456789abcdef") == len && (len == 16 || len == 40 || len == 64))
		return false;
	return !strpbrk(word, "/{#") && credential_has_random_part(word);
}

void credential_mask(struct buf *out, const char *name, const char *text)
{
	char *before = xstrdup(name ? name : "");

	if (is_secret_value(before, text)) {
		buf_adds(out, MASKED);
		text = "";
	}
	while (*text) {
		size_t gap = strspn(text, WORD_ENDS), len = strcspn(text + gap, WORD_ENDS);
		char *word = xmemdup(text + gap, len);
		bool leads_in = list_has(LIST(":", "Bearer", "Basic"), word);

		buf_add(out, text, gap);
		text += gap + len;
		if (strstr(word, "://"))
			mask_url(out, word, name && text_ends(name, "url"));
		else if (leads_in)
			buf_adds(out, word);
		else
			buf_adds(out, is_secret_value(before, word) || is_random_word(word) ? MASKED
											    : word);
		if (!leads_in) {
			free(before);
			before = xmemdup(word, text_ends(word, ":") ? len - 1 : len);
		}
		free(word);
	}
	free(before);
}

void credential_mask_json(cJSON *value)
{
	const char *before = NULL;
	cJSON *item;

	cJSON_ArrayForEach (item, value) {
		struct buf masked = BUF_INIT;

		credential_mask_json(item);
		if (!cJSON_IsString(item) || text_same(item->string, "model"))
			continue;
		credential_mask(&masked, item->string ? item->string : before, item->valuestring);
		before = mem_need(cJSON_SetValuestring(item, masked.data));
		buf_release(&masked);
	}
}
