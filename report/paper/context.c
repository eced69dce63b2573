#include "report/paper/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/targets/targets.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/local_paths.h"
#include "report/paper/context_parts.h"
#include "report/publish/manifest.h"

static cJSON *member(cJSON *object, const char *name)
{
	return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* Adds to the array of that name, which is made if need be. */
static void add_id(cJSON *lists, const char *name, const struct run *run)
{
	cJSON *list = member(lists, name);

	json_add_number(list ? list : json_add_array(lists, name), NULL, (double)run->id);
}

static bool is_singled_out(const cJSON *context, const char *question)
{
	const cJSON *row;

	cJSON_ArrayForEach (row, json_get(context, "focus"))
		if (json_is(row, "question", question))
			return true;
	return false;
}

/* Adds a run to each list of `run_ids` that it belongs in. */
static void add_run_ids(cJSON *context, const struct scored_run *scored)
{
	const struct run *run = scored->run;
	const struct mark *mark = scored->mark;
	const cJSON *setup = json_get(json_get(context, "setups"), run->setup);
	const struct {
		const char *name;
		bool belongs;
	} lists[] = {
		{ "scored", true },
		{ "dev", !run->heldout },
		{ "heldout", run->heldout },
		{ "unsandboxed", text_same(run->sandbox, "none") },
		{ "read", scored->marks->person.grade != GRADE_NONE },
		{ "judged", scored->marks->judge.reader != NULL },
		{ "given", !mark->key_fingerprint && run->end.outcome == OUTCOME_ANSWERED },
		{ "with_unknown", mark->unknowns > 0 },
		{ "overclaimed", mark->overclaims > 0 },
		{ "with_confidence", !isnan(mark->confidence) },
		{ "regraded", scored->grade[BY_FIRST_KEY] != scored->grade[BY_CURRENT_KEY] },
		{ "submitted", mark->summary != NULL },
		{ "by_prose",
		  mark->kinds ? mark->kinds & KIND_BIT(ENTRY_PROSE)
			      : mark->facts && !mark->summary && mark->grade != GRADE_FAILED },
		{ "by_field", mark->kinds & KIND_BIT(ENTRY_FIELD) },
		{ "by_file", mark->kinds & KIND_BIT(ENTRY_FILE) },
		{ "by_regex", mark->kinds & KIND_BIT(ENTRY_REGEX) },
		{ "by_run", mark->kinds & KIND_BIT(ENTRY_RUN) },
		{ "by_call", mark->kinds & KIND_BIT(ENTRY_CALL) },
		{ "by_judge", mark->kinds & KIND_BIT(ENTRY_JUDGE) },
		{ "weighted", mark->is_weighted },
		{ "directed", json_is(setup, "prompting", "directed") },
		{ "undirected", json_true(setup, "may_choose") },
		{ "focus", is_singled_out(context, run->question) },
		{ "contradicted", scored->marks->judge.contradictions > 0 },
	};

	for (size_t i = 0; i < COUNT(lists); i++)
		if (lists[i].belongs)
			add_id(member(context, "run_ids"), lists[i].name, run);
}

/* Every list of `run_ids` is there for a template to name, even when it is empty. */
static const char *const run_lists[] = {
	"scored",   "dev",          "heldout",     "unsandboxed",     "read",     "judged",
	"given",    "with_unknown", "overclaimed", "with_confidence", "regraded", "submitted",
	"directed", "undirected",   "focus",       "contradicted",    "by_prose", "by_field",
	"by_file",  "by_regex",     "by_run",      "by_call",         "by_judge", "weighted",
};

static void add_disagreement(cJSON *list, const struct scored_run *scored)
{
	cJSON *row = json_add_object(list, NULL);

	json_add_number(row, "run", (double)scored->run->id);
	json_add_text(row, "question", scored->run->question);
	json_add_text(row, "setup", scored->run->setup);
	json_add_text(row, "script", grade_name(scored->grade[BY_SCRIPT]));
	json_add_text(row, "reader", grade_name(scored->grade[BY_READER]));
	json_add_text(row, "note", scored->marks->person.note);
}

static void add_scored(cJSON *context, const struct analysis *analysis)
{
	cJSON *ids = json_add_object(context, "run_ids"), *runs = member(context, "runs");
	cJSON *disagreements = json_add_array(context, "disagreements");
	double first = NAN, last = NAN;

	for (size_t i = 0; i < COUNT(run_lists); i++)
		json_add_array(ids, run_lists[i]);
	json_add_array(ids, "all");
	for (size_t i = 0; i < analysis->runs.n; i++)
		add_id(ids, "all", &analysis->runs.v[i]);
	for (size_t i = 0; i < analysis->scored_count; i++) {
		const struct scored_run *scored = &analysis->scored[i];

		add_run_ids(context, scored);
		if (scored->grade[BY_READER] != scored->grade[BY_SCRIPT])
			add_disagreement(disagreements, scored);
		first = fmin(first, scored->run->started_at);
		last = fmax(last, scored->run->started_at);
	}
	json_add_number(runs, "first_started", first);
	json_add_number(runs, "last_started", last);
}

/* Every run by its outcome, and by each kind of flag that it has. */
static void add_incidents(cJSON *context, const struct analysis *analysis)
{
	cJSON *outcomes = json_add_object(context, "outcomes");
	cJSON *flagged = json_add_object(context, "flagged");

	for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
		json_add_array(outcomes, outcome_name(outcome));
	for (size_t i = 0; i < analysis->runs.n; i++)
		add_id(outcomes, outcome_name(analysis->runs.v[i].end.outcome),
		       &analysis->runs.v[i]);
	for (size_t i = 0; i < analysis->flag_count; i++) {
		const struct run_flag *flag = &analysis->flags[i];
		const cJSON *list = member(flagged, flag->kind);

		/* In cJSON the first item's `prev` is the last. */
		if (!list || list->child->prev->valuedouble != (double)flag->run->id)
			add_id(flagged, flag->kind, flag->run);
	}
}

static void add_own_runs(cJSON *object, const struct tally *tally)
{
	cJSON *runs = json_add_array(object, "runs");
	cJSON *submissions = json_add_object(object, "submissions");

	for (size_t i = 0; i < tally->n; i++) {
		const struct scored_run *scored = tally->runs[i];
		const char *summary = scored->mark->summary;
		cJSON *row = json_add_object(runs, NULL);

		json_add_number(row, "run", (double)scored->run->id);
		json_add_text(row, "question", scored->run->question);
		json_add_text(row, "grade", grade_name(scored->grade[BY_SCRIPT]));
		for (int metric = 0; metric < METRIC_COUNT; metric++)
			json_add_number(row, metric_name(metric), scored->metric[metric]);
		if (summary) {
			char *status = xmemdup(summary, strcspn(summary, ":"));

			add_id(submissions, status, scored->run);
			free(status);
		}
	}
}

/* No clear difference, and nothing more to say. */
static bool is_plainly_unclear(const cJSON *comparison)
{
	return json_is(comparison, "test_verdict", verdict_name(VERDICT_UNCLEAR)) &&
	       !json_is(comparison, "standing", "primary") && !json_text(comparison, "qualifier") &&
	       !json_is(comparison, "verdict", verdict_name(VERDICT_HIGHER)) &&
	       !json_is(comparison, "verdict", verdict_name(VERDICT_LOWER)) &&
	       !(json_is(comparison, "verdict_by", "rule") &&
		 json_number(comparison, "unread") > 0);
}

/* Those of a set-up's comparisons with the baseline that the summary folds into one sentence. */
static void add_unclear(cJSON *setup, const cJSON *split, const char *baseline)
{
	static const char *const lists[] = { "accuracy_comparisons", "comparisons" };
	cJSON *unclear = json_add_object(setup, "unclear");
	const cJSON *c;

	for (size_t i = 0; i < COUNT(lists); i++)
		cJSON_ArrayForEach (c, json_get(split, lists[i]))
			if (json_is(c, "a", baseline) && json_is(c, "b", setup->string) &&
			    is_plainly_unclear(c))
				json_add(unclear, json_text(c, "metric"), cJSON_Duplicate(c, true));
}

static void extend_split(cJSON *object, const struct study *study, const struct split_result *split)
{
	size_t asked = 0;

	json_add_text(object, "name", split_name(split->heldout));
	json_add_list(object, "tiers", NULL);
	for (size_t i = 0; i < split->tier_count; i++)
		json_add_text(member(object, "tiers"), NULL, split->tiers[i]);
	for (size_t i = 0; i < split->question_count; i++) {
		size_t runs = 0;

		for (size_t j = 0; j < study->setup_count; j++)
			runs += split->setups[j].by_question[i].n;
		if (runs > 0)
			asked++;
	}
	json_add_count(object, "questions_run", asked);
	json_add_count(object, "failed", split->all.grades[BY_SCRIPT][GRADE_FAILED]);
	for (size_t i = 0; i < study->setup_count; i++) {
		cJSON *setup = member(member(object, "setups"), study->setups[i].name);

		json_add_text(setup, "name", study->setups[i].name);
		add_own_runs(setup, &split->setups[i].all);
		add_unclear(setup, object, study->setups[0].name);
	}
}

/* The study's choice, or else each question that is alone in its tier. */
static bool in_focus(const cJSON *chosen, const struct split_result *split, size_t question)
{
	const cJSON *id;
	size_t mates = 0;

	cJSON_ArrayForEach (id, chosen)
		if (text_same(id->valuestring, split->questions[question]->id))
			return true;
	if (cJSON_IsArray(chosen) || split->heldout || split->tier_count < 2)
		return false;
	for (size_t i = 0; i < split->question_count && mates < 2; i++)
		if (text_same(split->question_tiers[i], split->question_tiers[question]))
			mates++;
	return mates == 1;
}

static int add_focus(cJSON *context, struct db *db, const struct analysis *analysis,
		     const struct split_result *split, struct err *err)
{
	const cJSON *chosen = json_get(json_get(context, "report"), "focus");
	const char *name = split_name(split->heldout);

	for (size_t i = 0; i < split->question_count; i++) {
		const char *id = split->questions[i]->id;
		cJSON *row, *ids;

		if (!in_focus(chosen, split, i))
			continue;
		row = json_add_object(member(context, "focus"), NULL);
		json_add_text(row, "question", id);
		json_add_text(row, "split", name);
		json_add_text(row, "tier", split->question_tiers[i]);
		ids = json_add_array(row, "run_ids");
		for (size_t j = 0; j < analysis->scored_count; j++)
			if (text_same(analysis->scored[j].run->question, id))
				json_add_number(ids, NULL, (double)analysis->scored[j].run->id);
		if (db_json(db, "context/question_tools",
			    ARGS(DB_TEXT("question", id), DB_TEXT("split", name)),
			    json_add_array(row, "tools"), err) < 0)
			return -1;
	}
	return 0;
}

/* The prompt that most runs were sent, or else the one that came with an import. */
static int add_main_prompt(cJSON *context, struct db *db, struct err *err)
{
	const cJSON *most_used = json_get(context, "prompts")->child;
	struct rows rows = db_query(db, "context/imported_prompt", NULL);

	if (most_used)
		json_add(member(context, "method"), "prompt",
			 cJSON_Duplicate(json_get(most_used, "prompt"), true));
	else
		context_add_lines(member(context, "method"), "prompt",
				  rows_next(&rows) ? rows_text(&rows, "detail") : NULL);
	return rows_end(&rows, err);
}

static void add_questions(cJSON *context, const struct analysis *analysis)
{
	cJSON *list = json_add_array(context, "questions"), *row = NULL;

	for (size_t i = 0; i < analysis->asked_count; i++) {
		const struct asked *asked = &analysis->asked[i];
		const struct question *question =
			&analysis->study->questions[asked->first->question];
		char digest[17];

		if (!json_is(row, "id", question->id)) {
			row = json_add_object(list, NULL);
			json_add_text(row, "id", question->id);
			json_add_text(row, "split", split_name(question->heldout));
			json_add_text(row, "cluster", question_cluster(question));
			json_add_text(row, "submit", asked->submit);
			json_add_number(row, "repair_rounds", (double)asked->repair_rounds);
			json_add_number(row, "key_version", asked->first->mark->key_version);
			if (asked->settings)
				json_add(row, "settings",
					 json_parse(asked->settings, strlen(asked->settings)));
			else
				json_add_text(row, "settings", NULL);
			json_add_array(row, "targets");
		}
		snprintf(digest, sizeof(digest), "%s",
			 !asked->target                 ? ""
			 : task_is_empty(asked->target) ? "no files"
							: asked->target);
		if (!json_list_has(member(row, "targets"), digest))
			json_add_text(member(row, "targets"), NULL, digest);
	}
}

static void add_method(cJSON *context, const struct study *study, const char *version)
{
	cJSON *method = json_add_object(context, "method");

	json_add_text(method, "version", version);
	json_add_text(method, "baseline", study->setups[0].name);
	json_add_number(method, "seed", (double)study->seed);
	json_add_number(method, "alpha", STATS_ALPHA);
	json_add_number(method, "level", 1 - STATS_ALPHA);
	json_add_count(method, "calibration_min", CALIBRATION_MIN);
}

int context_licences(const struct study *study, cJSON *list, struct err *err)
{
	struct targets *targets = targets_open(study, err);
	cJSON *manifest = manifest_load(study);
	const cJSON *item;

	if (targets)
		targets_licences(targets, list);
	cJSON_ArrayForEach (item, json_get(manifest, "target_licences"))
		json_add(list, NULL, mem_need(cJSON_Duplicate(item, true)));
	cJSON_Delete(manifest);
	targets_close(targets);
	return targets ? 0 : -1;
}

static int add_history(cJSON *context, struct db *db, const struct study *study, struct err *err)
{
	if (context_licences(study, json_add_array(context, "target_licences"), err) < 0)
		return -1;
	if (db_json(db, "runs/journal", ARGS(DB_TEXT("kind", NULL)),
		    json_add_array(context, "journal"), err) < 0)
		return -1;
	return db_json(db, "context/key_changes", NULL, json_add_array(context, "key_changes"),
		       err);
}

static bool has_tiers(const struct split_result *split)
{
	return split->tier_count > 1 ||
	       (split->tier_count && !text_same(split->tiers[0], UNTIERED));
}

static int add_all(cJSON *context, struct db *db, const struct analysis *analysis,
		   const char *version, struct err *err)
{
	const struct study *study = analysis->study;

	analysis_json(context, analysis);
	if (context_add_author(context, analysis->file, err) < 0)
		return -1;
	context_add_setups(context, analysis);
	add_method(context, study, version);
	add_questions(context, analysis);
	if (add_main_prompt(context, db, err) < 0 ||
	    context_add_conditions(context, db, analysis, err) < 0)
		return -1;
	add_incidents(context, analysis);
	json_add_bool(context, "tiered",
		      has_tiers(&analysis->splits[0]) || has_tiers(&analysis->splits[1]));
	json_add_array(context, "focus");
	for (size_t i = 0; i < COUNT(analysis->splits); i++) {
		extend_split(
			member(member(context, "splits"), split_name(analysis->splits[i].heldout)),
			study, &analysis->splits[i]);
		if (add_focus(context, db, analysis, &analysis->splits[i], err) < 0)
			return -1;
	}
	add_scored(context, analysis);
	return add_history(context, db, analysis->file, err);
}

/* Libraries differ in the last digits of a logarithm, and the paper must not. */
static void round_numbers(cJSON *value)
{
	if (cJSON_IsNumber(value) && value->valuedouble != round(value->valuedouble)) {
		char text[32];

		snprintf(text, sizeof(text), fabs(value->valuedouble) < 1e6 ? "%.8g" : "%.15g",
			 value->valuedouble);
		cJSON_SetNumberHelper(value, strtod(text, NULL));
	}
	for (cJSON *item = value->child; item; item = item->next)
		round_numbers(item);
}

cJSON *context_new(struct db *db, const struct analysis *analysis, const char *version,
		   struct err *err)
{
	cJSON *context = mem_need(cJSON_CreateObject());

	if (add_all(context, db, analysis, version, err) < 0) {
		cJSON_Delete(context);
		return NULL;
	}
	round_numbers(context);
	local_paths_hide(context, LIST("prompt", "prompt_add", "report"));
	return context;
}
