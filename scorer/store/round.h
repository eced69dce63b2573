/* round.h: the marking of one question's stored runs under one key. */
#ifndef SCORER_STORE_ROUND_H
#define SCORER_STORE_ROUND_H

#include "scorer/store/internal.h"

struct round {
	struct db *db;
	const struct study *study; /* or NULL */
	const char *question;
	struct run_range range;
	const char *split; /* "heldout" under the frozen key, else NULL for both */
	const struct key *key;
	long long key_id;
	/* Between round_begin and round_end: */
	struct marker *marker;
	char *target; /* the built binary, if the key runs programs; else NULL */
};

/* round_end is owed after a failure too. */
int round_begin(struct round *round, struct err *err);
void round_end(struct round *round);

/* A NULL reply is that of a run that failed. */
int round_mark_run(const struct round *round, long long run, const char *reply, struct arena *arena,
		   struct mark *mark, struct err *err);

#endif
