/* Simulates studies whose truth is known, and counts how often each interval holds it and each test
 * fires. COVERAGE_STUDIES=N simulates N of each kind and prints the shares. */
#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"
#include "report/stats/power.h"
#include "report/stats/stats.h"
#include "tests/unit/unit.h"

#define MAX_QUESTIONS 400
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
			held += holds(stats_jackknife_ratio(a, b, n), 1.4);
		}
		assert_share("ratio", "log-normal times", n, held, count, 0.94);
	}
}

/* With the chance `correlation`, all of a question's repeats go the same way. */
static double correlated_share(struct rng *rng, const struct power_plan *plan, double chance)
{
	return share_right(rng, chance, rng_unit(rng) < plan->correlation ? 1 : (int)plan->repeats);
}

static int count_findings(const struct power_plan *plan, double other, size_t n, int count)
{
	struct rng rng = rng_seeded(1, "power");
	double d[MAX_QUESTIONS];
	int found = 0;

	assert_true(n <= MAX_QUESTIONS);
	for (int study = 0; study < count; study++) {
		for (size_t i = 0; i < n; i++) {
			d[i] = correlated_share(&rng, plan, other);
			d[i] -= correlated_share(&rng, plan, plan->baseline);
		}
		found += stats_permutation_p(d, n, rng) <= plan->alpha;
	}
	return found;
}

TEST(test_coverage__the_test_keeps_quiet_when_nothing_differs)
{
	struct power_plan plan = { 0.6, 0.5, REPEATS, 0.05, 0.8 };
	int count = studies(2000);

	assert_share("no false finding", "no difference", 15,
		     count - count_findings(&plan, 0.6, 15, count), count, 0.95);
}

TEST(test_coverage__the_planned_questions_give_the_planned_power)
{
	static const struct {
		const char *name;
		struct power_plan plan;
		double difference;
	} cases[] = {
		{ "50 to 70%, 1 repeat", { 0.5, 0.5, 1, 0.05, 0.8 }, 0.2 },
		{ "100 to 80%, 12 tests", { 1, 0.5, 1, 0.05 / 12, 0.8 }, 0.2 },
		{ "40 to 80%, 3 repeats", { 0.4, 0.5, 3, 0.05, 0.8 }, 0.4 },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		const struct power_plan *plan = &cases[i].plan;
		size_t n = (size_t)power_questions(plan, cases[i].difference);
		double other = power_other_share(plan, cases[i].difference);
		int count = studies(400), found = count_findings(plan, other, n, count);

		assert_share("power", cases[i].name, n, found, count, 0.8);
		assert_true(found < 0.95 * count);
	}
}
