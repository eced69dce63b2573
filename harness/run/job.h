/* job.h: one cell to be run: a question, a set-up and a repeat. */
#ifndef HARNESS_RUN_JOB_H
#define HARNESS_RUN_JOB_H

#include <stdint.h>

#include "harness/setup/prepared_setup.h"

/* Checks a submitted file, which is NULL if there is none. If it needs repair, appends what the
 * agent may be told; otherwise nothing. */
typedef int feedback_fn(const struct study *study, const struct question *question,
			const char *target, const struct buf *file, struct buf *feedback,
			struct err *err);

struct job {
	const struct prepared_setup *prepared;
	const struct question *question;
	const char *tier;
	const char *target;      /* the file; may be NULL */
	const char *fingerprint; /* as it is stored; may be NULL */
	uint64_t stamp;          /* fs_stamp of the target when that was taken, or 0 */
	int repeat;
	feedback_fn *feedback; /* for a question with repair rounds */
	long long run;         /* 0 until the runner sets it to its counted run */
};

#endif
