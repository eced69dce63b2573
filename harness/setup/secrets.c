#include "harness/setup/secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

#define MASK "[masked]"
#define SHORTEST_SECRET 8

void secrets_release(struct secrets *secrets)
{
	strvec_release(&secrets->texts);
	free(secrets->credential);
	free(secrets->credential_name);
}

void secrets_add(struct secrets *secrets, const char *text)
{
	if (strlen(text) >= SHORTEST_SECRET)
		strvec_push_new(&secrets->texts, text);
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

bool secrets_is_secret_name(const char *name)
{
	static const char *const endings[] = { "KEY",        "TOKEN",         "SECRET", "PASSWORD",
					       "CREDENTIAL", "AUTHORIZATION", "COOKIE" };
	char *upper = xstrdup(name);
	bool secret = false;

	for (char *c = upper; *c; c++)
		*c = (char)toupper((unsigned char)*c);
	for (size_t i = 0; i < COUNT(endings); i++)
		secret |= text_ends(upper, endings[i]);
	free(upper);
	return secret;
}
