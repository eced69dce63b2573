/* trial.h: tries a development question under each set-up before a held-out cell is spent on it.
 *
 * A `command` agent cannot tell an outage from its own failure, so it is tried every time. The
 * other kinds can, and are tried only if they have never answered. A trial is in no result: its
 * run goes to a scratch store, and the journal says how it went. */
#ifndef HARNESS_HELDOUT_TRIAL_H
#define HARNESS_HELDOUT_TRIAL_H

#include "harness/sweep/sweep.h"

/* Call it after sweep_prepare. It fails if a trial ends with no sign that a model was reached. */
int trial_run(struct sweep *sweep, struct err *err);

#endif
