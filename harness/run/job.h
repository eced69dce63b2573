/* job.h: one cell to be run: a question, a set-up and a repeat. */
#ifndef HARNESS_RUN_JOB_H
#define HARNESS_RUN_JOB_H

#include <stdint.h>

#include "core/task/task.h"
#include "harness/setup/prepared_setup.h"

struct job {
	const struct prepared_setup *prepared;
	const struct question *question;
	const char *tier;
	const struct task *task; /* prepared; may be NULL */
	const char *fingerprint; /* as it is stored; may be NULL */
	size_t setup_index;      /* its place in the study */
	int repeat;
	bool has_keys; /* without them it gets no repair rounds */
	long long run; /* 0 until the runner sets it to its counted run */
};

#endif
