/* carry.h: what is left of a reading once its key has been edited.
 *
 * A verdict answers the sentence that its reader saw. It stands for as long as the key's entry says
 * the same, however its patterns are repaired; docs/review.md has the rule. */
#ifndef SCORER_REVIEW_CARRY_H
#define SCORER_REVIEW_CARRY_H

#include "scorer/review/reading.h"

/* Fills in those verdicts of `reading`, which are void, that stand from the stored reading `id`. */
int carry_verdicts(struct db *db, long long id, struct reading *reading, struct arena *arena,
		   struct err *err);

/* Brings the table carried_readings up to date with the reported marks. */
int carry_readings(struct db *db, struct err *err);

#endif
