#include "harness/setup/secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/credential.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "core/util/yaml.h"

#define MASK MASKED
#define SHORTEST_SECRET 8
#define SHORTEST_TOKEN 12

void secrets_release(struct secrets *secrets)
{
	strvec_release(&secrets->texts);
	free(secrets->credential);
	free(secrets->credential_name);
}

/* Agents print JSON, in which a quote or a backslash is spelt otherwise. */
static void add_part(struct secrets *secrets, const char *start, size_t len)
{
	struct buf escaped = BUF_INIT;
	cJSON *string;
	char *text;

	if (len < SHORTEST_SECRET)
		return;
	text = xmemdup(start, len);
	string = mem_need(cJSON_CreateString(text));
	json_print(&escaped, string);
	buf_set_len(&escaped, escaped.len - 1);
	strvec_push_new(&secrets->texts, escaped.data + 1);
	strvec_push_new(&secrets->texts, text);
	buf_release(&escaped);
	cJSON_Delete(string);
	free(text);
}

void secrets_add(struct secrets *secrets, const char *text)
{
	const char *space = strrchr(text, ' '), *scheme = strstr(text, "://");
	const char *password = scheme ? strchr(scheme + strlen("://"), ':') : NULL;
	const char *at = password ? strrchr(password, '@') : NULL;

	add_part(secrets, text, strlen(text));
	if (space && credential_looks_like_token(space + 1))
		add_part(secrets, space + 1, strlen(space + 1));
	if (at)
		add_part(secrets, password + 1, (size_t)(at - password - 1));
	/* Output is masked a line at a time. */
	for (const char *line = strchr(text, '\n') ? text : ""; *line;
	     line += strspn(line, "\r\n")) {
		size_t len = strcspn(line, "\r\n");

		if (len >= SHORTEST_TOKEN)
			add_part(secrets, line, len);
		line += len;
	}
}

static bool spells_out(const struct yaml *node, const char *value)
{
	for (size_t i = 0; i < node->count; i++)
		if (spells_out(&node->items[i], value))
			return true;
	return text_same(node->text, value);
}

void secrets_add_variables(struct secrets *secrets, const char *text, const struct yaml *study)
{
	struct strvec names = STRVEC_INIT;

	expand_names(text, false, &names);
	for (const char **name = names.v; *name; name++) {
		const char *value = getenv(*name);

		if (value && !(value[0] == '/' && fs_exists(value)) && !spells_out(study, value))
			secrets_add(secrets, value);
	}
	strvec_release(&names);
}

bool secrets_find_credential(struct secrets *secrets, const char *const *names)
{
	for (; *names; names++) {
		const char *given =
			secrets->made_up_credential ? secrets->made_up_credential : getenv(*names);
		struct buf value = BUF_INIT;

		buf_adds(&value, given ? given : "");
		buf_trim(&value);
		if (value.len && !secrets->credential) {
			secrets->credential = xstrdup(value.data);
			secrets->credential_name = xstrdup(*names);
		}
		secrets_add(secrets, value.data);
		buf_release(&value);
	}
	return secrets->credential != NULL;
}

void secrets_mask(const struct secrets *secrets, struct buf *text)
{
	for (const char **secret = secrets->texts.v; *secret; secret++) {
		const char *rest = text->data, *end = text->data + text->len, *at;
		struct buf masked = BUF_INIT;

		while ((at = text_find(rest, (size_t)(end - rest), *secret, strlen(*secret)))) {
			buf_add(&masked, rest, (size_t)(at - rest));
			buf_adds(&masked, MASK);
			rest = at + strlen(*secret);
		}
		if (masked.len) {
			buf_add(&masked, rest, (size_t)(end - rest));
			buf_release(text);
			*text = masked;
		}
	}
}
