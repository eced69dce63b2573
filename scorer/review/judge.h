/* judge.h: one call to the judge, a model that reads a reply as a second reader.
 *
 * judge_prompt writes the question and judge_store reads what came back. The judge must quote the
 * reply for each verdict. Its verdicts are model-labelled. */
#ifndef SCORER_REVIEW_JUDGE_H
#define SCORER_REVIEW_JUDGE_H

#include "core/store/store.h"
#include "scorer/review/reading.h"

/* One question to the judge, about one reply. */
struct judge_call {
	struct reading reading; /* from queue_begin, with the judge's name as reader */
	const char *question;   /* as queue_prompt gives it */
	struct buf reply;       /* blind */
	struct buf prompt;
};

void judge_prompt(struct judge_call *call);

/* 1 if this judge has already answered this very prompt, so that a new wording in a key, which the
 * judge never sees, costs nothing. */
int judge_has_read(struct db *db, const struct judge_call *call, struct err *err);

/* Records the call. Returns 1 if its answer gave a reading, which is then filled in from the arena
 * and stored, and 0 if not. */
int judge_store(struct db *db, struct judge_call *call, const struct ending *end,
		struct arena *arena, struct err *err);

#endif
