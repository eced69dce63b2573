/* Simulates studies whose truth is known, and counts how often each interval holds it.
 * COVERAGE_STUDIES=N simulates N of each kind and prints the shares. */
#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"
#include "report/stats/stats.h"
#include "tests/unit/unit.h"

#define MAX_QUESTIONS 50
#define REPEATS 3

/* Two kinds of question, and the chance of a right answer to each under set-ups a and b. */
struct world {
	const char *name;
	double hard_share, easy_a, hard_a, easy_b, hard_b;
};

static const struct world worlds[] = {
	{ "all questions alike", 0, 0.5, 0, 0.6, 0 },
	{ "always or never right", 0.4, 1, 0, 1, 0.5 },
	{ "ceiling, a few hard", 0.1, 0.98, 0, 0.98, 1 },
	{ "helps some, hurts others", 0.3, 0.9, 0.1, 0.6, 0.8 },
};

static const size_t sizes[] = { 6, 15, 50 };

static int studies(int usual)
{
	const char *asked = getenv("COVERAGE_STUDIES");

	return asked ? (int)strtol(asked, NULL, 10) : usual;
}

/* Allows for the simulation's own error, of three standard deviations. */
static void assert_share(const char *what, const char *where, size_t n, int hits, int count,
			 double least)
{
	double share = (double)hits / count;

	if (getenv("COVERAGE_STUDIES"))
		printf("# %-22s %-26s %3zu questions: %.1f%%\n", what, where, n, 100 * share);
	if (share < least - 3 * sqrt(least * (1 - least) / count))
		fail_msg("%s, %s, %zu questions: %.3f is below %.2f", what, where, n, share, least);
}

static bool holds(struct interval interval, double truth)
{
	return interval.low <= truth && truth <= interval.high;
}

static double share_right(struct rng *rng, double chance, int repeats)
{
	double right = 0;

	for (int i = 0; i < repeats; i++)
		right += rng_unit(rng) < chance;
	return right / repeats;
}

static double mix(const struct world *world, double easy, double hard)
{
	return easy + world->hard_share * (hard - easy);
}

static void check_world(const struct world *world, size_t n, struct rng *rng)
{
	double truth = mix(world, world->easy_a, world->hard_a);
	double gain = mix(world, world->easy_b, world->hard_b) - truth;
	int count = studies(400), accuracy = 0, difference = 0;

	for (int study = 0; study < count; study++) {
		double a[MAX_QUESTIONS], d[MAX_QUESTIONS];

		for (size_t i = 0; i < n; i++) {
			bool hard = rng_unit(rng) < world->hard_share;

			a[i] = share_right(rng, hard ? world->hard_a : world->easy_a, REPEATS);
			d[i] = share_right(rng, hard ? world->hard_b : world->easy_b, REPEATS) -
			       a[i];
		}
		accuracy += holds(stats_bounded_mean(a, n, 0, 1), truth);
		difference += holds(stats_bounded_mean(d, n, -1, 1), gain);
	}
	assert_share("accuracy", world->name, n, accuracy, count, 0.95);
	assert_share("difference", world->name, n, difference, count, 0.95);
}

TEST(test_coverage__accuracy_and_its_difference_hold_95_percent)
{
	struct rng rng = rng_seeded(1, "accuracy");

	for (size_t i = 0; i < COUNT(worlds) * COUNT(sizes); i++)
		check_world(&worlds[i / COUNT(sizes)], sizes[i % COUNT(sizes)], &rng);
}

static double log_normal(struct rng *rng, double spread)
{
	double radius = sqrt(-2 * log(1 - rng_unit(rng)));

	return exp(spread * radius * cos(2 * M_PI * rng_unit(rng)));
}

static void draw_times(struct rng *rng, double *a, double *b, size_t n, double ratio)
{
	for (size_t i = 0; i < n; i++) {
		double usual = 30 * log_normal(rng, 0.5);

		a[i] = usual * log_normal(rng, 0.25);
		b[i] = usual * log_normal(rng, 0.25) * ratio;
	}
}

TEST(test_coverage__ratio_bounds_hold)
{
	struct rng rng = rng_seeded(1, "ratio");

	for (size_t size = 0; size < COUNT(sizes); size++) {
		double a[MAX_QUESTIONS], b[MAX_QUESTIONS];
		int count = studies(2000), held = 0;
		size_t n = sizes[size];

		for (int study = 0; study < count; study++) {
			draw_times(&rng, a, b, n, 1.4);
			held += holds(stats_ratio(a, b, n).interval, 1.4);
		}
		assert_share("ratio", "log-normal times", n, held, count, 0.94);
	}
}
