/* progress.h: how far a sweep has come: a bar on a terminal, and a line for each run elsewhere. */
#ifndef HARNESS_RUN_PROGRESS_H
#define HARNESS_RUN_PROGRESS_H

#include "harness/run/live_run.h"

struct progress {
	size_t done, total, in_flight;
	double worked_seconds; /* the sum over the runs that are done */
	int jobs;
	double usd; /* NAN while no run has reported any */
	double drawn_at;
};

/* Redraws the bar, at most ten times a second. */
void progress_draw(struct progress *progress);

/* Reports a run that has ended; on a terminal, only if it did not answer. */
void progress_ended(const struct progress *progress, const struct job *job,
		    const struct run_result *result);

#endif
