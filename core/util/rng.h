/* rng.h: seeded random numbers (SplitMix64), the same on every machine. */
#ifndef CORE_UTIL_RNG_H
#define CORE_UTIL_RNG_H

#include <stddef.h>
#include <stdint.h>

struct rng {
	uint64_t state;
};

/* A stream of its own for each `purpose`, so that one use never shifts another. */
struct rng rng_seeded(uint64_t seed, const char *purpose);

uint64_t rng_next(struct rng *rng);
size_t rng_below(struct rng *rng, size_t bound); /* uniform in [0, bound), for bound > 0 */
double rng_unit(struct rng *rng);                /* uniform in [0, 1) */
void rng_shuffle(struct rng *rng, void *items, size_t count, size_t size);

/* Unseeded: fills `out` with size - 1 hex digits that nobody can guess. */
void rng_token(char *out, size_t size);

#endif
