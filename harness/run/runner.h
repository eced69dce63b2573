/* runner.h: works through a list of jobs, several at a time, until each has a counted run.
 *
 * It owns what follows from an uncounted run: a provider's error is tried again after a wait, and
 * anything else stops it. So do counted runs that keep failing alike (streak.h). Whatever stops it,
 * runs in flight are let finish, except on Ctrl-C. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "harness/run/live_run.h"

struct runner_options {
	int jobs;         /* in flight at once */
	int retries;      /* of one job, after errors of the provider */
	double max_usd;   /* for all that this runner starts; 0 for no cap */
	bool wait;        /* sleep through a usage limit */
	bool extra_usage; /* go on past a plan's limit, where that is billed */
};

#define RUNNER_DEFAULTS ((struct runner_options){ .jobs = 1, .retries = 3 })

/* Fill the first part and leave the rest zero. It can be used for several lists. */
struct runner {
	struct db *db;
	struct runner_options options;
	bool quiet;         /* no progress */
	double dearest_usd; /* of an earlier run: what to reserve where limits.usd is not set */
	/* Unless NULL, called when a run's row is committed, before its agent starts, and when its
	 * ending is. */
	int (*on_change)(void *context, struct err *err);
	void *context;

	size_t started, counted, answered;
	double spent_usd;
	bool cost_known;
	double resets_at; /* after ERR_PAUSED by a usage limit; 0 if unknown */
};

/* Fails with ERR_PAUSED (a usage limit or the cap), ERR_MISSING (a login or a set-up), ERR_MACHINE
 * or ERR_INTERRUPTED. */
int runner_run(struct runner *runner, struct job *jobs, size_t count, struct err *err);

#endif
