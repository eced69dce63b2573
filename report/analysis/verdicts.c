/* Says what may be claimed of each comparison: by the tests, and by the study's own rules. */
#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"
#include "report/analysis/stages.h"

/* The p-values that are corrected together. */
struct family {
	double **members;
	size_t n;
};

static void join(struct family *family, double *corrected, double p)
{
	*corrected = p;
	*PUSH(family->members, family->n) = corrected;
}

/* Frees the family. */
static void correct(struct family family)
{
	double *p = xcalloc(family.n + 1, sizeof(*p));

	for (size_t i = 0; i < family.n; i++)
		p[i] = *family.members[i];
	stats_holm(p, family.n);
	for (size_t i = 0; i < family.n; i++)
		*family.members[i] = p[i];
	free(p);
	free(family.members);
}

static int direction_of(const struct effort_effect *effect)
{
	return stats_direction(effect->paired.mean_a, effect->paired.mean_b);
}

static bool opposed(const struct effort_comparison *c)
{
	return c->answered.paired.pairs && direction_of(&c->all) * direction_of(&c->answered) < 0;
}

/* A run that fails early looks fast and cheap, so the runs that answered must show the same. */
static double effort_p(const struct effort_comparison *c)
{
	if (!c->all.paired.pairs)
		return NAN;
	if (isnan(c->all.ratio.p + c->answered.ratio.p) || opposed(c))
		return 1;
	return fmax(c->all.ratio.p, c->answered.ratio.p);
}

static void correct_for_many_tests(struct split_result *split)
{
	struct family script = { 0 }, reviewed = { 0 }, effort = { 0 };

	EACH_PAIR (pair, split) {
		struct accuracy_effect *s = &pair->script[pair->score];
		struct accuracy_effect *r = &pair->reviewed[pair->score];

		for (struct effort_comparison *c = pair->effort; c < pair->effort + METRIC_COUNT;
		     c++)
			join(&effort, &c->holm_p, pair->standing ? effort_p(c) : NAN);
		if (pair->standing == STANDING_PRIMARY) {
			s->holm_p = s->permutation_p;
			r->holm_p = r->permutation_p;
		} else if (pair->standing) {
			join(&script, &s->holm_p, s->permutation_p);
			join(&reviewed, &r->holm_p, r->permutation_p);
		}
	}
	correct(script);
	correct(reviewed);
	correct(effort);
}

static enum verdict verdict_of(bool clear, double direction)
{
	if (!clear || direction == 0)
		return VERDICT_UNCLEAR;
	return direction > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
}

/* The study's rules speak only of development runs. */
static void apply_rule(struct judgement *judgement, bool heldout, bool met, double direction)
{
	judgement->by_rule = !heldout;
	judgement->verdict = heldout ? VERDICT_NONE : verdict_of(met, direction);
}

static void judge_effort(struct effort_comparison *c, enum standing standing,
			 const struct rules *rules, bool heldout)
{
	const struct paired *paired = &c->all.paired;
	double exact_p = fmax(c->all.permutation_p, c->answered.permutation_p);
	struct judgement *judgement = &c->judgement;

	if (!paired->pairs) {
		judgement->test = standing ? VERDICT_NO_DATA : VERDICT_NONE;
		judgement->verdict = VERDICT_NO_DATA;
		return;
	}
	/* On few and skewed times Student's t fires too often, so an exact test must agree. */
	if (c->holm_p <= STATS_ALPHA && exact_p > STATS_ALPHA)
		c->holm_p = exact_p;
	if (standing)
		judgement->test = verdict_of(c->holm_p <= STATS_ALPHA, direction_of(&c->all));
	if (standing && opposed(c) && fmin(c->all.ratio.p, c->answered.ratio.p) <= STATS_ALPHA)
		judgement->qualifier = "depends on failed runs";
	judgement->verdict = judgement->test;
	if (!isnan(rules->direction_share))
		apply_rule(judgement, heldout,
			   fmax((double)paired->higher, (double)paired->lower) + 1e-9 >=
				   rules->direction_share * (double)paired->questions,
			   (double)paired->higher - (double)paired->lower);
}

static bool within(struct interval interval, double margin)
{
	return interval.low > -margin && interval.high < margin;
}

static bool holds_zero(const struct accuracy_effect *effect)
{
	return effect->interval.low <= 0 && effect->interval.high >= 0;
}

static bool is_suggestive(const struct accuracy_effect *effect)
{
	return effect->permutation_p <= STATS_ALPHA || !holds_zero(effect);
}

/* Readers choose what they read, so their grades alone make no claim: both sets must agree. */
static void test_accuracy(struct judgement *judgement, const struct accuracy_effect *script,
			  const struct accuracy_effect *reviewed, double margin)
{
	bool clear = script->difference * reviewed->difference > 0 &&
		     fmax(script->holm_p, reviewed->holm_p) <= STATS_ALPHA;

	judgement->test = verdict_of(clear, script->difference);
	if (clear && (holds_zero(script) || holds_zero(reviewed)))
		judgement->qualifier = "size uncertain";
	else if (!clear && within(script->interval, margin) && within(reviewed->interval, margin))
		judgement->test = VERDICT_EQUIVALENT;
	else if (!clear && (is_suggestive(script) || is_suggestive(reviewed)))
		judgement->qualifier = "suggestive";
}

static void judge_accuracy(struct pair_result *pair, const struct rules *rules, bool heldout)
{
	struct judgement *judgement = &pair->accuracy;
	double gap = pair->reviewed[SCORE_RIGHT].gap;
	bool met = fabs(gap) >= rules->accuracy_gap;

	if (!pair->script[pair->score].paired.pairs) {
		judgement->test = pair->standing ? VERDICT_NO_DATA : VERDICT_NONE;
		judgement->verdict = VERDICT_NO_DATA;
		return;
	}
	if (pair->standing)
		test_accuracy(judgement, &pair->script[pair->score], &pair->reviewed[pair->score],
			      rules->equivalence_margin);
	judgement->verdict = judgement->test;
	if (!isnan(rules->accuracy_gap) &&
	    (judgement->test != VERDICT_EQUIVALENT || (met && !heldout)))
		apply_rule(judgement, heldout, met, gap);
}

/* A paired test on n units has no p below 2 / 2^n, which Holm multiplies by the family's size. */
static void count_needed(struct split_result *split)
{
	double tests = 0;
	bool primary = false;

	EACH_PAIR (pair, split) {
		size_t units = pair->script[pair->score].paired.units;

		if (!pair->standing || !units)
			continue;
		tests++;
		primary |= pair->standing == STANDING_PRIMARY;
		if (units > split->units_paired)
			split->units_paired = units;
	}
	if (tests > 0)
		split->units_needed = (size_t)ceil(log2(2 * (primary ? 1 : tests) / STATS_ALPHA));
}

void analysis_judge(const struct rules *rules, struct split_result *split)
{
	correct_for_many_tests(split);
	EACH_PAIR (pair, split) {
		judge_accuracy(pair, rules, split->heldout);
		for (int metric = 0; metric < METRIC_COUNT; metric++)
			judge_effort(&pair->effort[metric], pair->standing, rules, split->heldout);
	}
	count_needed(split);
}
