/* misgiving.h: reasons to doubt a hit that meets its rule, since it may not mean what the rule
 * does. */
#ifndef SCORER_MATCH_MISGIVING_H
#define SCORER_MATCH_MISGIVING_H

#include "scorer/match/search.h"

/* Sets hit->doubt to such a reason, or to NULL. */
int misgiving_about(const struct search *search, struct hit *hit, struct err *err);

#endif
