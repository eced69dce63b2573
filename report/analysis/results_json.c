/* The analysis as the `data` of `results --json`. docs/results.md lists the members. */
#include <math.h>

#include "core/store/run_json.h"
#include "core/util/json.h"
#include "report/analysis/analysis.h"

static void add_interval(cJSON *object, const char *name, struct interval interval)
{
	cJSON *ends;

	if (isnan(interval.low)) {
		json_add_number(object, name, NAN);
		return;
	}
	ends = json_add_array(object, name);
	json_add_number(ends, NULL, interval.low);
	json_add_number(ends, NULL, interval.high);
}

static void add_summary(cJSON *parent, const char *name, const struct summary *summary)
{
	cJSON *object = json_add_object(parent, name);

	json_add_number(object, "mean", summary->mean);
	json_add_number(object, "median", summary->median);
	json_add_number(object, "total", summary->total);
	json_add_number(object, "min", summary->min);
	json_add_number(object, "max", summary->max);
	json_add_count(object, "n", summary->n);
}

static void add_counts(cJSON *object, const struct tally *tally)
{
	json_add_count(object, "n", tally->n);
	for (int grade = GRADE_RIGHT; grade > GRADE_NONE; grade--)
		json_add_count(object, grade_name(grade), tally->grades[BY_SCRIPT][grade]);
	json_add_count(object, "right_reviewed", tally->grades[BY_READER][GRADE_RIGHT]);
	json_add_count(object, "used_tool", tally->used_tool);
}

static void add_tally(cJSON *object, const struct tally *tally)
{
	add_counts(object, tally);
	json_add_count(object, "right_first_key", tally->grades[BY_FIRST_KEY][GRADE_RIGHT]);
	json_add_count(object, "right_current_key", tally->grades[BY_CURRENT_KEY][GRADE_RIGHT]);
	json_add_count(object, "read", tally->read);
	json_add_count(object, "doubtful", tally->doubtful);
	json_add_count(object, "with_unknown", tally->with_unknown);
	json_add_count(object, "named_unknown", tally->named_unknown);
	json_add_count(object, "overclaimed", tally->overclaimed);
	json_add_count(object, "judged", tally->judged);
	json_add_count(object, "contradicted", tally->contradicted);
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		add_summary(object, metric_name(metric), &tally->metric[metric]);
	add_summary(object, "confidence", &tally->confidence);
}

static void add_calibration(cJSON *parent, const struct calibration *calibration)
{
	cJSON *object = json_add_object(parent, "calibration"), *bins;

	json_add_count(object, "n", calibration->n);
	json_add_count(object, "right", calibration->n - calibration->not_right);
	json_add_count(object, "not_right", calibration->not_right);
	json_add_bool(object, "enough", calibration->enough);
	json_add_number(object, "brier", calibration->brier);
	bins = json_add_array(object, "bins");
	for (size_t i = 0; calibration->enough && i < CALIBRATION_BINS; i++) {
		const struct calibration_bin *bin = &calibration->bins[i];
		cJSON *row = json_add_object(bins, NULL);

		json_add_number(row, "from", bin->from);
		json_add_number(row, "to", bin->to);
		json_add_count(row, "n", bin->n);
		json_add_number(row, "confidence", bin->confidence);
		json_add_number(row, "right", bin->right);
	}
}

static void add_breakdowns(cJSON *object, const struct split_result *split,
			   const struct setup_result *result)
{
	cJSON *tiers = json_add_object(object, "by_tier");
	cJSON *questions = json_add_object(object, "by_question");
	cJSON *tools = json_add_array(object, "tools");

	for (size_t i = 0; i < split->tier_count; i++)
		if (result->by_tier[i].n)
			add_tally(json_add_object(tiers, split->tiers[i]), &result->by_tier[i]);
	for (size_t i = 0; i < split->question_count; i++) {
		const struct tally *tally = &result->by_question[i];
		cJSON *row = json_add_object(questions, split->questions[i]->id);

		add_counts(row, tally);
		for (int metric = 0; metric < METRIC_COUNT; metric++)
			json_add_number(row, metric_name(metric), tally->metric[metric].mean);
	}
	for (size_t i = 0; i < result->tool_count; i++) {
		cJSON *row = json_add_object(tools, NULL);

		json_add_text(row, "tool", result->tools[i].tool);
		json_add_count(row, "calls", result->tools[i].calls);
		json_add_count(row, "runs", result->tools[i].runs);
		json_add_bool(row, "watched", result->tools[i].watched);
	}
}

static void add_setup(cJSON *object, const struct split_result *split,
		      const struct setup_result *result)
{
	cJSON *pass;

	add_tally(object, &result->all);
	json_add_count(object, "questions", result->questions);
	json_add_count(object, "missing", result->missing);
	json_add_count(object, "uncounted", result->uncounted);
	add_interval(object, "right_wilson", result->wilson);
	json_add_number(object, "accuracy", result->accuracy[BY_SCRIPT]);
	add_interval(object, "accuracy_interval", result->accuracy_interval[BY_SCRIPT]);
	json_add_number(object, "accuracy_reviewed", result->accuracy[BY_READER]);
	add_interval(object, "accuracy_reviewed_interval", result->accuracy_interval[BY_READER]);
	pass = json_add_array(object, "pass_k");
	for (size_t i = 0; i < result->pass_count; i++)
		json_add_number(pass, NULL, result->pass[i]);
	add_calibration(object, &result->calibration);
	add_breakdowns(object, split, result);
}

static cJSON *add_pair(cJSON *list, const struct study *study, const char *metric, size_t a,
		       size_t b)
{
	cJSON *object = json_add_object(list, NULL);

	json_add_text(object, "metric", metric);
	json_add_text(object, "a", study->setups[a].name);
	json_add_text(object, "b", study->setups[b].name);
	return object;
}

/* A descriptive comparison has no verdict. */
static void add_verdict(cJSON *object, double holm_p, enum verdict test, enum verdict verdict,
			bool by_rule)
{
	bool given = verdict != VERDICT_DESCRIPTIVE;
	const char *source = by_rule ? "rule" : "test";

	json_add_number(object, "holm_p", holm_p);
	json_add_text(object, "test_verdict", verdict_name(test));
	json_add_text(object, "verdict", given ? verdict_name(verdict) : NULL);
	json_add_text(object, "verdict_by", given ? source : NULL);
}

static void add_comparison(cJSON *list, const struct study *study, const struct comparison *c)
{
	cJSON *object = add_pair(list, study, metric_name(c->metric), c->a, c->b);

	json_add_count(object, "questions", c->questions);
	json_add_count(object, "higher", c->higher);
	json_add_count(object, "lower", c->lower);
	json_add_number(object, "mean_a", c->mean_a);
	json_add_number(object, "mean_b", c->mean_b);
	json_add_number(object, "ratio", c->ratio);
	add_interval(object, "ratio_bounds", c->interval);
	json_add_number(object, "sign_p", c->sign_p);
	add_verdict(object, c->holm_p, c->test, c->verdict, c->by_rule);
}

static void add_effect(cJSON *object, const struct accuracy_effect *effect)
{
	json_add_count(object, "higher", effect->higher);
	json_add_count(object, "lower", effect->lower);
	json_add_number(object, "gap", effect->gap);
	json_add_number(object, "difference", effect->difference);
	add_interval(object, "difference_bounds", effect->interval);
	json_add_number(object, "permutation_p", effect->permutation_p);
	json_add_number(object, "sign_p", effect->sign_p);
}

static void add_accuracy(cJSON *list, const struct study *study,
			 const struct accuracy_comparison *c)
{
	cJSON *object = add_pair(list, study, "accuracy", c->a, c->b);

	json_add_count(object, "questions", c->questions);
	add_effect(object, &c->script);
	add_effect(json_add_object(object, "reviewed"), &c->reviewed);
	json_add_count(object, "unread", c->unread);
	add_verdict(object, c->holm_p, c->test, c->verdict, c->by_rule);
}

static cJSON *add_agreement(cJSON *parent, const char *name, const struct agreement *reported,
			    const struct agreement *first)
{
	cJSON *object = json_add_object(parent, name);

	agreement_json(object, reported);
	agreement_json(json_add_object(object, "first_key"), first);
	return object;
}

static void add_split(cJSON *object, const struct study *study, const struct split_result *split)
{
	cJSON *setups = json_add_object(object, "setups");
	cJSON *comparisons = json_add_array(object, "comparisons");
	cJSON *accuracy = json_add_array(object, "accuracy_comparisons"), *judge;

	for (size_t i = 0; i < study->setup_count; i++)
		add_setup(json_add_object(setups, study->setups[i].name), split, &split->setups[i]);
	for (size_t i = 0; i < split->comparison_count; i++)
		add_comparison(comparisons, study, &split->comparisons[i]);
	for (size_t i = 0; i < split->accuracy_count; i++)
		add_accuracy(accuracy, study, &split->accuracy[i]);
	json_add_count(object, "n", split->all.n);
	json_add_count(object, "questions", split->question_count);
	json_add_count(object, "questions_paired", split->questions_paired);
	json_add_count(object, "questions_needed", split->questions_needed);
	json_add_bool(object, "ceiling", split->ceiling);
	json_add_bool(object, "floor", split->floor);
	add_calibration(object, &split->calibration);
	add_agreement(object, "review", &split->person, &split->person_first);
	judge = add_agreement(object, "judge", &split->judge, &split->judge_first);
	json_add_text(judge, "label", "model-labelled");
}

static cJSON *add_run(cJSON *list, const struct run *run)
{
	cJSON *object = json_add_object(list, NULL);

	json_add_number(object, "run", (double)run->id);
	run_json_cell(run, object);
	return object;
}

static void add_run_list(cJSON *object, const char *name, const struct run_list *runs)
{
	cJSON *list = json_add_array(object, name);

	for (size_t i = 0; i < runs->n; i++) {
		const struct run *run = runs->v[i];
		cJSON *row = add_run(list, run);

		json_add_text(row, "kind", run->aside);
		json_add_text(row, "reason", run->aside ? run->aside_reason : run->end.detail);
	}
}

static void add_notes(cJSON *object, const struct analysis *analysis)
{
	cJSON *flags = json_add_array(object, "flags");
	cJSON *left_out = json_add_array(object, "left_out");
	cJSON *caveats = json_add_array(object, "caveats");

	for (size_t i = 0; i < analysis->flag_count; i++) {
		cJSON *row = add_run(flags, analysis->flags[i].run);

		json_add_text(row, "kind", analysis->flags[i].kind);
		json_add_text(row, "detail", analysis->flags[i].detail);
	}
	for (size_t i = 0; i < analysis->left_out_count; i++) {
		cJSON *row = json_add_object(left_out, NULL);

		json_add_text(row, "question", analysis->left_out[i].question);
		json_add_text(row, "reason", analysis->left_out[i].reason);
	}
	for (size_t i = 0; i < analysis->caveat_count; i++) {
		cJSON *row = json_add_object(caveats, NULL);

		json_add_text(row, "kind", analysis->caveats[i].kind);
		json_add_text(row, "text", analysis->caveats[i].text);
	}
}

void analysis_json(cJSON *object, const struct analysis *analysis)
{
	cJSON *runs, *rules, *splits;

	json_add_text(object, "study", analysis->study->name);
	runs = json_add_object(object, "runs");
	json_add_count(runs, "all", analysis->runs.n);
	json_add_count(runs, "scored", analysis->scored_count);
	json_add_count(runs, "control", analysis->controls);
	json_add_count(runs, "scripted", analysis->scripted);
	json_add_count(runs, "imported", analysis->imported);
	json_add_count(runs, "unsandboxed", analysis->unsandboxed);
	rules = json_add_object(object, "rules");
	json_add_bool(rules, "frozen", analysis->frozen);
	json_add_number(rules, "direction_share", analysis->rules.direction_share);
	json_add_number(rules, "accuracy_gap", analysis->rules.accuracy_gap);
	json_add_number(rules, "equivalence_margin", analysis->rules.equivalence_margin);
	splits = json_add_object(object, "splits");
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		add_split(json_add_object(splits, split_name(i)), analysis->study,
			  &analysis->splits[i]);
	add_run_list(object, "set_aside", &analysis->set_aside);
	add_run_list(object, "uncounted", &analysis->uncounted);
	add_run_list(object, "stray", &analysis->stray);
	add_notes(object, analysis);
}
