/* near.h: whether one of a rule's `near` words bears on a hit. The word may stand in the same
 * statement, in the header of a table's column, or in a heading or lead-in above. */
#ifndef SCORER_MATCH_NEAR_H
#define SCORER_MATCH_NEAR_H

#include "scorer/match/marker.h"

/* Sets hit->closeness to CLOSENESS_APART or CLOSENESS_CONDITION unless a word of `near` bears on
 * the hit. */
int near_judge(struct marker *marker, struct pattern *near, struct hit *hit, struct err *err);

#endif
