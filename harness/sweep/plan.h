/* plan.h: a split's cells, in the order in which they run, and which of them are taken.
 *
 * Cells come in blocks: one question and repeat under every set-up. Repeats come in order, so a
 * sweep that is cut short is still balanced. Within a repeat the blocks are shuffled from the
 * study's seed, as are the set-ups within a block. Choosing fewer cells, or more repeats, does not
 * change the order of the rest. */
#ifndef HARNESS_SWEEP_PLAN_H
#define HARNESS_SWEEP_PLAN_H

#include "core/store/store.h"
#include "core/study/study.h"

#define PLAN_MAX_CELLS 1000000

struct plan_spec {
	bool heldout;
	int repeats;
	const char *const *questions; /* only these; all for NULL or an empty list */
	const char *const *setups;    /* likewise */
	const char *const *without;   /* but not these questions; may be NULL */
	int shard, shards;            /* shard I of N takes every Nth block, from the Ith */
};

struct cell {
	const struct question *question;
	const struct setup *setup;
	int repeat;
	size_t block;     /* from 0, over the whole split */
	long long run;    /* the run that takes it, or 0 */
	long long answer; /* held-out: an uncounted run that gave an answer all the same, or 0 */
};

struct plan {
	struct cell *cells;
	size_t count;
};

/* An unknown name, or a question of the other split, is ERR_INPUT or ERR_REFUSED. */
int plan_make(const struct study *study, const struct plan_spec *spec, struct plan *plan,
	      struct err *err);
void plan_release(struct plan *plan);

/* Marks the cells that these runs take. */
void plan_fill(struct plan *plan, const struct runs *runs);

/* Moves a block to the end. */
void plan_put_last(struct plan *plan, const char *question, int repeat);

size_t plan_free_count(const struct plan *plan);

/* The highest repeat among the counted development runs, or 1. */
int plan_repeats_so_far(const struct runs *runs);

#endif
