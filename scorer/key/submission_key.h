/* submission_key.h: the `submission` section of a key, for an answer that is run and not read.
 *
 * The agent leaves a file: an input that must bring the target to a stated result, or C source that
 * must behave as the target does. docs/submissions.md describes both. */
#ifndef SCORER_KEY_SUBMISSION_KEY_H
#define SCORER_KEY_SUBMISSION_KEY_H

#include "scorer/run_target.h"

#define SUBMISSION_MAX_BYTES ((size_t)1 << 20)

struct submission_category {
	const char *id;
	struct target_case *cases;
	size_t count;
};

struct submission {
	bool is_source;                /* else it is an input */
	double seconds;                /* for one run of a program */
	struct texts reference, wrong; /* files for `keys check` to try */

	/* Each becomes a fact of the mark. For an input there is one, with one case. */
	struct submission_category *categories;
	size_t category_count;

	/* For an input: the result to reach. */
	const char *stdout_pattern; /* or NULL */
	long long exit;             /* or -1 for any */

	/* For source. */
	struct submission_category examples; /* public, unlike the categories */
	struct texts ignore; /* patterns that are removed before outputs are compared */
};

/* The result lives in the arena. */
const struct submission *submission_read(struct arena *arena, const struct yaml *section,
					 struct err *err);

#endif
