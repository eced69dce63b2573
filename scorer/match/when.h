/* when.h: whether a hit is said of the case that a rule names by its `when` words.
 *
 * A statement that gives the subject several values is cut into one part for each. A value's case
 * is named in its part or else above it, or in a sentence beside it that has no value of its own.
 */
#ifndef SCORER_MATCH_WHEN_H
#define SCORER_MATCH_WHEN_H

#include "scorer/key/rule.h"
#include "scorer/match/marker.h"

/* Sets hit->cases: 2 for each such word in the hit's own part, else 1 for any around it, else 0. */
int when_judge(struct marker *marker, const struct rule *rule, struct hit *hit, struct err *err);

#endif
