/* credential.h: tells a credential by its name and its looks. */
#ifndef CORE_UTIL_CREDENTIAL_H
#define CORE_UTIL_CREDENTIAL_H

#include <stdbool.h>

#include "core/util/buf.h"
#include "core/util/json.h"

#define MASKED "[masked]"

/* True for a long run of letters and digits, as keys are made of, and not for a word. */
bool credential_looks_like_token(const char *text);

/* True if 12 or more letters and digits, of both kinds, follow one another unbroken. A model's name
 * has no such part. */
bool credential_has_random_part(const char *text);

/* True if a variable or header of this name often holds a secret. */
bool credential_is_secret_name(const char *name);

/* True if a value that the study file spells out is a credential all the same, going by both its
 * name and its looks. */
bool credential_is_spelt_out(const char *name, const char *value);

/* Appends a text with the credentials that it spells out masked: what looks random, a URL's
 * password, and any value with a secret's name. `name` is the field or the word before the text. */
void credential_mask(struct buf *out, const char *name, const char *text);

/* The same for every string in a value, but a model's name. */
void credential_mask_json(cJSON *value);

#endif
