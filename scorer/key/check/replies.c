/* Tries a key on stored replies. Held-out ones are never used: keys are not to be tuned on them. */
#include "scorer/key/check/key_check.h"

#include "core/store/db.h"
#include "core/util/text.h"

#define MAX_REPLIES 300 /* the latest, to this question and again to the others */
#define MAX_FALSIFIED 10

/* For one entry: how many replies showed something, and the first of them. */
struct sighting {
	size_t count;
	long long run;
	const char *words;
};

struct survey {
	struct sighting *rivals, *elsewhere; /* one for each entry */
	bool *inside_word, *twin_told;
	struct sighting control;
	size_t others, falsified;
};

static void sight(struct key_checker *checker, struct sighting *sighting, long long run,
		  const char *words)
{
	if (!sighting->count++)
		*sighting = (struct sighting){ 1, run, arena_strdup(&checker->arena, words) };
}

static bool is_prose_fact(const struct finding *finding)
{
	return finding->role == ROLE_FACT && finding->kind == ENTRY_PROSE;
}

static int survey_own(struct key_checker *checker, struct survey *survey, const struct rows *run,
		      const struct mark *mark, struct err *err)
{
	long long id = rows_int(run, "id");

	if (mark->grade == GRADE_RIGHT && text_same(rows_text(run, "source"), "control"))
		sight(checker, &survey->control, id, rows_text(run, "setup"));
	for (size_t i = 0; i < checker->key->entry_count; i++) {
		const struct finding *finding = &mark->findings[i];
		size_t faults = checker->faults;
		char where[32];

		if (!is_prose_fact(finding))
			continue;
		snprintf(where, sizeof(where), "run %lld", id);
		if (finding->note && text_starts(finding->note, NOTE_RIVAL))
			sight(checker, &survey->rivals[i], id, finding->note);
		if (!survey->inside_word[i] &&
		    key_check_inside_word(checker, &checker->key->entries[i],
					  rows_text(run, "answer"), finding, where, err) < 0)
			return -1;
		survey->inside_word[i] = survey->inside_word[i] || checker->faults > faults;
	}
	if (mark->grade != GRADE_RIGHT || survey->falsified++ >= MAX_FALSIFIED)
		return 0;
	return key_check_twins(checker,
			       &(struct right_reply){ rows_text(run, "answer"),
						      arena_format(&checker->arena, "run %lld", id),
						      false, survey->twin_told },
			       err);
}

/* Two questions about one program may well share facts. */
static bool shares_target(const struct key_checker *checker, const char *id)
{
	const struct question *other = study_question(checker->study, id);

	return other && other->target && text_same(other->target, checker->question->target);
}

static void survey_other(struct key_checker *checker, struct survey *survey, const struct rows *run,
			 const struct mark *mark)
{
	survey->others++;
	for (size_t i = 0; i < checker->key->entry_count; i++)
		if (mark->findings[i].kind == ENTRY_PROSE &&
		    mark->findings[i].role != ROLE_OVERCLAIM && is_found(&mark->findings[i]))
			sight(checker, &survey->elsewhere[i], rows_int(run, "id"),
			      key_check_quote(checker, rows_text(run, "answer"),
					      mark->findings[i].statement));
}

static int survey_replies(struct key_checker *checker, struct db *db, bool own,
			  struct survey *survey, struct err *err)
{
	struct rows rows = db_query(db, "keys/replies",
				    ARGS(DB_TEXT("question", checker->question->id),
					 DB_INT("own", own), DB_INT("limit", MAX_REPLIES)));
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows)) {
		struct mark mark;

		if (!own && shares_target(checker, rows_text(&rows, "question")))
			continue;
		if (own)
			checker->replies++;
		rc = key_check_mark(checker, rows_text(&rows, "answer"), &mark, err);
		if (rc == 0 && own)
			rc = survey_own(checker, survey, &rows, &mark, err);
		else if (rc == 0)
			survey_other(checker, survey, &rows, &mark);
	}
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

int key_check_replies(struct key_checker *checker, struct db *db, struct err *err)
{
	size_t facts = checker->key->entry_count;
	struct survey survey = { arena_alloc(&checker->arena, facts, sizeof(struct sighting)),
				 arena_alloc(&checker->arena, facts, sizeof(struct sighting)),
				 arena_alloc(&checker->arena, facts, sizeof(bool)),
				 arena_alloc(&checker->arena, facts, sizeof(bool)) };

	if (!checker->key->counts[ROLE_FACT] || !checker->key->has_kind[ENTRY_PROSE])
		return 0;
	if (survey_replies(checker, db, true, &survey, err) < 0 ||
	    survey_replies(checker, db, false, &survey, err) < 0)
		return -1;
	for (size_t i = 0; i < facts; i++) {
		const struct sighting *rivals = &survey.rivals[i],
				      *elsewhere = &survey.elsewhere[i];

		if (rivals->count)
			key_check_report(
				checker, SEVERITY_WARNING, &checker->key->entries[i], NULL,
				"other values would pass in %zu stored repl%s (in run %lld %s), so "
				"those marks are doubtful; bind the number with {n} or 'when'",
				rivals->count, rivals->count == 1 ? "y" : "ies", rivals->run,
				rivals->words);
		if (elsewhere->count >= 2 && 4 * elsewhere->count >= survey.others)
			key_check_report(
				checker, SEVERITY_WARNING, &checker->key->entries[i], NULL,
				"it is also found in %zu of %zu stored replies to other questions, "
				"as in run %lld: %s",
				elsewhere->count, survey.others, elsewhere->run, elsewhere->words);
	}
	if (survey.control.count)
		key_check_report(
			checker, SEVERITY_WARNING, NULL, NULL,
			"the control agent of set-up '%s' gets full marks (run %lld), so the "
			"question needs no understanding",
			survey.control.words, survey.control.run);
	return 0;
}
