/* Compares each pair of set-ups question by question, and gives the verdicts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "report/analysis/stages.h"

/* Two set-ups, and for each question that both have, one value under each. */
struct pair {
	const struct analysis *analysis;
	const struct split_result *split;
	size_t first, second;
	double *a, *b;
	size_t n;
};

/* A stream for each comparison, so that adding a set-up moves no other p-value. */
static struct rng pair_rng(const struct pair *pair)
{
	const struct study *study = pair->analysis->study;
	char *purpose = xformat("%s signs %s %s", split_name(pair->split->heldout),
				study->setups[pair->first].name, study->setups[pair->second].name);
	struct rng rng = rng_seeded((uint64_t)study->seed, purpose);

	free(purpose);
	return rng;
}

static void add_values(struct pair *pair, double a, double b)
{
	if (isnan(a) || isnan(b))
		return;
	pair->a[pair->n] = a;
	pair->b[pair->n++] = b;
}

static int by_repeat(const void *a, const void *b)
{
	int x = (*(const struct scored_run *const *)a)->run->repeat;
	int y = (*(const struct scored_run *const *)b)->run->repeat;

	return (x > y) - (x < y);
}

static const struct scored_run **in_order_of_repeat(const struct tally *tally)
{
	const struct scored_run **runs = xcalloc(tally->n, sizeof(*runs));

	memcpy(runs, tally->runs, tally->n * sizeof(*runs));
	qsort(runs, tally->n, sizeof(*runs), by_repeat);
	return runs;
}

/* A question's mean seconds over the blocks that both set-ups completed on one host. */
static void add_block_means(struct pair *pair, const struct tally *first,
			    const struct tally *second)
{
	const struct scored_run **a = in_order_of_repeat(first), **b = in_order_of_repeat(second);
	double sum_a = 0, sum_b = 0, blocks = 0;

	for (size_t i = 0, j = 0; i < first->n && j < second->n;) {
		const struct run *x = a[i]->run, *y = b[j]->run;

		if (x->repeat <= y->repeat)
			i++;
		if (y->repeat <= x->repeat)
			j++;
		if (x->repeat != y->repeat || !text_same(x->host, y->host) ||
		    isnan(x->end.seconds + y->end.seconds))
			continue;
		sum_a += x->end.seconds;
		sum_b += y->end.seconds;
		blocks++;
	}
	if (blocks > 0)
		add_values(pair, sum_a / blocks, sum_b / blocks);
	free(a);
	free(b);
}

/* Runs made elsewhere were not run in blocks, and their repeats are mere labels. */
static bool all_imported_from(const struct tally *tally, const char *host)
{
	for (size_t i = 0; i < tally->n; i++)
		if (!tally->runs[i]->imported || !text_same(tally->runs[i]->run->host, host))
			return false;
	return true;
}

static void pair_means(struct pair *pair, enum metric metric)
{
	pair->n = 0;
	for (size_t i = 0; i < pair->split->question_count; i++) {
		const struct tally *a = &pair->split->setups[pair->first].by_question[i];
		const struct tally *b = &pair->split->setups[pair->second].by_question[i];
		const char *host = a->n ? a->runs[0]->run->host : NULL;

		if (!a->n || !b->n)
			continue;
		if (metric != METRIC_SECONDS ||
		    (all_imported_from(a, host) && all_imported_from(b, host)))
			add_values(pair, a->metric[metric].mean, b->metric[metric].mean);
		else
			add_block_means(pair, a, b);
	}
}

static void count_directions(const struct pair *pair, size_t *higher, size_t *lower)
{
	for (size_t i = 0; i < pair->n; i++) {
		int direction = stats_direction(pair->a[i], pair->b[i]);

		if (direction > 0)
			++*higher;
		if (direction < 0)
			++*lower;
	}
}

static struct comparison compare_metric(struct pair *pair, enum metric metric)
{
	struct comparison c = { .metric = metric, .a = pair->first, .b = pair->second };

	pair_means(pair, metric);
	count_directions(pair, &c.higher, &c.lower);
	c.questions = pair->n;
	c.mean_a = stats_mean(pair->a, pair->n);
	c.mean_b = stats_mean(pair->b, pair->n);
	c.ratio = c.mean_a > 0 ? c.mean_b / c.mean_a : NAN;
	c.interval = stats_jackknife_ratio(pair->a, pair->b, pair->n);
	c.sign_p = pair->n ? stats_sign_p(c.higher, c.lower) : NAN;
	return c;
}

static struct accuracy_effect measure_effect(struct pair *pair, enum basis basis)
{
	struct accuracy_effect effect = { 0 };
	double *differences = xcalloc(pair->split->question_count, sizeof(*differences));

	pair->n = 0;
	for (size_t i = 0; i < pair->split->question_count; i++) {
		const struct tally *a = &pair->split->setups[pair->first].by_question[i];
		const struct tally *b = &pair->split->setups[pair->second].by_question[i];
		double share_a = tally_share_right(a, basis), share_b = tally_share_right(b, basis);

		if (!a->n || !b->n)
			continue;
		differences[pair->n] = share_b - share_a;
		effect.gap += differences[pair->n] * (double)(a->n < b->n ? a->n : b->n);
		add_values(pair, share_a, share_b);
	}
	count_directions(pair, &effect.higher, &effect.lower);
	/* Thirds do not add up exactly, and a gap of -1e-16 would print as a loss. */
	effect.gap = pair->n ? round(effect.gap * 1e9) / 1e9 + 0.0 : NAN;
	effect.difference = round(stats_mean(differences, pair->n) * 1e12) / 1e12 + 0.0;
	effect.interval = stats_bounded_mean(differences, pair->n, -1, 1);
	effect.permutation_p = stats_permutation_p(differences, pair->n, pair_rng(pair));
	effect.sign_p = pair->n ? stats_sign_p(effect.higher, effect.lower) : NAN;
	free(differences);
	return effect;
}

static size_t count_unread(const struct tally *tally)
{
	size_t count = 0;

	for (size_t i = 0; i < tally->n; i++) {
		enum grade grade = tally->runs[i]->grade[BY_SCRIPT];

		if ((grade == GRADE_PARTIAL || grade == GRADE_WRONG) &&
		    tally->runs[i]->marks->person.grade == GRADE_NONE)
			count++;
	}
	return count;
}

static struct accuracy_comparison compare_accuracy(struct pair *pair)
{
	const struct tally *a = &pair->split->setups[pair->first].all;
	const struct tally *b = &pair->split->setups[pair->second].all;
	struct accuracy_comparison c = { .a = pair->first, .b = pair->second };

	c.script = measure_effect(pair, BY_SCRIPT);
	c.reviewed = a->read || b->read ? measure_effect(pair, BY_READER) : c.script;
	c.questions = pair->n;
	c.unread = count_unread(a) + count_unread(b);
	return c;
}

static void correct_for_many_tests(struct split_result *split)
{
	size_t count = split->comparison_count;
	double *p = xcalloc(count + split->accuracy_count + 1, sizeof(*p));

	for (size_t i = 0; i < count; i++)
		p[i] = split->comparisons[i].sign_p;
	for (size_t i = 0; i < split->accuracy_count; i++)
		p[count + i] = fmax(split->accuracy[i].script.permutation_p,
				    split->accuracy[i].reviewed.permutation_p);
	stats_holm(p, count + split->accuracy_count);
	for (size_t i = 0; i < count; i++)
		split->comparisons[i].holm_p = p[i];
	for (size_t i = 0; i < split->accuracy_count; i++)
		split->accuracy[i].holm_p = p[count + i];
	free(p);
}

static enum verdict verdict_of(bool clear, double direction)
{
	if (!clear || direction == 0)
		return VERDICT_UNCLEAR;
	return direction > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
}

static void judge_metric(struct comparison *c, const struct rules *rules, bool heldout)
{
	double direction = (double)c->higher - (double)c->lower;

	if (!c->questions)
		return;
	c->verdict = c->test = verdict_of(c->holm_p <= STATS_ALPHA, direction);
	if (isnan(rules->direction_share))
		return;
	c->by_rule = !heldout;
	c->needed = (size_t)ceil(rules->direction_share * (double)c->questions - 1e-9);
	c->verdict =
		heldout ? VERDICT_DESCRIPTIVE
			: verdict_of(c->higher >= c->needed || c->lower >= c->needed, direction);
}

static bool within(struct interval interval, double margin)
{
	return interval.low > -margin && interval.high < margin;
}

static void judge_accuracy(struct accuracy_comparison *c, const struct rules *rules, bool heldout)
{
	bool agree = c->script.difference * c->reviewed.difference > 0;

	if (!c->questions)
		return;
	c->test = verdict_of(agree && c->holm_p <= STATS_ALPHA, c->reviewed.difference);
	if (c->test == VERDICT_UNCLEAR && within(c->script.interval, rules->equivalence_margin) &&
	    within(c->reviewed.interval, rules->equivalence_margin))
		c->test = VERDICT_EQUIVALENT;
	c->verdict = c->test;
	if (isnan(rules->accuracy_gap))
		return;
	c->by_rule = !heldout;
	c->verdict =
		heldout ? VERDICT_DESCRIPTIVE
			: verdict_of(fabs(c->reviewed.gap) >= rules->accuracy_gap, c->reviewed.gap);
	if (c->test == VERDICT_EQUIVALENT &&
	    (c->verdict == VERDICT_UNCLEAR || c->verdict == VERDICT_DESCRIPTIVE)) {
		c->verdict = VERDICT_EQUIVALENT;
		c->by_rule = false;
	}
}

/* A paired test on n questions has no p below 2 / 2^n, which Holm multiplies by the
 * family's size. */
static void count_needed(struct split_result *split)
{
	size_t tests = 0;

	for (size_t i = 0; i < split->comparison_count; i++)
		if (split->comparisons[i].questions)
			tests++;
	for (size_t i = 0; i < split->accuracy_count; i++) {
		if (split->accuracy[i].questions)
			tests++;
		if (split->accuracy[i].questions > split->questions_paired)
			split->questions_paired = split->accuracy[i].questions;
	}
	if (tests)
		split->questions_needed = (size_t)ceil(log2(2 * (double)tests / STATS_ALPHA));
}

void analysis_compare(struct analysis *analysis, struct split_result *split)
{
	size_t setups = analysis->study->setup_count, pairs = setups * (setups - 1) / 2;
	size_t metrics =
		split->all.metric[METRIC_COST_ESTIMATED].n ? METRIC_COUNT : METRIC_COST_ESTIMATED;
	struct arena *arena = &analysis->arena;
	struct pair pair = { .analysis = analysis, .split = split };

	if (!split->all.n)
		return;
	pair.a = arena_alloc(arena, split->question_count, sizeof(*pair.a));
	pair.b = arena_alloc(arena, split->question_count, sizeof(*pair.b));
	split->comparison_count = metrics * pairs;
	split->comparisons = arena_alloc(arena, metrics * pairs, sizeof(*split->comparisons));
	split->accuracy = arena_alloc(arena, pairs, sizeof(*split->accuracy));
	for (pair.first = 0; pair.first < setups; pair.first++) {
		for (pair.second = pair.first + 1; pair.second < setups; pair.second++) {
			size_t at = split->accuracy_count++;

			split->accuracy[at] = compare_accuracy(&pair);
			for (size_t metric = 0; metric < metrics; metric++)
				split->comparisons[metric * pairs + at] =
					compare_metric(&pair, (enum metric)metric);
		}
	}
	correct_for_many_tests(split);
	for (size_t i = 0; i < split->comparison_count; i++)
		judge_metric(&split->comparisons[i], &analysis->rules, split->heldout);
	for (size_t i = 0; i < split->accuracy_count; i++)
		judge_accuracy(&split->accuracy[i], &analysis->rules, split->heldout);
	count_needed(split);
}
