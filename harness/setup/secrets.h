/* secrets.h: the agent's credential, and the other texts that must never be stored or shown.
 *
 * Collect them while a set-up is resolved, then pass all that comes out of its sandbox through
 * secrets_mask. */
#ifndef HARNESS_SETUP_SECRETS_H
#define HARNESS_SETUP_SECRETS_H

#include "core/util/buf.h"
#include "core/util/strvec.h"

struct yaml;

struct secrets {
	struct strvec texts;
	char *credential;      /* for the model's service, or NULL */
	char *credential_name; /* the variable that it came from */
	/* Set this for the scripted model, and the user's own credential is never read. */
	const char *made_up_credential;
};

#define SECRETS_INIT ((struct secrets){ .texts = STRVEC_INIT })

void secrets_release(struct secrets *secrets);

/* Adds a text to mask, with the token in "Bearer TOKEN" and the password in a URL. One of under 8
 * bytes is ignored, as masking it would garble plain words. */
void secrets_add(struct secrets *secrets, const char *text);

/* Adds the value of each ${NAME} in a text, whatever its name. A value is no secret if it names a
 * file or folder, or if the study file spells it out. */
void secrets_add_variables(struct secrets *secrets, const char *text, const struct yaml *study);

/* Takes the credential from the first of these variables that is set, and masks all of them.
 * Returns whether there is a credential. */
bool secrets_find_credential(struct secrets *secrets, const char *const *names);

/* Replaces every secret in `text` with "[masked]". */
void secrets_mask(const struct secrets *secrets, struct buf *text);

#endif
