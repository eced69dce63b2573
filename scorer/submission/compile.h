/* compile.h: builds submitted C source in a sandbox, and refuses source that would pass the
 * target's own instructions off as a reconstruction. */
#ifndef SCORER_SUBMISSION_COMPILE_H
#define SCORER_SUBMISSION_COMPILE_H

#include "core/sandbox/sandbox.h"

/* Returns 1 and appends the binary to `program`, or 0 and appends the reason to `why`. `target` is
 * the path of the question's binary. */
int compile_submission(struct sandbox_spec sandbox, const char *target, const struct buf *source,
		       struct buf *program, struct buf *why, struct err *err);

#endif
