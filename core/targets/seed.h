/* seed.h: the seed from which the seeded targets, and so their keys, are made.
 *
 * It is kept in runs/targets/.seed, and is private unless the user asks for the public one. A seed
 * that is replaced goes to runs/targets/.old-seeds, so none is ever lost. */
#ifndef CORE_TARGETS_SEED_H
#define CORE_TARGETS_SEED_H

#include "core/targets/catalog.h"

#define SEED_PUBLIC 0
#define SEED_LOST (-1)

long long seed_random(void);

/* Gives the kept seed, and draws one if nothing has been built or frozen without it. It gives
 * SEED_LOST if something has, unless that was built from the public seed. Hold cache_lock. */
int seed_get(const struct study *study, const struct catalog *catalog, long long *seed,
	     struct err *err);

/* Sets *seed to the kept one, or to SEED_LOST. */
int seed_read(const struct study *study, long long *seed, struct err *err);
int seed_write(const struct study *study, long long seed, struct err *err);

/* The name of a freeze file in the study's folder that fixes this binary, or NULL. The caller
 * frees it. */
char *seed_frozen_in(const struct study *study, const char *sha256);

#endif
