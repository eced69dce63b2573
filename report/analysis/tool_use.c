/* What each set-up called, how often that failed, and what its tools cost before any call. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"
#include "core/util/text.h"
#include "report/analysis/stages.h"

static int by_calls(const void *a, const void *b)
{
	const struct tool_count *x = a, *y = b;

	if (x->calls == y->calls)
		return strcmp(x->tool, y->tool);
	return x->calls < y->calls ? 1 : -1;
}

/* The rows come in order of tool, so a set-up's entry for one is always its last. */
static void count_calls(struct arena *arena, struct setup_result *result, const struct rows *rows)
{
	const char *name = rows_text(rows, "tool");
	struct tool_count *tool;

	if (!result->tool_count || !text_same(result->tools[result->tool_count - 1].tool, name))
		PUSH(result->tools, result->tool_count)->tool = arena_strdup(arena, name);
	tool = &result->tools[result->tool_count - 1];
	tool->runs++;
	tool->calls += (size_t)rows_int(rows, "calls");
	tool->errors += (size_t)rows_int(rows, "errors");
	tool->watched_calls += (size_t)rows_int(rows, "watched");
	tool->watched_errors += (size_t)rows_int(rows, "watched_errors");
	result->tool_calls += (size_t)rows_int(rows, "watched");
	result->tool_errors += (size_t)rows_int(rows, "watched_errors");
}

/* Also moves them into the arena. */
static void sort_tools(struct arena *arena, struct setup_result *result)
{
	struct tool_count *grown = result->tools;

	result->tools = arena_alloc(arena, result->tool_count, sizeof(*grown));
	for (size_t i = 0; i < result->tool_count; i++)
		result->tools[i] = grown[i];
	qsort(result->tools, result->tool_count, sizeof(*grown), by_calls);
	free(grown);
}

static int read_calls(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "analysis/calls", NULL);

	while (rows_next(&rows)) {
		const struct scored_run *scored = analysis_scored(analysis, rows_int(&rows, "run"));

		if (scored)
			count_calls(&analysis->arena,
				    &analysis->splits[scored->run->heldout].setups[scored->setup],
				    &rows);
	}
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		for (size_t j = 0; j < analysis->study->setup_count; j++)
			sort_tools(&analysis->arena, &analysis->splits[i].setups[j]);
	return rows_end(&rows, err);
}

/* NAN if none of the runs reports it. `openings` goes by the place in analysis->scored. */
static double mean_opening(const struct analysis *analysis, const struct tally *tally,
			   const double *openings)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < tally->n; i++) {
		double tokens = openings[tally->runs[i] - analysis->scored];

		sum += tokens > 0 ? tokens : 0;
		count += tokens > 0;
	}
	return count ? sum / count : NAN;
}

static void compare_openings(const struct analysis *analysis, struct split_result *split,
			     const double *openings)
{
	for (size_t i = 0; i < analysis->study->setup_count; i++) {
		struct setup_result *result = &split->setups[i];
		double sum = 0, count = 0;

		for (size_t q = 0; i && q < split->question_count; q++) {
			double more =
				mean_opening(analysis, &result->by_question[q], openings) -
				mean_opening(analysis, &split->setups->by_question[q], openings);

			sum += isnan(more) ? 0 : more;
			count += !isnan(more);
		}
		result->opening_tokens = mean_opening(analysis, &result->all, openings);
		result->presence_tokens = count ? sum / count : NAN;
	}
}

static int read_openings(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "analysis/openings", NULL);
	double *openings = arena_alloc(&analysis->arena, analysis->scored_count, sizeof(*openings));

	while (rows_next(&rows)) {
		const struct scored_run *scored = analysis_scored(analysis, rows_int(&rows, "run"));

		if (!scored)
			continue;
		openings[scored - analysis->scored] = rows_real(&rows, "tokens");
		analysis->splits[scored->run->heldout].setups[scored->setup].used_skill +=
			rows_int(&rows, "used_skill") != 0;
	}
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		compare_openings(analysis, &analysis->splits[i], openings);
	return rows_end(&rows, err);
}

int analysis_tool_use(struct analysis *analysis, struct db *db, struct err *err)
{
	return read_calls(analysis, db, err) < 0 ? -1 : read_openings(analysis, db, err);
}
