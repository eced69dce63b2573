/* Makes the study that the report speaks of. The study file chooses among the runs only until it
 * is frozen. From then on the baseline, the rules, and each question's split and cluster are the
 * frozen ones, and nothing that was frozen and run can be taken out of the report. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "report/analysis/stages.h"

/* `frozen` is {KIND: {NAME: CONTENT}}. */
static int read_frozen(struct db *db, cJSON *frozen, struct err *err)
{
	struct rows rows = db_query(db, "analysis/frozen", NULL);

	while (rows_next(&rows)) {
		size_t len;
		const char *text = rows_blob(&rows, "content", &len);
		cJSON *content = text ? json_parse(text, len) : NULL;

		if (!cJSON_IsObject(content)) {
			cJSON_Delete(content);
			continue;
		}
		json_add_bool(content, "was_run", rows_int(&rows, "was_run"));
		json_add_text(content, "cluster", rows_text(&rows, "cluster"));
		json_add(json_member(frozen, rows_text(&rows, "kind")), rows_text(&rows, "name"),
			 content);
	}
	return rows_end(&rows, err);
}

static void add_setup(struct analysis *analysis, const char *name)
{
	struct study *study = &analysis->as_run;
	const struct setup *given = study_setup(analysis->file, name);

	if (!study_setup(study, name))
		study->setups[study->setup_count++] =
			given ? *given
			      : (struct setup){ .name = arena_strdup(&analysis->arena, name) };
}

static void take_setups(struct analysis *analysis, const cJSON *frozen)
{
	const struct study *file = analysis->file;
	struct study *study = &analysis->as_run;
	const cJSON *setup;

	study->setups = arena_alloc(&analysis->arena,
				    file->setup_count + (size_t)cJSON_GetArraySize(frozen),
				    sizeof(*study->setups));
	study->setup_count = 0;
	cJSON_ArrayForEach (setup, frozen)
		if (json_true(setup, "baseline"))
			add_setup(analysis, setup->string);
	for (size_t i = 0; i < file->setup_count; i++)
		add_setup(analysis, file->setups[i].name);
	cJSON_ArrayForEach (setup, frozen)
		if (json_true(setup, "was_run"))
			add_setup(analysis, setup->string);
}

static void take_questions(struct analysis *analysis, const cJSON *frozen)
{
	const struct study *file = analysis->file;
	struct study *study = &analysis->as_run;
	struct arena *arena = &analysis->arena;
	const cJSON *fixed;

	study->questions =
		arena_alloc(arena, file->question_count + (size_t)cJSON_GetArraySize(frozen),
			    sizeof(*study->questions));
	memcpy(study->questions, file->questions, file->question_count * sizeof(*file->questions));
	cJSON_ArrayForEach (fixed, frozen) {
		const struct question *given = study_question(file, fixed->string);
		struct question *question;

		if (!given && !json_true(fixed, "was_run"))
			continue;
		question = &study->questions[given ? (size_t)(given - file->questions)
						   : study->question_count++];
		question->id = arena_strdup(arena, fixed->string);
		question->heldout = json_is(fixed, "split", split_name(true));
		question->cluster = arena_strdup(arena, json_text(fixed, "cluster"));
		if (!given)
			strvec_pushf(&analysis->unfrozen, "the question %s is gone", question->id);
		else if (given->heldout != question->heldout)
			strvec_pushf(&analysis->unfrozen, "the split of %s", question->id);
		else if (!text_same(given->cluster, question->cluster))
			strvec_pushf(&analysis->unfrozen, "the cluster of %s", question->id);
	}
}

/* Moves them from the study to analysis->left_out. */
static int leave_out_questions(struct analysis *analysis, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "runs/left_out", NULL);
	struct study *study = &analysis->as_run;
	bool *gone = xcalloc(study->question_count, sizeof(*gone));
	size_t kept = 0;

	while (rows_next(&rows)) {
		const struct question *question =
			study_question(study, rows_text(&rows, "question"));

		if (!question)
			continue;
		gone[question - study->questions] = true;
		*PUSH(analysis->left_out, analysis->left_out_count) =
			(struct left_out){ question->id, arena_strdup(&analysis->arena,
								      rows_text(&rows, "reason")) };
	}
	for (size_t i = 0; i < study->question_count; i++)
		if (!gone[i])
			study->questions[kept++] = study->questions[i];
	study->question_count = kept;
	study_index_questions(study, &analysis->arena);
	free(gone);
	return rows_end(&rows, err);
}

int analysis_as_run(struct analysis *analysis, struct db *db, struct err *err)
{
	cJSON *frozen = mem_need(cJSON_CreateObject());
	int rc = read_frozen(db, frozen, err);
	const cJSON *rules = json_get(json_get(frozen, "rules"), "rules");

	analysis->unfrozen = STRVEC_INIT;
	analysis->as_run = *analysis->file;
	analysis->study = &analysis->as_run;
	analysis->frozen = rules != NULL;
	if (rules)
		analysis->as_run.rules = rules_from_json(rules, &analysis->arena);
	else
		analysis->as_run.rules.equivalence_margin = NAN;
	take_setups(analysis, json_get(frozen, "setup"));
	take_questions(analysis, json_get(frozen, "question"));
	study_index_questions(&analysis->as_run, &analysis->arena);
	cJSON_Delete(frozen);
	return rc < 0 ? -1 : leave_out_questions(analysis, db, err);
}
