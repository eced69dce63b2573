/* Counts the facts that are in no grade, for each set-up: above all whether a tool was called where
 * it should have been, and where it should not. Facts of different keys add up by their id. */
#include "core/util/text.h"
#include "report/analysis/stages.h"

/* The rows come in order of id, so a set-up's count for one is always its last. */
static void add_finding(struct arena *arena, struct setup_result *result, const struct rows *rows)
{
	const char *id = rows_text(rows, "entry");
	bool fired = rows_int(rows, "calls") > 0;
	struct unscored *fact;

	if (!result->unscored_count ||
	    !text_same(result->unscored[result->unscored_count - 1].id, id))
		PUSH(result->unscored, result->unscored_count)->id = arena_strdup(arena, id);
	fact = &result->unscored[result->unscored_count - 1];
	fact->runs++;
	fact->held += rows_int(rows, "found") != 0;
	if (rows_int(rows, "wants_calls")) {
		fact->should_fire++;
		fact->fired += fired;
	} else if (rows_text(rows, "calls")) {
		fact->should_not_fire++;
		fact->misfired += fired;
	}
}

int analysis_unscored(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "analysis/unscored", NULL);

	while (rows_next(&rows)) {
		const struct scored_run *scored = analysis_scored(analysis, rows_int(&rows, "run"));

		if (scored && scored->mark->id == rows_int(&rows, "mark"))
			add_finding(&analysis->arena,
				    &analysis->splits[scored->run->heldout].setups[scored->setup],
				    &rows);
	}
	return rows_end(&rows, err);
}
