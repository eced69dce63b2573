#include "core/util/rng.h"

#include <sys/random.h>
#include <unistd.h>

#include "core/util/err.h"

struct rng rng_seeded(uint64_t seed, const char *purpose)
{
	struct rng rng = { seed };

	for (; *purpose; purpose++)
		rng.state = rng_next(&rng) ^ (unsigned char)*purpose;
	return rng;
}

uint64_t rng_next(struct rng *rng)
{
	uint64_t z;

	rng->state += 0x9E3779B97F4A7C15u;
	z = rng->state;
	z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
	z = (z ^ z >> 27) * 0x94D049BB133111EBu;
	return z ^ z >> 31;
}

size_t rng_below(struct rng *rng, size_t bound)
{
	uint64_t value, uneven = (0 - (uint64_t)bound) % bound;

	do
		value = rng_next(rng);
	while (value < uneven);
	return (size_t)(value % bound);
}

double rng_unit(struct rng *rng)
{
	return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

void rng_shuffle(struct rng *rng, void *items, size_t count, size_t size)
{
	for (; count > 1; count--) {
		unsigned char *a = (unsigned char *)items + (count - 1) * size;
		unsigned char *b = (unsigned char *)items + rng_below(rng, count) * size;

		for (size_t i = 0; i < size; i++) {
			unsigned char held = a[i];

			a[i] = b[i];
			b[i] = held;
		}
	}
}

void rng_token(char *out, size_t size)
{
	if (getentropy(out, size) < 0)
		BUG("the system gives no random bytes");
	for (size_t i = 0; i + 1 < size; i++)
		out[i] = "0123456789abcdef"[out[i] & 15];
	out[size - 1] = '\0';
}
