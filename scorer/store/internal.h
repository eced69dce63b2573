/* internal.h: the steps of marks.h, for the parts of scorer/ that need them one at a time. */
#ifndef SCORER_STORE_INTERNAL_H
#define SCORER_STORE_INTERNAL_H

#include <limits.h>

#include "scorer/key/key.h"
#include "scorer/store/marks.h"

/* Runs, by id. */
struct run_range {
	long long first, last;
};

#define EVERY_RUN ((struct run_range){ 1, LLONG_MAX })

int marks_update_range(struct db *db, const struct study *study, struct run_range range,
		       struct err *err);
int marks_load_range(struct db *db, struct run_range range, struct marks *marks, struct err *err);

/* Keeps a version of a question's key, unless it is kept already, and gives its id. */
int marks_keep_key(struct db *db, const char *question, const struct key *key, long long *id,
		   struct err *err);

/* Sets *key to the `content` of a statement's first row, or to NULL if there is none. `name` stands
 * for it in messages. */
int marks_stored_key(struct db *db, const char *statement, const struct db_arg *args,
		     const char *name, struct key **key, struct err *err);

/* Keeps a version, and marks the question's runs under it without making it the current key. */
int marks_apply(struct db *db, const struct study *study, const char *question,
		const struct key *key, struct err *err);

/* Adds a mark under the key with that id, or 0 for none. Needs a transaction. */
int marks_store(struct db *db, long long run, long long key, const struct mark *mark,
		struct err *err);

/* The mark in a row of the table, with its key's `fingerprint` and `version`. */
struct mark marks_row(const struct rows *rows, struct arena *arena);

/* Reads a run's mark under one key, with its findings; GRADE_NONE if it has none. */
int marks_under(struct db *db, long long run, long long key, struct arena *arena, struct mark *mark,
		struct err *err);

#endif
