/* round.h: the marking of one question's stored runs under one key. */
#ifndef SCORER_STORE_ROUND_H
#define SCORER_STORE_ROUND_H

#include "core/targets/targets.h"
#include "scorer/store/internal.h"

/* What the rounds of one command share, so that a task's files are read once. Start from a zeroed
 * one with the first two set. */
struct rounds {
	struct db *db;
	const struct study *study; /* or NULL */
	struct targets *targets;
	struct marker *marker;
};

void rounds_release(struct rounds *rounds);

/* Opened on first need; NULL on failure. It needs the study. */
struct targets *rounds_targets(struct rounds *rounds, struct err *err);

struct round {
	struct rounds *all;
	const char *question;
	struct run_range range;
	const char *split; /* "heldout" under the frozen key, else NULL for both */
	const struct key *key;
	long long key_id;
};

struct stored_run {
	long long id;
	const char *reply;      /* NULL if it failed */
	long long last_reading; /* later ones are not looked at */
};

/* Decides the entries of these kinds, as mark_kinds does. */
int round_mark_run(const struct round *round, struct stored_run run, unsigned kinds,
		   struct arena *arena, struct mark *mark, struct err *err);

#endif
