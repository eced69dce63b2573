/* key.h: a question's key, which says what a right answer holds and is kept from the agent.
 *
 * A key is a YAML file of entries (docs/keys.md). Its version is the hash of that file. key_of
 * finds and reads the key of a question, and marking.h marks answers by it. */
#ifndef SCORER_KEY_KEY_H
#define SCORER_KEY_KEY_H

#include "core/util/hash.h"
#include "scorer/key/rule.h"
#include "scorer/key/submission_key.h"

struct question;
struct study;

/* Which decider an entry goes to; see decider.h. */
enum entry_kind {
	ENTRY_PROSE,    /* the reply states it */
	ENTRY_CATEGORY, /* the submitted file passes one category of cases */
	ENTRY_KINDS
};

/* A fact, an overclaim or an unknown. */
struct entry {
	enum role role;
	const char *id;
	const char *says; /* or else the first accept wording, or the id */
	const struct yaml *node;
	enum entry_kind kind;

	/* ENTRY_PROSE */
	struct rule rule;
	struct texts accept, reject;
	struct texts secret; /* of an unknown: what must not be in the binary */

	/* ENTRY_CATEGORY */
	const struct submission_category *category;
};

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
	size_t counts[ROLE_COUNT];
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

/* ERR_INPUT if the key cannot mark what the question asks for. */
int key_serves(const struct key *key, const struct question *question, struct err *err);

#endif
