/* frozen_inputs.h: the things that a freeze fixes (prompt, rules, set-ups, questions, targets and
 * keys), each with its hash, as the study has them today. Keys are hashed but never parsed. */
#ifndef HARNESS_HELDOUT_FROZEN_INPUTS_H
#define HARNESS_HELDOUT_FROZEN_INPUTS_H

#include "harness/workspace.h"

/* Start from a zeroed one. */
struct frozen_inputs {
	struct item *items;
	size_t count;
	cJSON *frozen;      /* {KIND: {NAME: HASH}}, as in the freeze file */
	cJSON *contents;    /* by set-up */
	struct map targets; /* the names of those items */
	struct arena arena;
};

/* A pack has no keys, so their hashes are taken from `frozen`, that of the freeze file. */
int frozen_inputs_take(struct frozen_inputs *now, struct workspace *workspace, const cJSON *frozen,
		       bool opened, struct err *err);
void frozen_inputs_release(struct frozen_inputs *now);

struct hash frozen_question_hash(const struct question *question);

/* Adds a line for each difference from `frozen`, with the old value if the store has it. */
int frozen_inputs_compare(const struct frozen_inputs *now, const cJSON *frozen, struct db *db,
			  struct strvec *lines, struct err *err);

/* Makes it the store's latest freeze. */
int frozen_inputs_store(const struct frozen_inputs *now, const char *fingerprint, struct db *db,
			struct err *err);

#endif
