/* unseen.h: checks, before the held-out set is opened, that no model has been given its questions.
 *
 * A question may have been given under another name, in a shard that is not merged, in a pack that
 * is still out, or in another study of the same folder. Controls use no model, so what they ran
 * stays unseen. */
#ifndef HARNESS_HELDOUT_UNSEEN_H
#define HARNESS_HELDOUT_UNSEEN_H

#include "harness/heldout/freeze.h"

/* ERR_REFUSED, with a line for each question that has been seen. A set that is open passes. */
int unseen_check(const struct freeze *freeze, struct err *err);

#endif
