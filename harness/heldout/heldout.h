/* heldout.h: runs the held-out questions. They are the study's final test, so each runs once under
 * each set-up, and only on a study that is frozen (freeze.h). */
#ifndef HARNESS_HELDOUT_HELDOUT_H
#define HARNESS_HELDOUT_HELDOUT_H

#include "harness/sweep/sweep.h"

/* Runs the free held-out cells, freezing the study first if need be. Unless `redo` is NULL, that
 * run is set aside for `reason`, which frees its cell. The caller owes sweep_release. */
int heldout_run(struct sweep *sweep, const struct run *redo, const char *reason, struct err *err);

#endif
