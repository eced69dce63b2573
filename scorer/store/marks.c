/* Marks, into the store and out of it. */
#include "scorer/store/internal.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/clock.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "scorer/marking.h"

static int store_finding(struct db *db, long long mark, size_t seq, const struct finding *finding,
			 struct err *err)
{
	return db_exec(
		db, "marks/add_finding",
		ARGS(DB_INT("mark", mark), DB_INT("seq", seq),
		     DB_TEXT("role", role_name(finding->role)), DB_TEXT("entry", finding->id),
		     DB_INT("found", is_found(finding)), DB_INT("doubtful", finding->doubtful),
		     DB_TEXT("note", finding->note), DB_INT("start", finding->words.start),
		     DB_INT("stop", finding->words.end),
		     DB_INT("statement_start", finding->statement.start),
		     DB_INT("statement_stop", finding->statement.end),
		     DB_TEXT("kind", kind_name(finding->kind)), DB_REAL("weight", finding->weight),
		     DB_INT("calls", finding->calls), DB_INT("wants_calls", finding->wants_calls)),
		err);
}

int marks_store(struct db *db, long long run, long long key, const struct mark *mark,
		struct err *err)
{
	long long id; /* 0 if another process has just added the same mark */

	if (db_integer(
		    db, "marks/add",
		    ARGS(DB_INT("run", run), DB_INT("key", key), DB_INT("marker", MARKER_EDITION),
			 DB_TEXT("grade", grade_name(mark->grade)),
			 DB_REAL("confidence", mark->confidence), DB_INT("facts", mark->facts),
			 DB_INT("facts_found", mark->facts_found),
			 DB_INT("unknowns", mark->unknowns),
			 DB_INT("unknowns_named", mark->unknowns_named),
			 DB_INT("overclaims", mark->overclaims), DB_INT("doubtful", mark->doubtful),
			 DB_TEXT("summary", mark->summary), DB_REAL("at", clock_now()),
			 DB_REAL("share", mark->is_weighted ? mark->share : NAN),
			 DB_INT("reading", mark->reading),
			 DB_TEXT("pcre2", pattern_library_version())),
		    &id, err) < 0)
		return -1;
	for (size_t i = 0; id && i < mark->finding_count; i++)
		if (store_finding(db, id, i + 1, &mark->findings[i], err) < 0)
			return -1;
	return 0;
}

int marks_add_given(struct db *db, long long run, const struct mark *mark, struct err *err)
{
	struct mark given = { .grade = mark->grade,
			      .confidence = mark->confidence,
			      .facts = mark->facts,
			      .facts_found = mark->facts_found,
			      .is_weighted = mark->is_weighted,
			      .share = mark->share,
			      .unknowns = mark->unknowns,
			      .unknowns_named = mark->unknowns_named,
			      .overclaims = mark->overclaims };

	return db_begin(db, err) < 0 ? -1 : db_end(db, marks_store(db, run, 0, &given, err), err);
}

static size_t count_in(const struct rows *rows, const char *column)
{
	return (size_t)rows_int(rows, column);
}

static unsigned kinds_in(const char *names)
{
	unsigned kinds = 0;

	for (enum entry_kind kind = 0; names && kind < ENTRY_KINDS; kind++)
		if (strstr(names, kind_name(kind)))
			kinds |= KIND_BIT(kind);
	return kinds;
}

struct mark marks_row(const struct rows *rows, struct arena *arena)
{
	return (struct mark){
		.id = rows_int(rows, "id"),
		.grade = grade_named(rows_text(rows, "grade")),
		.confidence = rows_real(rows, "confidence"),
		.facts = count_in(rows, "facts"),
		.facts_found = count_in(rows, "facts_found"),
		.unknowns = count_in(rows, "unknowns"),
		.unknowns_named = count_in(rows, "unknowns_named"),
		.overclaims = count_in(rows, "overclaims"),
		.doubtful = rows_int(rows, "doubtful"),
		.is_weighted = rows_text(rows, "share") != NULL,
		.share = rows_real(rows, "share"),
		.kinds = kinds_in(rows_text(rows, "kinds")),
		.reading = rows_int(rows, "reading"),
		.summary = arena_strdup(arena, rows_text(rows, "summary")),
		.key_fingerprint = arena_strdup(arena, rows_text(rows, "fingerprint")),
		.key_version = (int)rows_int(rows, "version"),
	};
}

int marks_findings(struct db *db, struct mark *mark, struct arena *arena, struct err *err)
{
	struct rows rows = db_query(db, "marks/findings", ARGS(DB_INT("mark", mark->id)));
	struct finding *findings = NULL;
	size_t count = 0;

	while (rows_next(&rows)) {
		enum role role = role_named(rows_text(&rows, "role"));

		*PUSH(findings, count) = (struct finding){
			.role = role < ROLE_COUNT ? role : ROLE_FACT,
			.id = arena_strdup(arena, rows_text(&rows, "entry")),
			.kind = kind_named(rows_text(&rows, "kind")),
			.weight = rows_real(&rows, "weight"),
			.calls = rows_int(&rows, "calls"),
			.wants_calls = rows_int(&rows, "wants_calls"),
			.decision = rows_int(&rows, "found") ? DECISION_FOUND : DECISION_MISSED,
			.doubtful = rows_int(&rows, "doubtful"),
			.note = arena_strdup(arena, rows_text(&rows, "note")),
			.words = { count_in(&rows, "start"), count_in(&rows, "stop") },
			.statement = { count_in(&rows, "statement_start"),
				       count_in(&rows, "statement_stop") },
		};
	}
	mark->findings = (void *)arena_memdup(arena, findings, count * sizeof(*findings));
	mark->finding_count = count;
	free(findings);
	return rows_end(&rows, err);
}

int marks_under(struct db *db, long long run, long long key, struct arena *arena, struct mark *mark,
		struct err *err)
{
	struct rows rows = db_query(db, "marks/one", ARGS(DB_INT("run", run), DB_INT("key", key)));

	*mark = rows_next(&rows) ? marks_row(&rows, arena) : (struct mark){ .confidence = NAN };
	return rows_end(&rows, err) < 0 ? -1 : marks_findings(db, mark, arena, err);
}

static void add_mark(struct marks *marks, const struct rows *rows)
{
	const struct mark none = { .confidence = NAN }, mark = marks_row(rows, &marks->arena);
	long long run = rows_int(rows, "of_run");
	struct run_marks *of_run;

	if (!marks->n || marks->v[marks->n - 1].run != run)
		*PUSH(marks->v, marks->n) = (struct run_marks){ run, none, none, none };
	of_run = &marks->v[marks->n - 1];
	if (rows_int(rows, "is_first"))
		of_run->first = mark;
	if (rows_int(rows, "is_current"))
		of_run->current = mark;
	if (rows_int(rows, "is_frozen"))
		of_run->frozen = mark;
}

static void add_opinion(struct marks *marks, const struct rows *rows)
{
	struct run_marks *of_run = (struct run_marks *)marks_of(marks, rows_int(rows, "run"));
	const struct opinion opinion = {
		grade_named(rows_text(rows, "grade")),
		arena_strdup(&marks->arena, rows_text(rows, "reader")),
		arena_strdup(&marks->arena, rows_text(rows, "note")),
		count_in(rows, "voided"),
		count_in(rows, "contradictions"),
		rows_int(rows, "id"),
		rows_int(rows, "whole"),
		count_in(rows, "facts"),
		count_in(rows, "facts_found"),
		rows_real(rows, "share"),
	};

	if (!of_run)
		return;
	if (text_same(rows_text(rows, "kind"), "judge")) {
		of_run->judge = opinion;
		return;
	}
	*PUSH(of_run->people, of_run->people_count) = opinion;
	if (opinion.grade != GRADE_NONE)
		of_run->person = opinion;
}

static void add_pending(struct marks *marks, const struct rows *rows)
{
	struct run_marks *of_run = (struct run_marks *)marks_of(marks, rows_int(rows, "run"));

	if (of_run)
		of_run->pending = (struct pending){
			arena_strdup(&marks->arena, rows_text(rows, "why")),
			arena_strdup(&marks->arena, rows_text(rows, "fingerprint")),
			kind_named(rows_text(rows, "kind")) == ENTRY_JUDGE,
		};
}

int marks_load_range(struct db *db, struct run_range range, struct marks *marks, struct err *err)
{
	const struct db_arg *args = ARGS(DB_INT("first", range.first), DB_INT("last", range.last));
	struct rows rows = db_query(db, "marks/list", args);

	while (rows_next(&rows))
		add_mark(marks, &rows);
	if (rows_end(&rows, err) < 0)
		return -1;
	rows = db_query(db, "marks/pending", args);
	while (rows_next(&rows))
		add_pending(marks, &rows);
	if (rows_end(&rows, err) < 0)
		return -1;
	rows = db_query(db, "readings/list", args);
	while (rows_next(&rows))
		add_opinion(marks, &rows);
	return rows_end(&rows, err);
}

int marks_load(struct db *db, struct marks *marks, struct err *err)
{
	return marks_load_range(db, EVERY_RUN, marks, err);
}

void marks_release(struct marks *marks)
{
	for (size_t i = 0; i < marks->n; i++)
		free(marks->v[i].people);
	free(marks->v);
	arena_release(&marks->arena);
	*marks = (struct marks){ 0 };
}

static int compare_run(const void *run, const void *marks)
{
	long long a = *(const long long *)run, b = ((const struct run_marks *)marks)->run;

	return (a > b) - (a < b);
}

const struct run_marks *marks_of(const struct marks *marks, long long run)
{
	return marks->n ? bsearch(&run, marks->v, marks->n, sizeof(*marks->v), compare_run) : NULL;
}

const struct mark *marks_reported(const struct run_marks *marks)
{
	return marks->frozen.grade ? &marks->frozen : &marks->current;
}

bool marks_await_reading(const struct run_marks *marks)
{
	for (size_t i = 0; i < marks->people_count; i++)
		if (marks->people[i].whole)
			return false;
	return marks->people_count > 0;
}

int marks_say_pending(struct db *db, bool *for_a_reader, struct err *err)
{
	struct rows rows = db_query(db, "marks/pending_causes", NULL);

	while (rows_next(&rows)) {
		log_warn("%s", rows_text(&rows, "text"));
		*for_a_reader |= kind_named(rows_text(&rows, "kind")) == ENTRY_JUDGE;
	}
	return rows_end(&rows, err);
}
