/* Simulates whole studies whose truth is known, through the code that gives `results` its verdicts,
 * and counts how often each verdict fires. VERDICT_STUDIES=N simulates N of each kind and prints
 * the shares. */
#include <math.h>
#include <stdlib.h>

#include "report/analysis/stages.h"
#include "report/stats/distribution.h"
#include "report/stats/power.h"
#include "tests/unit/unit.h"

#define SETUPS 3

/* A run is right if a sum of normal parts is below a threshold. These shares of its variance make
 * repeats correlate 0.5 at a baseline of 50%, and a question's difficulty under two set-ups 0.9. */
#define SHARED 0.65 /* of the question, under every set-up */
#define OWN 0.057   /* of the question under one set-up */

struct world {
	const char *name;
	size_t questions, repeats;
	size_t per_cluster; /* if above 1, how a set-up fares depends on the cluster */
	double gain;        /* of the second set-up, from 50% */
	double crashes; /* the share of its runs that fail early, of those that were not right */
	bool stalls;    /* one run in twenty takes thirty times as long */
	bool primary;
	bool alone; /* two set-ups, and no measure of effort but seconds: nothing is corrected */
};

struct simulation {
	const struct world *world;
	struct analysis analysis;
	struct study study;
	struct run_marks marks[GRADE_COUNT];
	struct rng *rng;
};

static double normal(struct rng *rng)
{
	double radius = sqrt(-2 * log(1 - rng_unit(rng)));

	return radius * cos(2 * M_PI * rng_unit(rng));
}

/* `hardness` and `length` are of the question under that set-up. */
static void add_run(struct simulation *s, size_t question, size_t setup, double hardness,
		    double length)
{
	const struct world *world = s->world;
	struct analysis *analysis = &s->analysis;
	struct run *run = arena_alloc(&analysis->arena, 1, sizeof(*run));
	bool right = hardness + sqrt(1 - SHARED - OWN) * normal(s->rng) < 0;
	bool crashed = setup == 1 && !right && rng_unit(s->rng) < world->crashes;
	enum grade grade = right ? GRADE_RIGHT : crashed ? GRADE_FAILED : GRADE_WRONG;
	double effort = exp(length + 0.3 * normal(s->rng)) * (crashed ? 0.05 : 1), other;

	if (world->stalls && rng_unit(s->rng) < 0.05)
		effort *= 30;
	other = world->alone ? NAN : effort;
	run->id = (long long)analysis->scored_count + 1;
	analysis->scored[analysis->scored_count++] = (struct scored_run){
		run,
		&s->marks[grade],
		&s->marks[grade].current,
		{ grade, grade, grade, grade },
		{ 60 * effort, ceil(8 * other), other * exp(0.1 * normal(s->rng)) / 10, NAN },
		.question = question,
		.setup = setup,
	};
}

static void add_questions(struct simulation *s)
{
	const struct world *world = s->world;
	double shift = normal_above(0.5 - world->gain), fit[SETUPS] = { 0 }, pace[SETUPS] = { 0 };
	bool clustered = world->per_cluster > 1;

	for (size_t i = 0; i < world->questions; i++) {
		double hardness = sqrt(SHARED) * normal(s->rng), length = 0.7 * normal(s->rng);
		size_t cluster = clustered ? i / world->per_cluster : i;

		s->study.questions[i].id = arena_format(&s->analysis.arena, "q%zu", i);
		s->study.questions[i].cluster = arena_format(&s->analysis.arena, "c%zu", cluster);
		for (size_t setup = 0; setup < s->study.setup_count; setup++) {
			if (!clustered || i % world->per_cluster == 0) {
				fit[setup] = (clustered ? 0.7 : sqrt(OWN)) * normal(s->rng);
				pace[setup] = 0.2 * normal(s->rng);
			}
			for (size_t repeat = 0; repeat < world->repeats; repeat++)
				add_run(s, i, setup,
					hardness + fit[setup] - (setup == 1 ? shift : 0),
					length + pace[setup]);
		}
	}
}

static struct pair_result simulate(const struct world *world, struct rng *rng)
{
	struct setup setups[SETUPS] = { { "none" }, { "tool" }, { "other" } };
	struct simulation s = { world, .rng = rng };
	struct arena *arena = &s.analysis.arena;
	struct split_result *split = &s.analysis.splits[0];
	struct pair_result result;

	for (int grade = 0; grade < GRADE_COUNT; grade++)
		s.marks[grade].current = (struct mark){ .grade = grade, .confidence = NAN };
	s.study = (struct study){
		.setups = setups,
		.setup_count = world->alone ? 2 : SETUPS,
		.questions = arena_alloc(arena, world->questions, sizeof(struct question)),
		.question_count = world->questions,
		.rules = { NAN, NAN, NAN },
	};
	if (world->primary)
		s.study.rules.primary = (struct setup_pair){ "none", "tool" };
	s.analysis.study = &s.study;
	s.analysis.scored = arena_alloc(arena, world->questions * world->repeats * SETUPS,
					sizeof(struct scored_run));
	add_questions(&s);
	analysis_tally(&s.analysis, split);
	analysis_compare(&s.analysis, split);
	analysis_judge(&s.study.rules, split);
	result = split->pairs[0];
	arena_release(arena);
	return result;
}

static bool fires(const struct judgement *judgement)
{
	return judgement->verdict == VERDICT_HIGHER || judgement->verdict == VERDICT_LOWER;
}

/* The shares of studies with a verdict on accuracy, and then on each metric. Returns how many. */
static double fire_shares(const struct world *world, double shares[1 + METRIC_COUNT])
{
	const char *asked = getenv("VERDICT_STUDIES");
	struct rng rng = rng_seeded(1, world->name);
	long count = asked ? strtol(asked, NULL, 10) : 150;

	for (long study = 0; study < count; study++) {
		struct pair_result pair = simulate(world, &rng);

		shares[0] += fires(&pair.accuracy) ? 1 / (double)count : 0;
		for (int metric = 0; metric < METRIC_COUNT; metric++) {
			const struct effort_comparison *c = &pair.effort[metric];

			if (!fires(&c->judgement))
				continue;
			shares[1 + metric] += 1 / (double)count;
			assert_true((c->judgement.verdict == VERDICT_HIGHER) ==
				    (c->all.ratio.value > 1));
		}
	}
	if (asked)
		printf("# %-26s %3zu questions x%zu: accuracy %.1f%%, seconds %.1f%%, turns "
		       "%.1f%%, "
		       "cost %.1f%%\n",
		       world->name, world->questions, world->repeats, 100 * shares[0],
		       100 * shares[1], 100 * shares[2], 100 * shares[3]);
	return (double)count;
}

/* Three standard deviations of a simulated share. */
static double slack(double share, double count)
{
	return 3 * sqrt(share * (1 - share) / count);
}

TEST(test_verdicts__seldom_fire_when_nothing_differs)
{
	static const struct world worlds[] = {
		{ "alike", .alone = true },
		{ "20% crashes", .crashes = 0.4, .alone = true },
		{ "a few runs stall", .stalls = true, .alone = true },
		{ "five to a program", .per_cluster = 5, .alone = true },
		{ "three set-ups", .primary = true },
	};
	static const size_t sizes[] = { 15, 30, 60 };

	for (size_t i = 0; i < COUNT(worlds) * COUNT(sizes); i++) {
		struct world world = worlds[i / COUNT(sizes)];
		double shares[1 + METRIC_COUNT] = { 0 }, count;

		world.questions = sizes[i % COUNT(sizes)];
		world.repeats = 3;
		count = fire_shares(&world, shares);
		for (size_t j = 0; j < COUNT(shares); j++)
			if (shares[j] > STATS_ALPHA + slack(STATS_ALPHA, count))
				fail_msg("%s, %zu questions: verdict %zu fired in %.3f", world.name,
					 world.questions, j, shares[j]);
	}
}

TEST(test_verdicts__the_planned_runs_find_twenty_points)
{
	static const struct world worlds[] = {
		{ "20 points, primary", .repeats = 3, .primary = true },
		{ "20 points, primary", .repeats = 1, .primary = true },
		{ "20 points, corrected", .repeats = 3 },
	};

	for (size_t i = 0; i < COUNT(worlds); i++) {
		struct world world = worlds[i];
		const struct power_plan plan = {
			0.5,
			0.5,
			0.9,
			1,
			(double)world.repeats,
			STATS_ALPHA / (world.primary ? 1 : 2),
			0.8,
		};
		double shares[1 + METRIC_COUNT] = { 0 }, count;

		world.gain = 0.2;
		world.questions = (size_t)power_questions(&plan, world.gain);
		count = fire_shares(&world, shares);
		assert_true(shares[0] > 0.8 - slack(0.8, count) && shares[0] < 0.95);
		assert_true(!world.primary || world.questions * world.repeats * SETUPS <= 260);
	}
}
