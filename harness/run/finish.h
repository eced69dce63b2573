/* finish.h: turns the transcript of an agent that has gone into the ending that is stored.
 *
 * Both a live run and one that is replayed from its messages end here. */
#ifndef HARNESS_RUN_FINISH_H
#define HARNESS_RUN_FINISH_H

#include "core/study/setup.h"
#include "harness/run/transcript.h"

/* What only the harness saw of one start of an agent. With the messages it gives the ending. */
struct round_record {
	int number; /* from 0 */
	long long last_message;
	enum outcome imposed; /* by a limit or an exit status; OUTCOME_NONE if the messages tell */
	double seconds;
	bool left_file;
};

/* Completes t->end, but for its times. The transcript must have an outcome, and owns the texts.
 * Where the agent reported no totals, its replies are summed and priced. */
void finish_transcript(struct transcript *t, const struct price *price);

/* NAN if the study gives no price. */
double finish_cost(struct tokens tokens, const struct price *price);

int finish_store_round(struct db *db, long long run, const struct round_record *round,
		       struct err *err);

/* Adds the sums of a run's earlier rounds to the ending of its last. */
void finish_add_rounds(struct ending *end, const struct ending *earlier);

#endif
