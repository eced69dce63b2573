/* Says what a reader must know before trusting the numbers. */
#include <math.h>

#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/analysis/stages.h"

#define MAX_CHANGES 8

static void add(struct analysis *analysis, const char *kind, const char *format, ...) PRINTF(3, 4);

static void add(struct analysis *analysis, const char *kind, const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	*PUSH(analysis->caveats, analysis->caveat_count) =
		(struct caveat){ kind, arena_take(&analysis->arena, buf_detach(&text)) };
}

/* "All 153 runs", or "3 of 153 runs (under rea)", of those with a source or a sandbox. */
static const char *runs_with(struct analysis *analysis, const char *value, size_t count)
{
	struct strvec setups = STRVEC_INIT;
	struct buf text = BUF_INIT;

	if (count == analysis->scored_count)
		return count == 1 ? "The only run"
				  : arena_format(&analysis->arena, "All %zu runs", count);
	for (size_t i = 0; i < analysis->scored_count; i++) {
		const struct run *run = analysis->scored[i].run;

		if (text_same(run->source, value) || text_same(run->sandbox, value))
			strvec_push_new(&setups, run->setup);
	}
	strvec_sort(&setups);
	list_join(&text, setups.v, ", ");
	strvec_release(&setups);
	return arena_format(&analysis->arena, "%zu of %zu runs (under %s)", count,
			    analysis->scored_count,
			    arena_take(&analysis->arena, buf_detach(&text)));
}

static void add_sources(struct analysis *analysis)
{
	const struct {
		const char *kind, *value;
		size_t count;
		const char *text;
	} sources[] = {
		{ "control", "control", analysis->controls,
		  "came from control agents, which use no model. This is not a model's result." },
		{ "scripted", "scripted", analysis->scripted,
		  "came from the scripted model, which plays fixed replies. This is not a model's "
		  "result." },
		{ "imported", "imported", analysis->imported,
		  "came by import from elsewhere: this program did not run, isolate or time "
		  "them." },
		{ "unsandboxed", "none", analysis->unsandboxed,
		  "had no sandbox, so the agent could have read the keys and the sources." },
	};

	for (size_t i = 0; i < COUNT(sources); i++)
		if (sources[i].count)
			add(analysis, sources[i].kind, "%s %s",
			    runs_with(analysis, sources[i].value, sources[i].count),
			    sources[i].text);
}

static void add_absences(struct analysis *analysis)
{
	size_t stray = analysis->stray.n, unmarked = 0;

	for (size_t i = 0; i < analysis->unmarked.n; i++) {
		const struct run_marks *marks =
			marks_of(&analysis->marks, analysis->unmarked.v[i]->id);

		unmarked += !marks || !marks->pending.why;
	}
	for (size_t i = 0; i < analysis->left_out_count; i++) {
		const struct left_out *out = &analysis->left_out[i];

		add(analysis, "left_out", "Question %s was left out: %s%s", out->question,
		    out->reason, text_ends(out->reason, ".") ? "" : ".");
	}
	if (stray)
		add(analysis, "stray",
		    "The figures leave out %zu run%s whose question, split or set-up is no longer "
		    "in the study file.",
		    stray, text_plural(stray));
	if (unmarked)
		add(analysis, "unmarked", "The figures leave out %zu run%s not yet marked.",
		    unmarked, text_plural(unmarked));
}

/* Releases `seen`. */
static void add_if_several(struct analysis *analysis, const char *kind, size_t setup,
			   const char *what, struct strvec *seen)
{
	struct buf names = BUF_INIT;

	list_join(&names, seen->v, ", ");
	if (seen->n > 1)
		add(analysis, kind, "The set-up %s pools runs of %zu %s: %s.",
		    analysis->study->setups[setup].name, seen->n, what, names.data);
	buf_release(&names);
	strvec_release(seen);
}

static void add_pooled(struct analysis *analysis, size_t setup)
{
	struct strvec models = STRVEC_INIT, versions = STRVEC_INIT;

	for (size_t i = 0; i < analysis->scored_count; i++) {
		const struct run *run = analysis->scored[i].run;

		if (analysis->scored[i].setup != setup)
			continue;
		if (run->model)
			strvec_push_new(&models, run->model);
		if (run->cli_version)
			strvec_push_new(&versions, run->cli_version);
	}
	add_if_several(analysis, "models", setup, "models", &models);
	add_if_several(analysis, "versions", setup, "versions of the agent", &versions);
}

static void add_failing(struct analysis *analysis, const struct split_result *split, size_t setup)
{
	const struct setup_result *result = &split->setups[setup];
	struct buf list = BUF_INIT;

	for (size_t i = 0; i < result->tool_count; i++) {
		const struct tool_count *tool = &result->tools[i];

		if (tool->watched_errors && 2 * tool->watched_errors >= tool->watched_calls)
			buf_addf(&list, "%s%s, %zu of %zu", list.len ? "; " : "", tool->tool,
				 tool->watched_errors, tool->watched_calls);
	}
	if (list.len)
		add(analysis, "tool_failing",
		    "Under %s, half or more of the calls of a tool under test failed in the %s "
		    "runs (%s), so "
		    "they may show a broken tool and not a useless one.",
		    result->setup->name, split->heldout ? "held-out" : "development", list.data);
	buf_release(&list);
}

static void add_own_models(struct analysis *analysis, size_t setup)
{
	bool allowed = false;

	for (size_t i = 0; i < analysis->condition_count; i++)
		allowed |= analysis->conditions[i].setup == setup &&
			   json_true(analysis->conditions[i].json, "may_change_model");
	if (allowed)
		add(analysis, "may_change_model",
		    "Under %s, skills and subagents could choose their own model and effort, so a "
		    "difference may "
		    "come from those.",
		    analysis->study->setups[setup].name);
}

static int add_history(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "caveats/of_history", NULL);

	while (rows_next(&rows))
		add(analysis, arena_format(&analysis->arena, "%s", rows_text(&rows, "kind")), "%s",
		    rows_text(&rows, "text"));
	return rows_end(&rows, err);
}

static int add_pending(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "marks/pending_causes", NULL);

	while (rows_next(&rows))
		add(analysis, "pending", "%s.", rows_text(&rows, "text"));
	return rows_end(&rows, err);
}

static void add_changes(struct analysis *analysis)
{
	struct strvec changes = STRVEC_INIT;
	struct buf list = BUF_INIT;

	analysis_changes(analysis, &changes);
	for (size_t i = 0; i < changes.n && i < MAX_CHANGES; i++)
		buf_addf(&list, "%s%s", i ? "; " : "", changes.v[i]);
	if (changes.n > MAX_CHANGES)
		buf_addf(&list, "; and %zu more", changes.n - MAX_CHANGES);
	if (changes.n)
		add(analysis, "study_changed",
		    "The study has been edited since it was run, and is described here as it was "
		    "then. What differs now: %s.",
		    list.data);
	buf_release(&list);
	strvec_release(&changes);
}

static void add_stale_readings(struct analysis *analysis)
{
	size_t count = 0;

	for (size_t i = 0; i < analysis->scored_count; i++)
		count += marks_await_reading(analysis->scored[i].marks) ? 1 : 0;
	if (count)
		add(analysis, "stale_readings",
		    "The key has changed what it says since a person read %zu run%s. A reading "
		    "counts only for entries that still say the same; `review` asks for the rest.",
		    count, text_plural(count));
}

static bool same_rules(const struct rules *a, const struct rules *b)
{
	cJSON *x = mem_need(cJSON_CreateObject()), *y = mem_need(cJSON_CreateObject());
	bool same;

	rules_to_json(a, x);
	rules_to_json(b, y);
	same = cJSON_Compare(x, y, true);
	cJSON_Delete(x);
	cJSON_Delete(y);
	return same;
}

static void add_rules(struct analysis *analysis)
{
	const struct rules *now = &analysis->file->rules;

	if (analysis->frozen && !same_rules(now, &analysis->study->rules))
		add(analysis, "rules_changed",
		    "The study file's rules differ from the frozen ones; the verdicts follow the "
		    "frozen ones.");
	if (!analysis->frozen && !isnan(now->equivalence_margin))
		add(analysis, "margin_not_frozen",
		    "The equivalence margin is not frozen, so no equivalence is claimed.");
}

static void add_split(struct analysis *analysis, const struct split_result *split)
{
	const char *name = split->heldout ? "held-out" : "development";
	struct buf missing = BUF_INIT;

	for (size_t i = 0; i < analysis->study->setup_count; i++) {
		if (split->setups[i].missing) {
			buf_separate(&missing, ", ");
			buf_addf(&missing, "%zu under %s", split->setups[i].missing,
				 split->setups[i].setup->name);
		}
	}
	if (missing.len)
		add(analysis, "missing",
		    "Some %s cells are missing: %s. Comparisons use as many runs of each question "
		    "as both set-ups have.",
		    name, missing.data);
	if (split->only_cluster)
		add(analysis, "one_cluster",
		    "All %s questions are on %s, so the results hold for that one target.", name,
		    split->only_cluster);
	if (split->ceiling)
		add(analysis, "ceiling",
		    "The %s questions are at a ceiling: every set-up is at least %.0f%% right, "
		    "which leaves little room for one to be more accurate.",
		    name, 100 * CEILING_SHARE);
	if (split->floor)
		add(analysis, "floor",
		    "The %s questions are at a floor: no set-up is more than %.0f%% right, which "
		    "leaves little room for one to be less accurate.",
		    name, 100 * (1 - CEILING_SHARE));
	buf_release(&missing);
}

int analysis_caveats(struct analysis *analysis, struct db *db, struct err *err)
{
	add_sources(analysis);
	add_absences(analysis);
	if (add_pending(analysis, db, err) < 0)
		return -1;
	add_changes(analysis);
	add_stale_readings(analysis);
	for (size_t i = 0; i < analysis->study->setup_count; i++) {
		add_pooled(analysis, i);
		add_own_models(analysis, i);
		for (size_t j = 0; j < COUNT(analysis->splits); j++)
			add_failing(analysis, &analysis->splits[j], i);
	}
	add_rules(analysis);
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		add_split(analysis, &analysis->splits[i]);
	return add_history(analysis, db, err);
}
