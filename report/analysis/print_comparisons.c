/* The tables of `results` that compare set-ups. A verdict in them is always a test's. */
#include <math.h>

#include "core/util/text.h"
#include "report/analysis/print.h"

static bool meets_rule(const struct judgement *judgement)
{
	return judgement->by_rule &&
	       (judgement->verdict == VERDICT_HIGHER || judgement->verdict == VERDICT_LOWER);
}

static void cell_pair(struct table *table, const struct study *study,
		      const struct pair_result *pair)
{
	table_cell(table, "%s vs %s", study->setups[pair->b].name, study->setups[pair->a].name);
}

static void cell_verdict(struct table *table, const struct judgement *judgement, bool primary)
{
	struct buf text = BUF_INIT;

	buf_adds(&text, judgement->test ? verdict_name(judgement->test) : "not tested");
	if (judgement->qualifier)
		buf_addf(&text, ", %s", judgement->qualifier);
	if (primary)
		buf_adds(&text, " (primary)");
	table_cell(table, "%s", text.data);
	buf_release(&text);
}

static void add_effect_row(struct table *table, const struct study *study,
			   const struct pair_result *pair, enum score score, bool reading)
{
	const struct accuracy_effect *effect =
		reading ? &pair->reviewed[score] : &pair->script[score];

	if (score == SCORE_RIGHT && !reading)
		cell_pair(table, study, pair);
	else
		table_cell(table, "%s", "");
	table_cell(table, "%s, by %s", score_name(score), reading ? "reading" : "script");
	cell_count(table, effect->paired.units);
	table_number(table, 100 * effect->difference, 1);
	cell_interval(table, effect->interval, 100, 0);
	cell_p(table, effect->permutation_p);
	cell_p(table, effect->holm_p);
}

/* The verdict stands on the last row of the score that is tested. */
static void add_accuracy_rows(struct table *table, const struct study *study,
			      const struct pair_result *pair, bool read)
{
	for (enum score score = 0; score < SCORE_COUNT; score++) {
		if (score != SCORE_RIGHT && score != pair->score &&
		    !pair->script[score].paired.pairs)
			continue;
		add_effect_row(table, study, pair, score, false);
		if (read && score == pair->score) {
			table_cell(table, "%s", "");
			add_effect_row(table, study, pair, score, true);
		}
		if (score == pair->score)
			cell_verdict(table, &pair->accuracy, pair->standing == STANDING_PRIMARY);
		else
			table_cell(table, "%s", "");
	}
}

static void say_what_is_excluded(const struct study *study, const struct pair_result *pair)
{
	const char *a = study->setups[pair->a].name, *b = study->setups[pair->b].name;
	struct interval script = pair->script[pair->score].interval;
	struct interval reviewed = pair->reviewed[pair->score].interval;
	double low = fmin(script.low, reviewed.low), high = fmax(script.high, reviewed.high);

	if (pair->accuracy.test == VERDICT_EQUIVALENT)
		say("%s and %s are equivalent within the frozen margin of %g points.", b, a,
		    100 * study->rules.equivalence_margin);
	else if (pair->accuracy.test == VERDICT_UNCLEAR && low < 0 && high > 0)
		say("%s could still be up to %.0f points less accurate than %s, or %.0f more.", b,
		    stats_round_up(-100 * low, 0), a, stats_round_up(100 * high, 0));
}

static void say_widest(const struct study *study, const struct pair_result *pair)
{
	struct buf list = BUF_INIT;

	for (size_t i = 0; i < pair->widest_count; i++)
		buf_addf(&list, "%s%s (%.0f%% against %.0f%%)", i ? ", " : "",
			 pair->widest[i].question->id, 100 * pair->widest[i].b,
			 100 * pair->widest[i].a);
	if (list.len)
		say("%s differs most from %s on %s.", study->setups[pair->b].name,
		    study->setups[pair->a].name, list.data);
	buf_release(&list);
}

static void print_accuracy(const struct study *study, const struct split_result *split)
{
	struct table *table = start_table(
		"Differences in accuracy (right: fully right; facts: the share of them)",
		LIST("set-ups", "score", split->clustered ? ">clusters" : ">questions", ">points",
		     ">95% interval", ">p", ">Holm p", "verdict"));

	EACH_PAIR (pair, split)
		if (pair->standing)
			add_accuracy_rows(table, study, pair, split->all.read > 0);
	table_print(table);
	EACH_PAIR (pair, split) {
		if (!pair->standing)
			continue;
		say_what_is_excluded(study, pair);
		say_widest(study, pair);
	}
	/* Otherwise "no clear difference" would read as a finding, where none could have been
	 * clear. */
	if (split->units_paired < split->units_needed)
		say("No test of accuracy can be significant on %zu %s%s; that takes at least %zu.",
		    split->units_paired, split->clustered ? "cluster" : "question",
		    text_plural(split->units_paired), split->units_needed);
}

static void add_ratio_row(struct table *table, const struct study *study,
			  const struct pair_result *pair, const char *measure,
			  const struct ratio *ratio)
{
	table_cell(table, "%s", measure);
	cell_pair(table, study, pair);
	table_number(table, ratio->value, 2);
	cell_interval(table, ratio->interval, 1, 2);
}

static void add_effort_rows(struct table *table, const struct study *study,
			    const struct pair_result *pair, enum metric metric)
{
	const struct effort_comparison *c = &pair->effort[metric];

	add_ratio_row(table, study, pair, metric_name(metric), &c->all.ratio);
	table_number(table, c->answered.ratio.value, 2);
	cell_of(table, c->all.paired.pairs, c->all.paired.pairs + c->all.paired.dropped);
	cell_p(table, c->holm_p);
	cell_verdict(table, &c->judgement, false);
}

static void print_effort(const struct study *study, const struct split_result *split)
{
	struct table *table =
		start_table("Differences in effort (answered: the ratio without failed runs)",
			    LIST("measure", "set-ups", ">ratio", ">95% interval", ">answered",
				 ">pairs used", ">Holm p", "verdict"));

	for (int metric = 0; metric < split_metric_count(split); metric++)
		EACH_PAIR (pair, split)
			if (pair->standing)
				add_effort_rows(table, study, pair, metric);
	EACH_PAIR (pair, split) {
		if (!pair->standing || isnan(pair->cost_per_right.value))
			continue;
		add_ratio_row(table, study, pair, "cost per right", &pair->cost_per_right);
		for (const char *const *cell = LIST("", "", "", "not tested"); *cell; cell++)
			table_cell(table, "%s", *cell);
	}
	table_print(table);
	if (study->rules.primary.other)
		say("The primary comparison is not corrected. All others are secondary.");
}

static void add_rule_row(struct table *table, const struct study *study,
			 const struct pair_result *pair, const char *measure,
			 const struct judgement *judgement)
{
	table_cell(table, "%s", measure);
	cell_pair(table, study, pair);
	table_cell(table, "%s",
		   meets_rule(judgement) ? "meets the study's rule" : "does not meet it");
}

static void print_rules(const struct study *study, const struct split_result *split)
{
	struct table *table = start_table("The study's own rules, which are no tests",
					  LIST("measure", "set-ups", "result", "count"));

	EACH_PAIR (pair, split) {
		if (!pair->accuracy.by_rule)
			continue;
		add_rule_row(table, study, pair, "accuracy", &pair->accuracy);
		table_cell(table, "a gap of %+g right answers, where it needs %g",
			   pair->reviewed[SCORE_RIGHT].gap, study->rules.accuracy_gap);
	}
	for (int metric = 0; metric < METRIC_COUNT; metric++) {
		EACH_PAIR (pair, split) {
			const struct effort_comparison *c = &pair->effort[metric];

			if (!c->judgement.by_rule)
				continue;
			add_rule_row(table, study, pair, metric_name(metric), &c->judgement);
			table_cell(table,
				   "higher on %zu and lower on %zu of %zu, where it needs %g%%",
				   c->all.paired.higher, c->all.paired.lower,
				   c->all.paired.questions, 100 * study->rules.direction_share);
		}
	}
	table_print(table);
	EACH_PAIR (pair, split)
		if (meets_rule(&pair->accuracy) && pair->unread)
			say("The gap of %s vs %s is provisional: no person has read %zu answer%s "
			    "that "
			    "the script marked down.",
			    study->setups[pair->b].name, study->setups[pair->a].name, pair->unread,
			    text_plural(pair->unread));
}

void print_comparisons(const struct study *study, const struct split_result *split)
{
	print_accuracy(study, split);
	print_effort(study, split);
	if (!split->heldout &&
	    !(isnan(study->rules.accuracy_gap) && isnan(study->rules.direction_share)))
		print_rules(study, split);
}
