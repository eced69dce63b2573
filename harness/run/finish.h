/* finish.h: turns the transcript of an agent that has gone into the ending that is stored.
 *
 * Both a live run and one that is recovered from its messages end here. */
#ifndef HARNESS_RUN_FINISH_H
#define HARNESS_RUN_FINISH_H

#include "core/study/setup.h"
#include "harness/run/transcript.h"

/* Completes t->end, but for its times. The transcript must have an outcome, and owns the texts. */
void finish_transcript(struct transcript *t);

/* Works out the cost from the tokens, where the agent reported none and the study gives a price. */
void finish_estimate_cost(struct ending *end, const struct price *price);

/* Adds the sums of a run's earlier rounds to the ending of its last. */
void finish_add_rounds(struct ending *end, const struct ending *earlier);

#endif
