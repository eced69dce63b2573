/* The analysis as the `data` of `results --json`. docs/results.md lists the members. */
#include <math.h>

#include "core/store/run_json.h"
#include "core/util/json.h"
#include "report/analysis/analysis.h"

#define MAX_CURVE_STEPS 100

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
		json_add_count(row, "errors", result->tools[i].errors);
		json_add_bool(row, "watched", result->tools[i].watched_calls);
	}
}

static void add_unscored(cJSON *list, const struct unscored *fact)
{
	cJSON *row = json_add_object(list, NULL);

	json_add_text(row, "id", fact->id);
	json_add_count(row, "runs", fact->runs);
	json_add_count(row, "held", fact->held);
	json_add_count(row, "should_fire", fact->should_fire);
	json_add_count(row, "fired", fact->fired);
	json_add_count(row, "should_not_fire", fact->should_not_fire);
	json_add_count(row, "misfired", fact->misfired);
}

/* The last step is always there, and of many the others are evenly spaced. */
static void add_curve(cJSON *steps, const struct within *within)
{
	size_t stride = within->right / MAX_CURVE_STEPS + 1;

	for (size_t i = 0, last = 0; i < within->right; i++) {
		bool is_last = i + 1 == within->right;
		cJSON *step;

		if (!is_last && (i + 1 - last < stride || within->spent[i + 1] == within->spent[i]))
			continue;
		last = i + 1;
		step = json_add_object(steps, NULL);
		json_add_number(step, "budget", within->spent[i]);
		json_add_number(step, "share", within_share(within, within->spent[i]));
	}
}

static void add_setup(cJSON *object, const struct split_result *split,
		      const struct setup_result *result)
{
	cJSON *pass, *tokens, *unscored;

	add_tally(object, &result->all);
	json_add_count(object, "questions", result->questions);
	json_add_count(object, "missing", result->missing);
	json_add_count(object, "uncounted", result->uncounted);
	add_interval(object, "right_wilson", result->wilson);
	json_add_number(object, "accuracy", result->accuracy[BY_SCRIPT]);
	add_interval(object, "accuracy_interval", result->accuracy_interval[BY_SCRIPT]);
	json_add_number(object, "accuracy_reviewed", result->accuracy[BY_READER]);
	add_interval(object, "accuracy_reviewed_interval", result->accuracy_interval[BY_READER]);
	json_add_number(object, "facts_share", result->facts);
	json_add_number(object, "cost_per_right", result->cost_per_right);
	tokens = json_add_object(object, "tokens");
	for (int kind = 0; kind < TOKENS_COUNT; kind++)
		add_summary(tokens, LIST("input", "output", "cache_read", "cache_write")[kind],
			    &result->all.tokens[kind]);
	json_add_number(object, "opening_tokens", result->opening_tokens);
	json_add_number(object, "presence_tokens", result->presence_tokens);
	json_add_count(object, "tool_calls", result->tool_calls);
	json_add_count(object, "tool_errors", result->tool_errors);
	json_add_count(object, "used_skill", result->used_skill);
	pass = json_add_array(object, "pass_k");
	for (size_t i = 0; i < result->pass_count; i++)
		json_add_number(pass, NULL, result->pass[i]);
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		add_curve(json_add_array(json_member(object, "right_within"), metric_name(metric)),
			  &result->within[metric]);
	add_calibration(object, &result->calibration);
	add_breakdowns(object, split, result);
	unscored = json_add_array(object, "unscored");
	for (size_t i = 0; i < result->unscored_count; i++)
		add_unscored(unscored, &result->unscored[i]);
}

static cJSON *add_pair(cJSON *list, const struct study *study, const char *metric,
		       const struct pair_result *pair, const struct judgement *judgement)
{
	cJSON *object = json_add_object(list, NULL);
	enum standing standing = pair->standing;

	if (standing == STANDING_PRIMARY && judgement != &pair->accuracy)
		standing = STANDING_SECONDARY;
	json_add_text(object, "metric", metric);
	json_add_text(object, "a", study->setups[pair->a].name);
	json_add_text(object, "b", study->setups[pair->b].name);
	json_add_text(object, "standing", LIST(NULL, "declared", "secondary", "primary")[standing]);
	json_add_text(object, "test_verdict", verdict_name(judgement->test));
	json_add_text(object, "qualifier", judgement->qualifier);
	json_add_text(object, "verdict", verdict_name(judgement->verdict));
	json_add_text(object, "verdict_by",
		      judgement->by_rule   ? "rule"
		      : judgement->verdict ? "test"
					   : NULL);
	return object;
}

static void add_paired(cJSON *object, const struct paired *paired)
{
	json_add_count(object, "questions", paired->questions);
	json_add_count(object, "units", paired->units);
	json_add_count(object, "pairs", paired->pairs);
	json_add_count(object, "pairs_dropped", paired->dropped);
	json_add_count(object, "higher", paired->higher);
	json_add_count(object, "lower", paired->lower);
	json_add_number(object, "sign_p", paired->sign_p);
	json_add_number(object, "mean_a", paired->mean_a);
	json_add_number(object, "mean_b", paired->mean_b);
}

static void add_ratio(cJSON *object, const struct ratio *ratio)
{
	json_add_number(object, "ratio", ratio->value);
	add_interval(object, "ratio_bounds", ratio->interval);
}

static void add_effort(cJSON *object, const struct effort_effect *effect)
{
	add_paired(object, &effect->paired);
	add_ratio(object, &effect->ratio);
	json_add_number(object, "ratio_p", effect->ratio.p);
}

static void add_comparison(cJSON *list, const struct study *study, const struct pair_result *pair,
			   enum metric metric)
{
	const struct effort_comparison *c = &pair->effort[metric];
	cJSON *object = add_pair(list, study, metric_name(metric), pair, &c->judgement);

	add_effort(object, &c->all);
	add_effort(json_add_object(object, "answered"), &c->answered);
	json_add_number(object, "holm_p", c->holm_p);
}

static void add_effect(cJSON *object, const struct accuracy_effect *effect)
{
	add_paired(object, &effect->paired);
	json_add_number(object, "gap", effect->gap);
	json_add_number(object, "difference", effect->difference);
	add_interval(object, "difference_bounds", effect->interval);
	json_add_number(object, "permutation_p", effect->permutation_p);
	json_add_number(object, "holm_p", effect->holm_p);
}

/* An object to fill if there is data for it; otherwise the member is null, and this gives NULL. */
static cJSON *add_if(bool known, cJSON *parent, const char *name)
{
	cJSON *item = json_add(parent, name, known ? cJSON_CreateObject() : cJSON_CreateNull());

	return known ? item : NULL;
}

static void add_scores(cJSON *object, const struct accuracy_effect *effects)
{
	cJSON *facts;

	add_effect(object, &effects[SCORE_RIGHT]);
	facts = add_if(effects[SCORE_FACTS].paired.pairs, object, "facts");
	if (facts)
		add_effect(facts, &effects[SCORE_FACTS]);
}

static void add_accuracy(cJSON *list, const struct study *study, const struct pair_result *pair)
{
	cJSON *object = add_pair(list, study, "accuracy", pair, &pair->accuracy), *cost, *widest;

	json_add_text(object, "score", score_name(pair->score));
	add_scores(object, pair->script);
	add_scores(json_add_object(object, "reviewed"), pair->reviewed);
	json_add_count(object, "unread", pair->unread);
	cost = add_if(!isnan(pair->cost_per_right.value), object, "cost_per_right");
	if (cost)
		add_ratio(cost, &pair->cost_per_right);
	widest = json_add_array(object, "differ_most");
	for (const struct question_gap *gap = pair->widest; gap < pair->widest + pair->widest_count;
	     gap++) {
		cJSON *row = json_add_object(widest, NULL);

		json_add_text(row, "question", gap->question->id);
		json_add_count(row, "pairs", gap->pairs);
		json_add_number(row, "a", gap->a);
		json_add_number(row, "b", gap->b);
	}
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
	for (int metric = 0; metric < split_metric_count(split); metric++)
		for (size_t i = 0; i < split->pair_count; i++)
			add_comparison(comparisons, study, &split->pairs[i], metric);
	for (size_t i = 0; i < split->pair_count; i++)
		add_accuracy(accuracy, study, &split->pairs[i]);
	json_add_count(object, "n", split->all.n);
	json_add_count(object, "questions", split->question_count);
	json_add_count(object, "questions_paired", split->units_paired);
	json_add_count(object, "questions_needed", split->units_needed);
	json_add_bool(object, "clustered", split->clustered);
	json_add_text(object, "only_cluster", split->only_cluster);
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
	cJSON *runs, *rules, *splits, *headline;

	json_add_text(object, "study", analysis->study->name);
	runs = json_add_object(object, "runs");
	json_add_count(runs, "all", analysis->runs.n);
	json_add_count(runs, "scored", analysis->scored_count);
	json_add_count(runs, "control", analysis->controls);
	json_add_count(runs, "scripted", analysis->scripted);
	json_add_count(runs, "imported", analysis->imported);
	json_add_count(runs, "unsandboxed", analysis->unsandboxed);
	headline = json_add_object(object, "headline");
	json_add_text(headline, "split", split_name(analysis->headline_split->heldout));
	for (size_t i = 0; i < COUNT(analysis->headline); i++)
		json_add_text(json_member(headline, "lines"), analysis->headline[i].measure,
			      analysis->headline[i].text);
	rules = json_add_object(object, "rules");
	json_add_bool(rules, "frozen", analysis->frozen);
	rules_to_json(&analysis->study->rules, rules);
	json_add_text(object, "baseline", analysis->study->setups[0].name);
	splits = json_add_object(object, "splits");
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		add_split(json_add_object(splits, split_name(i)), analysis->study,
			  &analysis->splits[i]);
	add_run_list(object, "set_aside", &analysis->set_aside);
	add_run_list(object, "uncounted", &analysis->uncounted);
	add_run_list(object, "stray", &analysis->stray);
	add_notes(object, analysis);
}
