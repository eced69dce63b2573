/* match.h: the decider for prose rules, which looks for them in what a reply states.
 *
 * docs/marking.md has the rules. A pattern that takes too long is ERR_INPUT, naming its entry. */
#ifndef SCORER_MATCH_MATCH_H
#define SCORER_MATCH_MATCH_H

#include "scorer/decider.h"

extern const struct decider prose_decider;

/* How the note of a finding starts when other values would pass its rule too. */
#define NOTE_RIVAL "the same rule also passes "

#endif
