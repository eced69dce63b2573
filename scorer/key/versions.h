/* versions.h: the history of the keys. Every version that has marked a run is in the store, so two
 * can be compared by the marks that they give. */
#ifndef SCORER_KEY_VERSIONS_H
#define SCORER_KEY_VERSIONS_H

#include "core/util/strvec.h"
#include "scorer/store/marks.h"

/* Appends the questions that have a stored key. */
int key_versions_questions(struct db *db, struct strvec *questions, struct err *err);

/* Adds {question, version, fingerprint, at, current, frozen} to an array for each version. */
int key_versions_list(struct db *db, const char *question, cJSON *versions, struct err *err);

/* A version is named by its number, the start of its fingerprint, "first", "previous", "frozen" or
 * "current". Returns 0 if the question lacks either. Otherwise it returns 1, and adds to `changes`
 * {run, question, setup, split, repeat, old, new, entries[]} for each run whose findings differ.
 * `old` and `new` are {version, fingerprint, grade}, and each entry is {role, id, old, new}, with a
 * finding or null on each side. A run that lacks either mark is marked now; none is run again. */
int key_versions_diff(struct db *db, const struct study *study, const char *question,
		      const char *old, const char *new, cJSON *changes, struct err *err);

#endif
