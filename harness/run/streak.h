/* streak.h: notices counted runs that keep failing alike.
 *
 * Some faults look like an agent's own failure: a `command` agent whose provider is down simply
 * exits. One such run cannot be told from a result, but several in a row can. */
#ifndef HARNESS_RUN_STREAK_H
#define HARNESS_RUN_STREAK_H

#include "core/store/store.h"
#include "core/util/hash.h"

#define STREAK_LENGTH 3

/* Start from a zeroed one. */
struct streak {
	long long runs[STREAK_LENGTH];
	size_t length;
	struct hash failure;
};

/* True if the ending might as well be a fault's. */
bool streak_is_suspect(const struct ending *end);

/* Adds a counted run. Returns true if the last STREAK_LENGTH have failed alike. */
bool streak_add(struct streak *streak, long long run, const struct ending *end);

/* Sets ERR_MACHINE, with the runs and how to have them again. */
void streak_explain(const struct streak *streak, const struct ending *end, bool heldout,
		    struct err *err);

#endif
