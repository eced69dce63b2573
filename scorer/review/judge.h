/* judge.h: a model as a second reader. The caller puts judge_prompt to it, and hands what came back
 * to judge_store. Its verdicts are model-labelled, and replace no mark. */
#ifndef SCORER_REVIEW_JUDGE_H
#define SCORER_REVIEW_JUDGE_H

#include "core/store/store.h"
#include "scorer/review/reading.h"

/* One reply before the judge. */
struct hearing {
	struct reading reading; /* from queue_begin, with the judge's name as reader */
	struct buf reply;       /* blind */
	struct buf prompt;
};

void judge_prompt(struct hearing *hearing);

/* 1 if this judge has already answered this very prompt, so that a new wording in a key, which the
 * judge never sees, costs nothing. */
int judge_has_read(struct db *db, const struct hearing *hearing, struct err *err);

/* Records the call. Returns 1 if its answer gave a reading, which is then filled in from the arena
 * and stored, and 0 if not. */
int judge_store(struct db *db, struct hearing *hearing, const struct ending *end,
		struct arena *arena, struct err *err);

#endif
