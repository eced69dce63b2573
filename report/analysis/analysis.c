/* Reads the store, and sorts its runs into those that are scored and those that are not. */
#include "report/analysis/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/analysis/stages.h"

const char *metric_name(enum metric metric)
{
	return LIST("seconds", "turns", "cost_usd", "cost_estimated_usd")[metric];
}

const char *verdict_name(enum verdict verdict)
{
	return LIST(NULL, "no data", "no clear difference", "higher", "lower",
		    "equivalent")[verdict];
}

static const struct question *question_of(const struct study *study, const struct run *run)
{
	const struct question *question = study_question(study, run->question);

	return question && question->heldout == run->heldout ? question : NULL;
}

static enum grade grade_or(enum grade grade, enum grade otherwise)
{
	return grade == GRADE_NONE ? otherwise : grade;
}

static void score(struct analysis *analysis, const struct run *run, const struct run_marks *marks,
		  const struct question *question, const struct setup *setup)
{
	const struct mark *mark = marks_reported(marks);
	const struct ending *end = &run->end;
	bool imported = text_same(run->source, "imported") || text_same(run->agent, "imported");

	analysis->scored[analysis->scored_count++] = (struct scored_run){
		.run = run,
		.marks = marks,
		.mark = mark,
		.grade = { [BY_SCRIPT] = mark->grade,
			   [BY_READER] = grade_or(marks->person.grade, mark->grade),
			   [BY_FIRST_KEY] = grade_or(marks->first.grade, mark->grade),
			   [BY_CURRENT_KEY] = grade_or(marks->current.grade, mark->grade) },
		.metric = { [METRIC_SECONDS] = end->seconds,
			    [METRIC_TURNS] = end->turns,
			    [METRIC_COST] = end->cost_estimated ? NAN : end->cost_usd,
			    [METRIC_COST_ESTIMATED] = end->cost_estimated ? end->cost_usd : NAN },
		.tokens = { end->input_tokens, end->output_tokens, end->cache_read_tokens,
			    end->cache_write_tokens },
		.imported = imported,
		.question = (size_t)(question - analysis->study->questions),
		.setup = (size_t)(setup - analysis->study->setups),
	};
	if (text_same(run->source, "control"))
		analysis->controls++;
	if (text_same(run->source, "scripted"))
		analysis->scripted++;
	if (imported)
		analysis->imported++;
	if (text_same(run->sandbox, "none"))
		analysis->unsandboxed++;
}

static void sort_runs(struct analysis *analysis)
{
	struct run_list *lists[] = { &analysis->set_aside, &analysis->uncounted, &analysis->stray,
				     &analysis->unmarked };
	size_t count = analysis->runs.n;
	bool facts = false;

	analysis->scored = arena_alloc(&analysis->arena, count, sizeof(*analysis->scored));
	for (size_t i = 0; i < COUNT(lists); i++)
		lists[i]->v = arena_alloc(&analysis->arena, count, sizeof(*lists[i]->v));
	for (size_t i = 0; i < count; i++) {
		const struct run *run = &analysis->runs.v[i];
		const struct question *question = question_of(analysis->study, run);
		const struct setup *setup = study_setup(analysis->study, run->setup);
		const struct run_marks *marks = marks_of(&analysis->marks, run->id);

		if (run->aside)
			analysis->set_aside.v[analysis->set_aside.n++] = run;
		else if (!run->counted)
			analysis->uncounted.v[analysis->uncounted.n++] = run;
		else if (!question || !setup)
			analysis->stray.v[analysis->stray.n++] = run;
		else if (!marks || marks_reported(marks)->grade == GRADE_NONE)
			analysis->unmarked.v[analysis->unmarked.n++] = run;
		else
			score(analysis, run, marks, question, setup);
		if (marks && marks->pending.for_a_reader)
			analysis->unread_count++;
	}
	for (size_t i = 0; i < analysis->scored_count; i++)
		facts |= analysis->scored[i].mark->facts > 0;
	for (size_t i = 0; i < analysis->scored_count; i++)
		analysis->scored[i].among_facts = facts;
}

double scored_score(const struct scored_run *scored, enum score score, enum basis basis)
{
	const struct opinion *person = &scored->marks->person;
	const struct mark *mark = scored->mark;

	if (score == SCORE_RIGHT)
		return scored->grade[basis] == GRADE_RIGHT ? 1 : 0;
	if (basis == BY_READER && person->facts)
		return mark->is_weighted ? person->share
					 : (double)person->facts_found / (double)person->facts;
	if (mark->is_weighted)
		return mark->share;
	if (mark->facts)
		return mark->grade == GRADE_FAILED
			       ? 0
			       : (double)mark->facts_found / (double)mark->facts;
	return mark->grade == GRADE_FAILED && scored->among_facts ? 0 : NAN;
}

static int id_against_run(const void *id, const void *run)
{
	long long a = *(const long long *)id, b = ((const struct run *)run)->id;

	return (a > b) - (a < b);
}

static int id_against_scored(const void *id, const void *scored)
{
	return id_against_run(id, ((const struct scored_run *)scored)->run);
}

const struct scored_run *analysis_scored(const struct analysis *analysis, long long id)
{
	return bsearch(&id, analysis->scored, analysis->scored_count, sizeof(*analysis->scored),
		       id_against_scored);
}

static int read_flags(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "analysis/flags", NULL);

	while (analysis->runs.n && rows_next(&rows)) {
		long long id = rows_int(&rows, "run");
		const struct run *run = bsearch(&id, analysis->runs.v, analysis->runs.n,
						sizeof(*run), id_against_run);

		if (run)
			*PUSH(analysis->flags, analysis->flag_count) = (struct run_flag){
				run, arena_strdup(&analysis->arena, rows_text(&rows, "kind")),
				arena_strdup(&analysis->arena, rows_text(&rows, "detail"))
			};
	}
	return rows_end(&rows, err);
}

static int fill(struct analysis *analysis, struct db *db, struct err *err)
{
	if (store_runs(db, &analysis->runs, err) < 0 || marks_load(db, &analysis->marks, err) < 0 ||
	    analysis_as_run(analysis, db, err) < 0 || read_flags(analysis, db, err) < 0)
		return -1;
	sort_runs(analysis);
	for (size_t i = 0; i < COUNT(analysis->splits); i++) {
		analysis->splits[i].heldout = i == 1;
		analysis_tally(analysis, &analysis->splits[i]);
		analysis_compare(analysis, &analysis->splits[i]);
		analysis_judge(&analysis->study->rules, &analysis->splits[i]);
	}
	if (analysis_shapes(analysis, db, err) < 0 || analysis_tool_use(analysis, db, err) < 0 ||
	    analysis_unscored(analysis, db, err) < 0)
		return -1;
	return analysis_caveats(analysis, db, err);
}

struct analysis *analysis_new(struct db *db, const struct study *study, struct err *err)
{
	struct analysis *analysis = xcalloc(1, sizeof(*analysis));

	analysis->file = study;
	if (fill(analysis, db, err) < 0) {
		analysis_free(analysis);
		return NULL;
	}
	analysis_headline(analysis);
	return analysis;
}

void analysis_free(struct analysis *analysis)
{
	if (!analysis)
		return;
	for (size_t i = 0; i < analysis->condition_count; i++)
		cJSON_Delete(analysis->conditions[i].json);
	for (size_t i = 0; i < COUNT(analysis->splits); i++)
		for (size_t j = 0; analysis->splits[i].setups && j < analysis->study->setup_count;
		     j++)
			free(analysis->splits[i].setups[j].unscored);
	free(analysis->conditions);
	free(analysis->asked);
	strvec_release(&analysis->unfrozen);
	free(analysis->flags);
	free(analysis->left_out);
	free(analysis->caveats);
	marks_release(&analysis->marks);
	runs_release(&analysis->runs);
	arena_release(&analysis->arena);
	free(analysis);
}

bool analysis_heldout_is_spent(const struct analysis *analysis)
{
	const struct split_result *heldout = &analysis->splits[1];

	for (size_t i = 0; i < analysis->study->setup_count; i++)
		if (heldout->setups[i].questions < heldout->question_count)
			return false;
	return true;
}
