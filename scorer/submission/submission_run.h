/* submission_run.h: builds and runs what a trial needs, each time in a new sandbox.
 *
 * No box ever holds both the original and anything submitted but an input, and outputs are compared
 * outside. The caller releases a result whether or not the call failed. */
#ifndef SCORER_SUBMISSION_SUBMISSION_RUN_H
#define SCORER_SUBMISSION_SUBMISSION_RUN_H

#include "core/os/proc.h"
#include "scorer/submission/submission.h"

/* Returns 1 and appends the binary to `program`, or 0 and appends the reason to `why`. */
int trial_build(const struct trial *trial, const struct buf *source, struct buf *program,
		struct buf *why, struct err *err);

/* Runs a submitted program, sealed, or the original if `program` is NULL. Unless `input` is NULL
 * it replaces the case's standard input, and is also the file `input` in the working folder. */
int trial_run(const struct trial *trial, const struct buf *program, const struct submission_case *c,
	      const struct buf *input, struct proc_result *result, struct err *err);

#endif
