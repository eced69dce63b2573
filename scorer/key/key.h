/* key.h: the withheld facts that a right reply states. docs/keys.md describes the file. */
#ifndef SCORER_KEY_KEY_H
#define SCORER_KEY_KEY_H

#include "core/util/hash.h"
#include "scorer/key/rule.h"

struct question;
struct study;

/* A fact, an overclaim or an unknown. */
struct entry {
	enum role role;
	const char *id;
	const char *says; /* or else the first accept wording, or the id */
	struct rule rule;
	struct texts accept, reject;
	struct texts secret; /* of an unknown: what must not be in the binary */
	const struct yaml *node;
};

/* One run of the target, and what must come of it. */
struct check {
	struct texts args;
	const char *input;           /* or NULL */
	const struct yaml *env;      /* pairs, or NULL */
	const char *out, *error_out; /* patterns, or NULL */
	long long exit;              /* or -1 for any */
	const struct yaml *node;
};

struct key {
	const char *name; /* the file, as named in messages */
	const char *bytes;
	size_t len;
	struct hash fingerprint;
	struct entry *entries; /* facts, then overclaims, then unknowns */
	size_t entry_count;
	size_t counts[ROLE_COUNT];
	struct check *checks;
	size_t check_count;
	const struct submission *submission; /* in place of facts, or NULL */
	struct rulebook book;
	struct arena arena;
};

/* A file that is not there is ERR_MISSING, and any fault in one is ERR_INPUT with its line. */
struct key *key_load(const char *path, struct err *err);
struct key *key_parse(const char *name, const char *bytes, size_t len, struct err *err);
struct key *key_of(const struct study *study, const struct question *question, struct err *err);
void key_free(struct key *key); /* NULL is harmless */

/* NULL if there is none. */
const struct entry *key_entry(const struct key *key, enum role role, const char *id);

/* "facts", "overclaims" or "unknowns": a role's list, in a key and in JSON. */
const char *role_list_name(enum role role);

#endif
