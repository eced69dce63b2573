/* submission.h: marks the file that an agent left, by running it (key/submission_key.h).
 *
 * Each build and each run has a new sandbox. None holds both the target and a submitted program,
 * and outputs are compared outside. A missing sandbox or compiler is ERR_MISSING. */
#ifndef SCORER_SUBMISSION_SUBMISSION_H
#define SCORER_SUBMISSION_SUBMISSION_H

#include "scorer/decider.h"

/* A category is found if the file passes all its cases. The finding's note is the evidence. */
extern const struct decider category_decider;

/* How the summary of a mark starts when the submitted source gave no program. */
#define SUMMARY_BUILD_FAILED "build failed: "

/* For a repair round; `file` is NULL if none was left. Unless the file passes all that is public,
 * it appends what to tell the agent, which holds nothing from the private cases. */
int submission_repair(const struct study *study, const struct question *question,
		      const struct task *task, const struct buf *file, struct buf *feedback,
		      struct err *err);

#endif
