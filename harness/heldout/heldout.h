/* heldout.h: runs the held-out questions. They are the study's final test, so each runs once under
 * each set-up, and only on a study that is frozen (freeze.h). */
#ifndef HARNESS_HELDOUT_HELDOUT_H
#define HARNESS_HELDOUT_HELDOUT_H

#include "harness/sweep/sweep.h"

struct heldout_options {
	struct runs redo; /* these are set aside, which frees their cells */
	const char *reason;
	bool skip_trial;
};

/* Runs the free held-out cells, freezing the study first if need be. The caller owes
 * sweep_release. */
int heldout_run(struct sweep *sweep, const struct heldout_options *options, struct err *err);

#endif
