/* judging.h: takes the judge through a queue of replies.
 *
 * It skips what this judge has read, stores each answer as it comes, and stops when the judge keeps
 * giving no verdicts. The scorer runs no agent, so the caller says how to ask one. */
#ifndef SCORER_REVIEW_JUDGING_H
#define SCORER_REVIEW_JUDGING_H

#include "scorer/review/queue.h"

/* Fill in the first part, and leave the rest zeroed. */
struct judging {
	const char *name;  /* of the judge, as a reader */
	size_t limit;      /* on the replies to ask about */
	size_t max_prompt; /* in bytes */
	/* Returns how the judge's run ended, which must last until the next call, or NULL. */
	const struct ending *(*ask)(void *context, const char *prompt, struct err *err);
	void *context;

	/* Replies: */
	size_t judged, judged_before, left, too_long;
	size_t unusable, unusable_in_a_row; /* the judge's answer held no verdicts */
	/* Verdicts: */
	size_t voided, contradictions;
	double cost_usd; /* NAN if no call reported one */
};

/* The counts hold after a failure too. */
int judging_run(struct judging *judging, struct queue *queue, struct err *err);

#endif
