/* key.h: a question's key, which says what a right answer holds and is kept from the agent.
 *
 * A key is a YAML file of entries (docs/keys.md). Its version is the hash of the bytes that
 * core/task/key_source.h gives. key_of
 * finds and reads the key of a question, and marking.h marks answers by it. */
#ifndef SCORER_KEY_KEY_H
#define SCORER_KEY_KEY_H

#include "core/task/tree.h"
#include "scorer/key/entry.h"

struct question;
struct study;

/* One run of the target, and what must come of it. */
struct check {
	struct target_case given;
	const char *out, *error_out; /* patterns, or NULL */
	long long exit;              /* or -1 for any */
};

struct key {
	const char *name; /* the file, as named in messages */
	const char *bytes;
	size_t len;
	struct hash fingerprint;
	struct entry *entries; /* facts, then overclaims, then unknowns */
	size_t entry_count;
	size_t counts[ROLE_COUNT]; /* of those that are scored */
	struct strvec members;     /* of the footer, which its fields name */
	struct texts hidden_names, reference;
	struct tree hidden;
	const struct yaml *example; /* the name of a right reply's file, or NULL */
	bool has_kind[ENTRY_KINDS];
	struct check *checks;
	size_t check_count;
	const struct submission *submission; /* what its categories share, or NULL */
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

/* ERR_INPUT if the key cannot mark what the question asks for, or is not fair. */
int key_serves(const struct key *key, const struct study *study, const struct question *question,
	       struct err *err);

/* ERR_INPUT if a scored fact asks for a call that only some of the set-ups could make. */
int key_is_fair(const struct key *key, const struct study *study, struct err *err);

#endif
