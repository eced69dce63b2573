/* The analysis as the tables of `results`. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/log.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "report/analysis/analysis.h"

#define MAX_LISTED 20

static void say(const char *format, ...) PRINTF(1, 2);

static void say(const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	log_wrap(text.data, 0, 0);
	buf_release(&text);
}

static struct table *start_table(const char *title, const char *const *headings)
{
	log_out("\n%s\n", title);
	return table_new(headings);
}

static void cell_count(struct table *table, size_t count)
{
	table_cell(table, "%zu", count);
}

static void cell_of(struct table *table, size_t count, size_t total)
{
	if (total)
		table_cell(table, "%zu of %zu", count, total);
	else
		table_cell(table, "-");
}

static void cell_percent(struct table *table, double share)
{
	if (isnan(share))
		table_cell(table, "-");
	else
		table_cell(table, "%.0f%%", 100 * share);
}

static void cell_interval(struct table *table, struct interval interval, double scale, int decimals)
{
	if (isnan(interval.low))
		table_cell(table, "-");
	else
		table_cell(table, "%.*f to %.*f", decimals,
			   stats_round_down(interval.low * scale, decimals), decimals,
			   stats_round_up(interval.high * scale, decimals));
}

static void cell_p(struct table *table, double p)
{
	if (p < 0.001)
		table_cell(table, "<0.001");
	else
		table_number(table, p, 3);
}

static void print_grades(const struct study *study, const struct split_result *split)
{
	struct table *table =
		start_table("Grades (failed: no answer; the interval is over questions)",
			    LIST("set-up", ">runs", ">right", ">partial", ">wrong", ">failed",
				 ">accuracy", ">95% interval", ">pass^k"));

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
	struct table *table = start_table("Means per run, tool use and honesty (-: not reported)",
					  LIST("set-up", ">seconds", ">turns", ">usd", ">used tool",
					       ">named unknown", ">overclaimed", ">confidence"));

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct tally *all = &split->setups[i].all;

		table_cell(table, "%s", study->setups[i].name);
		table_number(table, all->metric[METRIC_SECONDS].mean, 1);
		table_number(table, all->metric[METRIC_TURNS].mean, 1);
		cell_cost(table, all);
		cell_of(table, all->used_tool, all->n);
		cell_of(table, all->named_unknown, all->with_unknown);
		cell_count(table, all->overclaimed);
		table_number(table, all->confidence.mean, 2);
	}
	table_print(table);
}

static void print_tiers(const struct study *study, const struct split_result *split)
{
	struct table *table;

	if (split->tier_count < 2)
		return;
	table = start_table("By tier", LIST("tier", "set-up", ">right", ">used tool", ">seconds"));
	for (size_t i = 0; i < split->tier_count * study->setup_count; i++) {
		size_t tier = i / study->setup_count, setup = i % study->setup_count;
		const struct tally *tally = &split->setups[setup].by_tier[tier];

		if (!tally->n)
			continue;
		table_cell(table, "%s", split->tiers[tier]);
		table_cell(table, "%s", study->setups[setup].name);
		cell_of(table, tally->grades[BY_SCRIPT][GRADE_RIGHT], tally->n);
		cell_of(table, tally->used_tool, tally->n);
		table_number(table, tally->metric[METRIC_SECONDS].mean, 1);
	}
	table_print(table);
}

static void cell_pair(struct table *table, const struct study *study, size_t a, size_t b)
{
	table_cell(table, "%s vs %s", study->setups[b].name, study->setups[a].name);
}

static void say_basis(const struct split_result *split, const char *rule)
{
	if (!rule)
		say("Verdicts are the paired tests', with Holm's correction over the split.");
	else if (split->heldout)
		say("Under the study's rules, held-out results get no verdict.");
	else
		say("Verdicts follow the study's rule: %s.", rule);
}

static void print_metrics(const struct analysis *analysis, const struct split_result *split)
{
	struct table *table =
		start_table("Differences in effort, question by question",
			    LIST("measure", "set-ups", ">higher", ">lower", ">of", ">ratio",
				 ">95% interval", ">sign p", ">Holm p", "verdict"));
	double share = analysis->rules.direction_share;
	char *rule = xformat("the same direction on at least %g%% of the questions", 100 * share);

	for (size_t i = 0; i < split->comparison_count; i++) {
		const struct comparison *c = &split->comparisons[i];

		table_cell(table, "%s", metric_name(c->metric));
		cell_pair(table, analysis->study, c->a, c->b);
		cell_count(table, c->higher);
		cell_count(table, c->lower);
		cell_count(table, c->questions);
		table_number(table, c->ratio, 2);
		cell_interval(table, c->interval, 1, 2);
		cell_p(table, c->sign_p);
		cell_p(table, c->holm_p);
		table_cell(table, "%s", verdict_name(c->verdict));
	}
	table_print(table);
	say_basis(split, isnan(share) ? NULL : rule);
	free(rule);
}

static void add_effect_row(struct table *table, const struct accuracy_effect *effect,
			   const char *basis)
{
	table_cell(table, "%s", basis);
	table_number(table, effect->gap, effect->gap == round(effect->gap) ? 0 : 1);
	table_number(table, 100 * effect->difference, 1);
	cell_interval(table, effect->interval, 100, 0);
	cell_p(table, effect->permutation_p);
}

/* The verdict stands on a pair's last row. */
static void add_accuracy_rows(struct table *table, const struct study *study,
			      const struct accuracy_comparison *c, bool read)
{
	cell_pair(table, study, c->a, c->b);
	add_effect_row(table, &c->script, "script");
	if (read) {
		for (int i = 0; i < 3; i++)
			table_cell(table, "%s", "");
		add_effect_row(table, &c->reviewed, "reading");
	}
	cell_p(table, c->holm_p);
	table_cell(table, "%s", verdict_name(c->verdict));
}

static void say_what_is_excluded(const struct analysis *analysis,
				 const struct accuracy_comparison *c)
{
	const char *a = analysis->study->setups[c->a].name, *b = analysis->study->setups[c->b].name;
	double low = fmin(c->script.interval.low, c->reviewed.interval.low);
	double high = fmax(c->script.interval.high, c->reviewed.interval.high);

	if (c->test == VERDICT_EQUIVALENT)
		say("%s and %s are equivalent within the frozen margin of %g points.", b, a,
		    100 * analysis->rules.equivalence_margin);
	else if (c->test == VERDICT_UNCLEAR && c->a == 0 && low < 0 && high > 0)
		say("%s could still be up to %.0f points less accurate than %s, or %.0f more.", b,
		    stats_round_up(-100 * low, 0), a, stats_round_up(100 * high, 0));
	if (c->by_rule && c->unread &&
	    (c->verdict == VERDICT_HIGHER || c->verdict == VERDICT_LOWER))
		say("The verdict on %s vs %s is provisional: no person has read %zu answer%s that "
		    "the script marked down.",
		    b, a, c->unread, text_plural(c->unread));
}

static void print_accuracy(const struct analysis *analysis, const struct split_result *split)
{
	struct table *table = start_table("Differences in accuracy (gap: in fully right answers)",
					  LIST("set-ups", "by", ">gap", ">points", ">95% interval",
					       ">p", ">Holm p", "verdict"));
	double gap = analysis->rules.accuracy_gap;
	char *rule = xformat("a gap of at least %g, after reading", gap);

	for (size_t i = 0; i < split->accuracy_count; i++)
		add_accuracy_rows(table, analysis->study, &split->accuracy[i], split->all.read > 0);
	table_print(table);
	say_basis(split, isnan(gap) ? NULL : rule);
	for (size_t i = 0; i < split->accuracy_count; i++)
		say_what_is_excluded(analysis, &split->accuracy[i]);
	free(rule);
}

/* Otherwise "no clear difference" would read as a finding, where no result could have
 * been clear. */
static void say_if_too_few(const struct split_result *split)
{
	size_t most = split->questions_paired, needed = split->questions_needed;

	if (most < needed)
		say("No corrected test can be significant on %zu question%s; that takes at least "
		    "%zu. The intervals are not corrected.",
		    most, text_plural(most), needed);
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
	print_tiers(study, split);
	if (split->accuracy_count) {
		print_accuracy(analysis, split);
		print_metrics(analysis, split);
		say_if_too_few(split);
	}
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

void analysis_print(const struct analysis *analysis)
{
	log_out("Study %s: %zu run%s scored, of %zu recorded\n", analysis->study->name,
		analysis->scored_count, text_plural(analysis->scored_count), analysis->runs.n);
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
