/* review.h: a person reads replies in the terminal, blind, and answers entry by entry. */
#ifndef SCORER_REVIEW_REVIEW_H
#define SCORER_REVIEW_REVIEW_H

#include "scorer/review/queue.h"

struct review_counts {
	size_t read;     /* replies */
	size_t wordings; /* saved into keys */
};

/* Goes through the queue until it ends or the reader stops. Each reading is stored as it is
 * finished, before anything about its run is shown. */
int review_run(struct queue *queue, const char *reader, struct review_counts *counts,
	       struct err *err);

#endif
