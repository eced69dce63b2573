/* submission.h: answers that are run, not read. docs/submissions.md describes them.
 *
 * A key with a `submission` section marks the file that the agent left: an input that must bring
 * the original to a stated result, or C source that must behave as the original does. Read the
 * section with submission_read, then mark, give feedback on or prove a `struct trial`.
 *
 * Whatever a file does is its own result. These functions fail only when the key, the original or
 * the machine is at fault: no sandbox or no compiler is ERR_MISSING. */
#ifndef SCORER_SUBMISSION_SUBMISSION_H
#define SCORER_SUBMISSION_SUBMISSION_H

#include "core/util/strvec.h"
#include "core/util/yaml.h"
#include "scorer/mark.h"

#define SUBMISSION_MAX_BYTES ((size_t)1 << 20)

/* One way to run a program. */
struct submission_case {
	const struct yaml *node;
	struct texts args;
	const char *input;
};

struct submission_category {
	const char *id;
	struct submission_case *cases;
	size_t count;
};

struct submission {
	bool is_source;                /* else it is an input */
	double seconds;                /* for one run of a program */
	struct texts reference, wrong; /* files for submission_prove */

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

struct question;
struct study;

struct trial {
	const struct submission *submission;
	const struct study *study; /* stays hidden from what is run; may be NULL */
	const char *original;      /* the target's binary */
};

/* The result lives in the arena. */
const struct submission *submission_read(struct arena *arena, const struct yaml *section,
					 struct err *err);

/* Fills in the grade, the counts, the summary and one finding for each category, whose note is its
 * evidence. `file` is NULL if none was left. The texts and findings live in the arena. */
int submission_mark(const struct trial *trial, const struct buf *file, struct arena *arena,
		    struct mark *mark, struct err *err);

/* For a repair round. Returns 1 if the file passes all that is public. Otherwise it returns 0 and
 * appends what to tell the agent, which holds nothing from the private cases. */
int submission_feedback(const struct trial *trial, const struct buf *file, struct buf *feedback,
			struct err *err);

/* The same from a question's key, as the runner's feedback_fn: it returns 0, and a file that passes
 * gets no feedback. */
int submission_repair(const struct study *study, const struct question *question,
		      const char *target, const struct buf *file, struct buf *feedback,
		      struct err *err);

/* Appends a fault unless the reference passes, and an empty file and each wrong one do not. */
int submission_prove(const struct trial *trial, struct strvec *faults, struct err *err);

#endif
