/* Measures how each two set-ups differ. verdicts.c says what may be claimed of it. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "report/analysis/pairing.h"
#include "report/analysis/stages.h"

/* Units above which Student's t needs no exact test to confirm it. */
#define MAX_CONFIRMED 200

static struct pairing pair_up(const struct split_result *split, const struct pair_result *pair,
			      struct measure measure)
{
	return pairing_new(split, pair->a, pair->b, measure);
}

static struct paired counts_of(const struct pairing *p)
{
	return (struct paired){
		.questions = p->questions.n,
		.units = p->units.n,
		.pairs = p->pairs,
		.dropped = p->dropped,
		.higher = p->higher,
		.lower = p->lower,
		.sign_p = p->pairs ? stats_sign_p(p->higher, p->lower) : NAN,
		.mean_a = stats_mean(p->units.a, p->units.n),
		.mean_b = stats_mean(p->units.b, p->units.n),
	};
}

/* Nothing in the study file can move a sampled p-value, not even its seed. */
static double permutation_p(const double *differences, size_t n)
{
	return stats_permutation_p(differences, n, rng_seeded(0, "signs"));
}

/* Of each unit, b minus a. */
static double *differences_of(struct pairing *p)
{
	const struct paired_means *units = &p->units;
	double *differences = arena_alloc(&p->arena, units->n, sizeof(*differences));

	for (size_t i = 0; i < units->n; i++)
		if (stats_direction(units->a[i], units->b[i]))
			differences[i] = units->b[i] - units->a[i];
	return differences;
}

static struct effort_effect measure_effort(const struct split_result *split,
					   const struct pair_result *pair, enum metric metric,
					   bool answered_only)
{
	struct pairing p = pair_up(split, pair, (struct measure){ metric, answered_only });
	struct effort_effect effect = { counts_of(&p), stats_ratio(p.units.a, p.units.b, p.units.n),
					NAN };

	/* A set-up that is free has no ratio to test. */
	if (isnan(effect.ratio.p) && p.units.n > 1)
		effect.ratio.p = permutation_p(differences_of(&p), p.units.n);
	if (pair->standing && effect.ratio.p <= STATS_ALPHA && p.units.n <= MAX_CONFIRMED)
		effect.permutation_p = permutation_p(differences_of(&p), p.units.n);
	pairing_release(&p);
	return effect;
}

/* Thirds do not add up exactly, and -1e-16 would count and print as a loss. */
static double without_rounding_error(double value)
{
	return round(value * 1e12) / 1e12 + 0.0;
}

static struct accuracy_effect measure_accuracy(const struct split_result *split,
					       const struct pair_result *pair, enum score score,
					       enum basis basis)
{
	struct pairing p =
		pair_up(split, pair, (struct measure){ METRIC_COUNT, false, score, basis });
	struct accuracy_effect effect = { counts_of(&p), .gap = p.pairs ? 0 : NAN, .holm_p = NAN };
	double *differences = differences_of(&p);

	for (size_t i = 0; i < p.questions.n; i++)
		effect.gap += (p.questions.b[i] - p.questions.a[i]) * (double)p.pairs_of[i];
	effect.gap = round(effect.gap * 1e6) / 1e6 + 0.0;
	effect.difference = without_rounding_error(stats_mean(differences, p.units.n));
	effect.interval = stats_bounded_mean(differences, p.units.n, -1, 1);
	effect.permutation_p = permutation_p(differences, p.units.n);
	pairing_release(&p);
	return effect;
}

static struct ratio measure_cost_per_right(const struct split_result *split,
					   const struct pair_result *pair)
{
	struct pairing right = pair_up(split, pair, (struct measure){ METRIC_COUNT });
	struct pairing cost = pair_up(split, pair, (struct measure){ split_cost_metric(split) });
	struct ratio ratio = NO_RATIO;

	if (!cost.dropped && stats_mean(right.units.a, right.units.n) > 0)
		ratio = stats_ratio_of_rates(cost.units.a, right.units.a, cost.units.b,
					     right.units.b, cost.units.n);
	pairing_release(&cost);
	pairing_release(&right);
	return ratio;
}

/* The larger first, and then in the order of the study. */
static int by_size(const void *a, const void *b)
{
	const struct question_gap *x = a, *y = b;
	int order = stats_direction(fabs(x->b - x->a), fabs(y->b - y->a));

	return order ? order : (x->question > y->question) - (x->question < y->question);
}

static void find_widest(const struct split_result *split, struct pair_result *pair)
{
	struct pairing p =
		pair_up(split, pair, (struct measure){ METRIC_COUNT, .score = pair->score });
	struct question_gap *gaps = arena_alloc(&p.arena, p.questions.n, sizeof(*gaps));
	size_t count = 0;

	for (size_t i = 0; i < p.questions.n; i++)
		if (stats_direction(p.questions.a[i], p.questions.b[i]))
			gaps[count++] =
				(struct question_gap){ split->questions[p.places[i]], p.pairs_of[i],
						       p.questions.a[i], p.questions.b[i] };
	qsort(gaps, count, sizeof(*gaps), by_size);
	for (; pair->widest_count < count && pair->widest_count < MAX_WIDEST; pair->widest_count++)
		pair->widest[pair->widest_count] = gaps[pair->widest_count];
	pairing_release(&p);
}

static void measure_pair(const struct split_result *split, struct pair_result *pair)
{
	const struct tally *a = &split->setups[pair->a].all, *b = &split->setups[pair->b].all;

	for (int score = 0; score < SCORE_COUNT; score++) {
		pair->script[score] = measure_accuracy(split, pair, score, BY_SCRIPT);
		pair->reviewed[score] = a->read || b->read
						? measure_accuracy(split, pair, score, BY_READER)
						: pair->script[score];
	}
	for (int metric = 0; metric < METRIC_COUNT; metric++) {
		pair->effort[metric].all = measure_effort(split, pair, metric, false);
		pair->effort[metric].answered = measure_effort(split, pair, metric, true);
	}
	pair->cost_per_right = measure_cost_per_right(split, pair);
	pair->unread = a->unread + b->unread;
	find_widest(split, pair);
}

void analysis_compare(struct analysis *analysis, struct split_result *split)
{
	const struct study *study = analysis->study;
	size_t setups = split->all.n ? study->setup_count : 0;

	split->pairs = arena_alloc(&analysis->arena, setups * setups / 2, sizeof(*split->pairs));
	for (size_t a = 0; a < setups; a++) {
		for (size_t b = a + 1; b < setups; b++) {
			struct pair_result *pair = &split->pairs[split->pair_count++];
			bool turned = rules_standing(study, b, a) > rules_standing(study, a, b);

			pair->a = turned ? b : a;
			pair->b = turned ? a : b;
			pair->standing = rules_standing(study, pair->a, pair->b);
			if (pair->standing == STANDING_PRIMARY)
				pair->score = study->rules.primary_score;
			measure_pair(split, pair);
		}
	}
}
