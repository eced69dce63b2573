/* Reads what the scored runs were given, from the shapes that were stored with them. */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "report/analysis/stages.h"

static size_t conditions_place(struct analysis *analysis, size_t setup, const char *text)
{
	size_t at = analysis->condition_count;

	while (at--)
		if (analysis->conditions[at].setup == setup &&
		    text_same(analysis->conditions[at].text, text))
			return at;
	*PUSH(analysis->conditions, analysis->condition_count) =
		(struct conditions){ setup, arena_strdup(&analysis->arena, text),
				     json_parse(text, strlen(text)) };
	return analysis->condition_count - 1;
}

static int by_cell(const void *a, const void *b)
{
	const struct scored_run *x = ((const struct asked *)a)->first;
	const struct scored_run *y = ((const struct asked *)b)->first;

	if (x->question != y->question)
		return x->question < y->question ? -1 : 1;
	if (x->setup != y->setup)
		return x->setup < y->setup ? -1 : 1;
	return (x > y) - (x < y);
}

int analysis_shapes(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "analysis/shapes", NULL);
	struct arena *arena = &analysis->arena;

	while (rows_next(&rows)) {
		const struct scored_run *first = analysis_scored(analysis, rows_int(&rows, "run"));
		size_t place;

		if (!first || !rows_text(&rows, "prompt"))
			continue;
		place = conditions_place(analysis, first->setup, rows_text(&rows, "conditions"));
		*PUSH(analysis->asked, analysis->asked_count) = (struct asked){
			.first = first,
			.prompt = arena_strdup(arena, rows_text(&rows, "prompt")),
			.target = arena_strdup(arena, rows_text(&rows, "target")),
			.submit = arena_strdup(arena, rows_text(&rows, "submit")),
			.repair_rounds = rows_int(&rows, "repair_rounds"),
			.settings = arena_strdup(arena, rows_text(&rows, "settings")),
			.conditions = place,
		};
	}
	if (analysis->asked_count)
		qsort(analysis->asked, analysis->asked_count, sizeof(*analysis->asked), by_cell);
	return rows_end(&rows, err);
}
