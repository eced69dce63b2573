/* sweep.h: runs the cells that have no counted run yet. A cell is one question under one set-up, at
 * one repeat. Every check that can save a wasted run comes before the first agent starts. */
#ifndef HARNESS_SWEEP_SWEEP_H
#define HARNESS_SWEEP_SWEEP_H

#include "harness/run/runner.h"
#include "harness/sweep/plan.h"
#include "harness/sweep/stale.h"

struct sweep {
	struct workspace *workspace;
	struct plan_spec spec;
	struct runner runner;
	bool start_over;
	struct db *home;         /* for a shard: the study's own store, or NULL */
	const char *const *only; /* for a shard: just these cells, by cell_name; or NULL */

	/* Unless NULL, called with the questions that are about to run, ended by NULL, once they
	 * are built. It is for the keys, of which the harness knows nothing. */
	int (*check)(struct workspace *workspace, const struct question *const *questions,
		     struct err *err);

	/* From sweep_plan. */
	struct runs runs;
	struct stale stale;
	struct plan plan; /* without the questions that are left out */
	struct strvec left_out;
	struct job *jobs; /* from sweep_prepare: one for each free cell */
	size_t job_count;
};

/* Call these in order. `spec.repeats` may be 0, for as many as so far. */
int sweep_plan(struct sweep *sweep, struct err *err);
int sweep_prepare(struct sweep *sweep, struct err *err);
int sweep_run(struct sweep *sweep, struct err *err);
void sweep_release(struct sweep *sweep);

/* "QUESTION SETUP REPEAT", which the caller frees. */
char *cell_name(const char *question, const char *setup, int repeat);

/* Flags each counted run that took far longer than the others of its question. */
int sweep_flag_slow(struct db *db, struct err *err);

#endif
