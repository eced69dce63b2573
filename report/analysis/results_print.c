/* The analysis as the tables of `results`. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/log.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "report/analysis/analysis.h"
#include "report/analysis/print.h"

#define MAX_LISTED 20

static void print_grades(const struct study *study, const struct split_result *split)
{
	struct table *table =
		start_table("Grades (failed: no answer; the interval is over questions)",
			    LIST("set-up", ">runs", ">right", ">partial", ">wrong", ">failed",
				 ">accuracy", ">95% interval", ">pass^k", ">facts"));

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct setup_result *result = &split->setups[i];
		size_t k = result->pass_count;

		table_cell(table, "%s", result->setup->name);
		cell_count(table, result->all.n);
		for (int grade = GRADE_RIGHT; grade > GRADE_NONE; grade--)
			cell_count(table, result->all.grades[BY_SCRIPT][grade]);
		cell_percent(table, result->accuracy[BY_SCRIPT]);
		cell_interval(table, result->accuracy_interval[BY_SCRIPT], 100, 0);
		if (k)
			table_cell(table, "%.0f%% (k=%zu)", 100 * result->pass[k - 1], k);
		else
			table_cell(table, "-");
		cell_percent(table, result->facts);
	}
	table_print(table);
}

static bool keys_changed(const struct tally *tally)
{
	for (size_t i = 0; i < tally->n; i++) {
		const struct run_marks *marks = tally->runs[i]->marks;
		const char *key = tally->runs[i]->mark->key_fingerprint;

		if (!text_same(marks->first.key_fingerprint, key) ||
		    !text_same(marks->current.key_fingerprint, key))
			return true;
	}
	return false;
}

static void print_other_marks(const struct study *study, const struct split_result *split)
{
	bool frozen = split->all.runs[0]->marks->frozen.grade != GRADE_NONE;
	struct table *table;

	if (!split->all.read && !keys_changed(&split->all))
		return;
	table = start_table("Fully right, by each key and after reading",
			    LIST("set-up", frozen ? ">frozen key" : ">script", ">first key",
				 ">today's key", ">after reading", ">read"));
	for (size_t i = 0; i < study->setup_count; i++) {
		const struct tally *all = &split->setups[i].all;

		table_cell(table, "%s", study->setups[i].name);
		cell_count(table, all->grades[BY_SCRIPT][GRADE_RIGHT]);
		cell_count(table, all->grades[BY_FIRST_KEY][GRADE_RIGHT]);
		cell_count(table, all->grades[BY_CURRENT_KEY][GRADE_RIGHT]);
		cell_count(table, all->grades[BY_READER][GRADE_RIGHT]);
		cell_of(table, all->read, all->n);
	}
	table_print(table);
}

static void say_agreement(const char *opening, const struct agreement *agreement)
{
	double kappa = agreement_kappa(agreement);
	char text[32] = "not defined";

	if (!isnan(kappa))
		snprintf(text, sizeof(text), "%.2f", kappa);
	say("%s, the script agreed on %zu of %zu, was too strict on %zu and too "
	    "lenient on %zu; Cohen's kappa is %s.",
	    opening, agreement->same, agreement->n, agreement->too_strict, agreement->too_lenient,
	    text);
}

/* Keys are repaired to fit a reading, so the agreement before the repair is the fairer one. */
static void print_agreement(const char *opening, const struct agreement *reported,
			    const struct agreement *first)
{
	if (reported->n)
		say_agreement(opening, reported);
	if (first->too_strict != reported->too_strict ||
	    first->too_lenient != reported->too_lenient)
		say_agreement("As first marked", first);
}

static void print_contradictions(const struct study *study, const struct split_result *split)
{
	struct buf counts = BUF_INIT;

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct tally *all = &split->setups[i].all;

		if (!all->judged)
			continue;
		buf_separate(&counts, ", ");
		buf_addf(&counts, "%s %zu of %zu", study->setups[i].name, all->contradicted,
			 all->judged);
	}
	if (counts.len)
		say("Judged replies that contradict the key (model-labelled): %s.", counts.data);
	buf_release(&counts);
}

static void cell_cost(struct table *table, const struct tally *tally)
{
	const struct summary *estimated = &tally->metric[METRIC_COST_ESTIMATED];
	const struct summary *reported = &tally->metric[METRIC_COST];
	struct buf text = BUF_INIT;

	if (reported->n)
		buf_addf(&text, "%.3f", reported->mean);
	if (reported->n && reported->n < tally->n)
		buf_addf(&text, " (%zu of %zu)", reported->n, tally->n);
	if (estimated->n) {
		buf_separate(&text, ", ");
		buf_addf(&text, "%.3f estimated", estimated->mean);
	}
	table_cell(table, "%s", text.len ? text.data : "-");
	buf_release(&text);
}

static void print_effort(const struct study *study, const struct split_result *split)
{
	struct table *table =
		start_table("Means per run, tool use and honesty (-: not reported)",
			    LIST("set-up", ">seconds", ">turns", ">usd", ">per right", ">used tool",
				 ">named unknown", ">overclaimed", ">confidence"));

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct tally *all = &split->setups[i].all;

		table_cell(table, "%s", study->setups[i].name);
		table_number(table, all->metric[METRIC_SECONDS].mean,
			     stats_decimals(all->metric[METRIC_SECONDS].mean, 1));
		table_number(table, all->metric[METRIC_TURNS].mean, 1);
		cell_cost(table, all);
		table_number(table, split->setups[i].cost_per_right, 3);
		cell_of(table, all->used_tool, all->n);
		cell_of(table, all->named_unknown, all->with_unknown);
		cell_count(table, all->overclaimed);
		table_number(table, all->confidence.mean, 2);
	}
	table_print(table);
}

static void print_within(const struct study *study, const struct split_result *split)
{
	const enum metric metrics[] = { METRIC_SECONDS, METRIC_TURNS, split_cost_metric(split) };
	struct table *table = NULL;

	for (size_t i = 0; i < COUNT(metrics) * study->setup_count; i++) {
		enum metric metric = metrics[i / study->setup_count];
		const struct setup_result *result = &split->setups[i % study->setup_count];
		const struct within *all = &split->within[metric];

		if (!all->right || study->setup_count < 2)
			continue;
		if (!table)
			table = start_table(
				"Right within a budget (the quartiles of all right runs)",
				LIST("measure", "set-up", ">first", ">second", ">third", ">last"));
		table_cell(table, "%s", metric_name(metric));
		table_cell(table, "%s", result->setup->name);
		for (size_t quarter = 1; quarter <= 4; quarter++) {
			double budget = all->spent[(all->right * quarter - 1) / 4];
			double share = within_share(&result->within[metric], budget);

			if (isnan(share))
				table_cell(table, "-");
			else
				table_cell(table, "%.0f%% by %.*g", 100 * share,
					   budget < 999 ? 3 : 7, budget);
		}
	}
	if (table)
		table_print(table);
}

static void print_tools(const struct study *study, const struct split_result *split)
{
	struct table *table = NULL;

	for (const struct setup_result *s = split->setups; s < split->setups + study->setup_count;
	     s++) {
		if (!s->tool_calls && !s->used_skill && !(fabs(s->presence_tokens) >= 1))
			continue;
		if (!table)
			table = start_table("Tools under test (presence: tokens that each request "
					    "holds beyond the baseline's)",
					    LIST("set-up", "tool", ">calls", ">errors",
						 ">loaded a skill", ">presence"));
		table_cell(table, "%s", s->setup->name);
		table_cell(table, "all");
		cell_count(table, s->tool_calls);
		cell_count(table, s->tool_errors);
		cell_of(table, s->used_skill, s->all.n);
		table_number(table, s->presence_tokens, 0);
		for (size_t i = 0; i < s->tool_count; i++) {
			if (!s->tools[i].watched_calls)
				continue;
			table_cell(table, "%s", "");
			table_cell(table, "%s", s->tools[i].tool);
			cell_count(table, s->tools[i].watched_calls);
			cell_count(table, s->tools[i].watched_errors);
			table_cell(table, "%s", "");
			table_cell(table, "%s", "");
		}
	}
	if (table)
		table_print(table);
}

static void print_unscored(const struct study *study, const struct split_result *split)
{
	struct table *table = NULL;

	for (const struct setup_result *s = split->setups; s < split->setups + study->setup_count;
	     s++) {
		for (size_t i = 0; i < s->unscored_count; i++) {
			const struct unscored *fact = &s->unscored[i];

			if (!table)
				table = start_table(
					"Facts that are in no grade, and calls that fired",
					LIST("set-up", "fact", ">held", ">fired where it should",
					     ">where it should not"));
			table_cell(table, "%s", s->setup->name);
			table_cell(table, "%s", fact->id);
			cell_of(table, fact->held, fact->runs);
			cell_of(table, fact->fired, fact->should_fire);
			cell_of(table, fact->misfired, fact->should_not_fire);
		}
	}
	if (table)
		table_print(table);
}

static void print_tiers(const struct study *study, const struct split_result *split)
{
	struct table *table;

	if (split->tier_count < 2)
		return;
	table = start_table("By tier",
			    LIST("tier", "set-up", ">right", ">facts", ">used tool", ">seconds"));
	for (size_t i = 0; i < split->tier_count * study->setup_count; i++) {
		size_t tier = i / study->setup_count, setup = i % study->setup_count;
		const struct tally *tally = &split->setups[setup].by_tier[tier];

		if (!tally->n)
			continue;
		table_cell(table, "%s", split->tiers[tier]);
		table_cell(table, "%s", study->setups[setup].name);
		cell_of(table, tally->grades[BY_SCRIPT][GRADE_RIGHT], tally->n);
		cell_percent(table, tally->facts.mean);
		cell_of(table, tally->used_tool, tally->n);
		table_number(table, tally->metric[METRIC_SECONDS].mean,
			     stats_decimals(tally->metric[METRIC_SECONDS].mean, 1));
	}
	table_print(table);
}

static void print_calibration(const struct split_result *split)
{
	const struct calibration *calibration = &split->calibration;
	struct table *table;

	if (!calibration->n) {
		log_out("\nConfidence cannot be calibrated: no answer states one.\n");
		return;
	}
	if (!calibration->enough) {
		log_out("\n");
		say("Confidence cannot be calibrated: that needs %d answers that are fully right "
		    "and %d that are not, and there are %zu and %zu.",
		    CALIBRATION_MIN, CALIBRATION_MIN, calibration->n - calibration->not_right,
		    calibration->not_right);
		return;
	}
	table = start_table("Stated confidence, all set-ups together",
			    LIST("confidence", ">answers", ">mean stated", ">fully right"));
	for (size_t i = 0; i < CALIBRATION_BINS; i++) {
		const struct calibration_bin *bin = &calibration->bins[i];

		table_cell(table, "%.1f to %.1f", bin->from, bin->to);
		cell_count(table, bin->n);
		cell_percent(table, bin->confidence);
		cell_percent(table, bin->right);
	}
	table_print(table);
	say("The Brier score is %.3f (0 is best; always stating 0.5 gives 0.25).",
	    calibration->brier);
}

static void print_split(const struct analysis *analysis, const struct split_result *split)
{
	const struct study *study = analysis->study;

	if (!split->question_count)
		return;
	log_out("\n== %s: %zu question%s, %zu run%s ==\n",
		split->heldout ? "Held-out" : "Development", split->question_count,
		text_plural(split->question_count), split->all.n, text_plural(split->all.n));
	if (!split->all.n)
		return;
	print_grades(study, split);
	print_other_marks(study, split);
	print_agreement("Against a person's reading", &split->person, &split->person_first);
	print_agreement("Against the judge's marks (model-labelled)", &split->judge,
			&split->judge_first);
	print_contradictions(study, split);
	if (split->all.doubtful)
		say("Doubtful marks: %zu. `reastudy review` shows them first.",
		    split->all.doubtful);
	print_effort(study, split);
	print_within(study, split);
	print_tools(study, split);
	print_unscored(study, split);
	print_tiers(study, split);
	if (split->pair_count)
		print_comparisons(study, split);
	print_calibration(split);
}

static struct table *start_run_table(const char *title, size_t count)
{
	log_out("\n%s: %zu%s\n", title, count,
		count > MAX_LISTED ? " (the first ones; --json has all)" : "");
	return table_new(LIST(">run", "question", "set-up", ">repeat", "what", "why"));
}

static void add_run_row(struct table *table, const struct run *run, const char *what,
			const char *why)
{
	struct buf brief = BUF_INIT;

	text_brief(&brief, why ? why : "", 100);
	table_cell(table, "%lld", run->id);
	table_cell(table, "%s%s", run->question, run->heldout ? " (held-out)" : "");
	table_cell(table, "%s", run->setup);
	table_cell(table, "%d", run->repeat);
	table_cell(table, "%s", what);
	table_cell(table, "%s", brief.data);
	buf_release(&brief);
}

static void print_runs(const char *title, const struct run_list *runs)
{
	struct table *table;

	if (!runs->n)
		return;
	table = start_run_table(title, runs->n);
	for (size_t i = 0; i < runs->n && i < MAX_LISTED; i++) {
		const struct run *run = runs->v[i];

		add_run_row(table, run, run->aside ? run->aside : outcome_name(run->end.outcome),
			    run->aside ? run->aside_reason : run->end.detail);
	}
	table_print(table);
}

static void print_flags(const struct analysis *analysis)
{
	struct table *table;

	if (!analysis->flag_count)
		return;
	table = start_run_table("Flags on runs", analysis->flag_count);
	for (size_t i = 0; i < analysis->flag_count && i < MAX_LISTED; i++)
		add_run_row(table, analysis->flags[i].run, analysis->flags[i].kind,
			    analysis->flags[i].detail);
	table_print(table);
}

static void print_headline(const struct analysis *analysis)
{
	log_out("\nOn the %s questions%s:\n",
		analysis->headline_split->heldout ? "held-out" : "development",
		analysis->controls || analysis->scripted ? " (not a model's result)" : "");
	for (size_t i = 0; i < COUNT(analysis->headline); i++) {
		log_out("  %-10s", analysis->headline[i].measure);
		log_wrap(analysis->headline[i].text, 12, 12);
	}
}

void analysis_print(const struct analysis *analysis)
{
	log_out("Study %s: %zu run%s scored, of %zu recorded\n", analysis->study->name,
		analysis->scored_count, text_plural(analysis->scored_count), analysis->runs.n);
	if (analysis->scored_count)
		print_headline(analysis);
	for (size_t i = 0; i < analysis->caveat_count; i++) {
		log_out("%s* ", i ? "" : "\n");
		log_wrap(analysis->caveats[i].text, 2, 2);
	}
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		print_split(analysis, &analysis->splits[i]);
	print_runs("Runs set aside or redone", &analysis->set_aside);
	print_runs("Runs not counted", &analysis->uncounted);
	print_runs("Runs no longer in the study file", &analysis->stray);
	print_flags(analysis);
}
