/* frozen_inputs.h: all that a freeze fixes, as the study is now. Keys are handled only as bytes. */
#ifndef HARNESS_HELDOUT_FROZEN_INPUTS_H
#define HARNESS_HELDOUT_FROZEN_INPUTS_H

#include "harness/workspace.h"

/* Start from a zeroed one. */
struct frozen_inputs {
	struct item *items;
	size_t count;
	cJSON *frozen; /* {KIND: {NAME: HASH}}, as in the freeze file */
	struct arena arena;
};

/* A pack has no keys, so theirs are taken from `frozen`, the earlier snapshot. */
int frozen_inputs_take(struct frozen_inputs *now, struct workspace *workspace, const cJSON *frozen,
		       struct err *err);
void frozen_inputs_release(struct frozen_inputs *now);

/* Adds a line for each difference from `frozen`; the store may know what the old hashes stood for.
 */
int frozen_inputs_compare(const struct frozen_inputs *now, const cJSON *frozen, struct db *db,
			  struct strvec *lines, struct err *err);

/* Makes it the store's latest freeze. */
int frozen_inputs_store(const struct frozen_inputs *now, const char *fingerprint, struct db *db,
			struct err *err);

#endif
