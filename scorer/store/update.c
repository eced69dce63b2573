/* Brings the stored marks up to date with the keys. */
#include "scorer/store/internal.h"

#include <math.h>
#include <stdlib.h>

#include "core/targets/targets.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/marking.h"
#include "scorer/review/carry.h"
#include "scorer/store/round.h"

/* Runs are marked outside any transaction and stored in one, so a sweep never waits for long. */
#define BATCH 128

struct batch {
	long long runs[BATCH];
	struct mark marks[BATCH];
	size_t n;
	struct arena arena;
};

int marks_keep_key(struct db *db, const char *question, const struct key *key, long long *id,
		   struct err *err)
{
	const struct db_arg *name =
		ARGS(DB_TEXT("question", question), DB_TEXT("fingerprint", key->fingerprint.hex));

	if (db_integer(db, "marks/key_id", name, id, err) < 0)
		return -1;
	if (*id)
		return 0;
	if (db_exec(db, "marks/add_key",
		    ARGS(name[0], name[1], DB_BLOB("content", key->bytes, key->len),
			 DB_REAL("at", clock_now())),
		    err) < 0)
		return -1;
	return db_integer(db, "marks/key_id", name, id, err);
}

/* The arguments of "marks/unmarked". */
#define UNMARKED(round, limit)                                                              \
	ARGS(DB_TEXT("question", (round)->question), DB_INT("first", (round)->range.first), \
	     DB_INT("last", (round)->range.last), DB_TEXT("split", (round)->split),         \
	     DB_INT("key", (round)->key_id), DB_INT("marker", MARKER_EDITION),              \
	     DB_INT("reads", (round)->key->has_kind[ENTRY_JUDGE]), DB_INT("limit", limit))

static int fill_batch(const struct round *round, struct batch *batch, struct err *err)
{
	struct rows rows = db_query(round->all->db, "marks/unmarked",
				    UNMARKED(round, marking_runs_programs(round->key) ? 1 : BATCH));
	struct err ignored;

	for (batch->n = 0; rows_next(&rows); batch->n++) {
		const struct stored_run run = { rows_int(&rows, "id"), rows_text(&rows, "answer"),
						rows_int(&rows, "last_reading") };

		batch->runs[batch->n] = run.id;
		if (round_mark_run(round, run, ~0U, &batch->arena, &batch->marks[batch->n], err) <
		    0) {
			rows_end(&rows, &ignored);
			return err_wrap(err, "cannot mark run %lld", run.id);
		}
	}
	return rows_end(&rows, err);
}

static int store_one(const struct round *round, long long run, const struct mark *mark,
		     struct err *err)
{
	const struct finding *waiting = mark_pending(mark);

	if (!waiting)
		return marks_store(round->all->db, run, round->key_id, mark, err);
	return db_exec(round->all->db, "marks/add_pending",
		       ARGS(DB_INT("run", run), DB_INT("key", round->key_id),
			    DB_TEXT("kind", kind_name(waiting->kind)),
			    DB_TEXT("why", waiting->note)),
		       err);
}

static int store_batch(const struct round *round, const struct batch *batch, struct err *err)
{
	int rc = db_begin(round->all->db, err);

	if (rc < 0)
		return -1;
	for (size_t i = 0; rc == 0 && i < batch->n; i++)
		rc = store_one(round, batch->runs[i], &batch->marks[i], err);
	return db_end(round->all->db, rc, err);
}

/* Goes through the runs that have no mark under the key. One with a pending entry stays so. */
static int mark_batches(struct round round, struct err *err)
{
	struct batch batch = { 0 };
	int rc = fill_batch(&round, &batch, err);

	while (rc == 0 && batch.n) {
		rc = store_batch(&round, &batch, err);
		round.range.first = batch.runs[batch.n - 1] + 1;
		arena_release(&batch.arena);
		if (rc == 0)
			rc = fill_batch(&round, &batch, err);
	}
	arena_release(&batch.arena);
	return rc;
}

static int compare_targets(const struct round *round, const cJSON *doubted, struct err *err)
{
	const struct question *question = study_question(round->all->study, round->question);
	struct targets *targets = rounds_targets(round->all, err);
	const cJSON *row;
	int rc = targets ? 0 : -1;

	for (row = doubted->child; rc == 0 && question && row; row = row->next) {
		const char *target = json_text(row, "target");
		enum likeness likeness =
			targets_compare(targets, question, json_text(row, "build"), target);

		if (likeness != TARGET_UNKNOWN)
			rc = db_exec(round->all->db,
				     likeness == TARGET_SAME ? "marks/same_target"
							     : "marks/other_target",
				     ARGS(DB_TEXT("question", round->question),
					  DB_INT("key", round->key_id), DB_TEXT("target", target)),
				     err);
	}
	return rc;
}

/* An edited key describes the target as that is today, and so must not mark runs of an old one. */
static int spare_other_targets(const struct round *round, struct err *err)
{
	cJSON *doubted = mem_need(cJSON_CreateArray());
	int rc = db_json(round->all->db, "marks/targets_in_doubt",
			 ARGS(DB_TEXT("question", round->question), DB_INT("key", round->key_id)),
			 doubted, err);

	if (rc == 0 && doubted->child)
		rc = compare_targets(round, doubted, err);
	cJSON_Delete(doubted);
	return rc;
}

/* Sets round->key_id. */
static int mark_round(struct round *round, struct err *err)
{
	if (marks_keep_key(round->all->db, round->question, round->key, &round->key_id, err) < 0 ||
	    (round->all->study && !round->split && spare_other_targets(round, err) < 0))
		return -1;
	return mark_batches(*round, err);
}

static int make_current(struct round *round, struct err *err)
{
	long long current;

	if (mark_round(round, err) < 0 ||
	    db_integer(round->all->db, "marks/current_key",
		       ARGS(DB_TEXT("question", round->question)), &current, err) < 0)
		return -1;
	if (current == round->key_id)
		return 0;
	return db_exec(round->all->db, "marks/change_key",
		       ARGS(DB_INT("key", round->key_id), DB_REAL("at", clock_now())), err);
}

int marks_stored_key(struct db *db, const char *statement, const struct db_arg *args,
		     const char *name, struct key **key, struct err *err)
{
	struct rows rows = db_query(db, statement, args);
	bool found = rows_next(&rows);
	size_t len = 0;
	const char *bytes = found ? rows_blob(&rows, "content", &len) : NULL;

	*key = found ? key_parse(name, bytes ? bytes : "", len, err) : NULL;
	return rows_end(&rows, err) < 0 || (found && !*key) ? -1 : 0;
}

static int stored_key(const struct round *round, const char *statement, const char *what,
		      struct key **key, struct err *err)
{
	char name[160];

	snprintf(name, sizeof(name), "the %s key of %s", what, round->question);
	return marks_stored_key(round->all->db, statement,
				ARGS(DB_TEXT("question", round->question)), name, key, err);
}

/* Git may check a key out with other line ends, which makes no new version of it. */
static int prefer_stored_key(const struct round *round, struct key **key, struct err *err)
{
	struct rows rows = db_query(round->all->db, "marks/same_key",
				    ARGS(DB_TEXT("question", round->question),
					 DB_BLOB("content", (*key)->bytes, (*key)->len)));

	if (rows_next(&rows) &&
	    !text_same(rows_text(&rows, "fingerprint"), (*key)->fingerprint.hex)) {
		size_t len;
		const char *bytes = rows_blob(&rows, "content", &len);
		struct key *stored = key_parse((*key)->name, bytes, len, err);

		key_free(*key);
		*key = stored;
	}
	return rows_end(&rows, err) < 0 || !*key ? -1 : 0;
}

static int update_question(struct round round, struct err *err)
{
	const struct question *question = study_question(round.all->study, round.question);
	struct key *frozen = NULL, *key = NULL;
	int rc = stored_key(&round, "marks/frozen_key", "frozen", &frozen, err);

	if (rc == 0 && frozen) {
		round.key = frozen;
		round.split = split_name(true);
		rc = mark_round(&round, err);
	}
	/* A question that has left the study keeps its last key. */
	if (rc == 0 && !question)
		rc = stored_key(&round, "marks/current_key", "stored", &key, err);
	if (rc == 0 && question) {
		key = key_of(round.all->study, question, err);
		rc = key && key_is_fair(key, round.all->study, err) == 0
			     ? prefer_stored_key(&round, &key, err)
			     : -1;
	}
	if (rc == 0 && key) {
		round.key = key;
		round.split = NULL;
		rc = make_current(&round, err);
	}
	key_free(frozen);
	key_free(key);
	return rc;
}

int marks_update_range(struct db *db, const struct study *study, struct run_range range,
		       struct err *err)
{
	struct rows rows = db_query(db, "marks/questions",
				    ARGS(DB_INT("first", range.first), DB_INT("last", range.last)));
	struct strvec questions = STRVEC_INIT;
	struct rounds all = { db, study };
	int rc;

	while (rows_next(&rows))
		strvec_push(&questions, rows_text(&rows, "question"));
	rc = rows_end(&rows, err);
	for (size_t i = 0; rc == 0 && i < questions.n; i++)
		rc = update_question((struct round){ &all, questions.v[i], range }, err);
	strvec_release(&questions);
	rounds_release(&all);
	return rc < 0 ? -1 : carry_readings(db, err);
}

int marks_update(struct db *db, const struct study *study, struct err *err)
{
	return marks_update_range(db, study, EVERY_RUN, err);
}

int marks_apply(struct db *db, const struct study *study, const char *question,
		const struct key *key, struct err *err)
{
	struct rounds all = { db, study };
	int rc = mark_round(&(struct round){ &all, question, EVERY_RUN, .key = key }, err);

	rounds_release(&all);
	return rc;
}

int marks_add_key(struct db *db, const char *question, const char *bytes, size_t len,
		  struct err *err)
{
	struct key *key = key_parse(question, bytes, len, err);
	struct rounds all = { db };
	int rc = key ? make_current(&(struct round){ &all, question, EVERY_RUN, .key = key }, err)
		     : -1;

	rounds_release(&all);
	key_free(key);
	return rc;
}

int marks_need_keys(const struct study *study, const struct question *const *questions,
		    struct err *err)
{
	for (; *questions; questions++) {
		struct key *key = key_of(study, *questions, err);
		int rc = key ? key_serves(key, study, *questions, err) : -1;

		key_free(key);
		if (rc < 0)
			return -1;
	}
	return 0;
}
