/* run_target.h: runs a question's program on one case, in a new sandbox.
 *
 * A key's checks and its submission's cases both run this way. The program is ./target unless the
 * question has `run`. So is a submitted one, since a program may print its own name. */
#ifndef SCORER_RUN_TARGET_H
#define SCORER_RUN_TARGET_H

#include "core/task/task.h"

/* What the program is given. */
struct target_case {
	const struct yaml *node; /* its place in the key */
	struct texts args;
	const char *input;      /* or NULL */
	const struct yaml *env; /* pairs, or NULL */
};

struct target_run {
	struct sandbox_spec sandbox;
	const struct task *task; /* prepared */
	const struct question *question;
	/* If not NULL, a submitted program that runs in its place, and may start no other. */
	const struct buf *program;
	/* If not NULL, it replaces the case's standard input, and is also the file `input`. */
	const struct buf *input;
	double seconds;
	size_t max_output;
};

/* The caller releases the result, also after a failure. */
int run_target(const struct target_run *run, const struct target_case *given,
	       struct proc_result *result, struct err *err);

/* As sandbox_run, but it fails if the sandbox never started the program, since that says nothing
 * about the program. */
int run_in_sandbox(struct sandbox *box, const struct proc_spec *spec, struct proc_result *result,
		   struct err *err);

#endif
