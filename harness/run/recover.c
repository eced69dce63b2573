#include "harness/run/recover.h"

#include "harness/run/replay.h"

static int recover(struct db *db, long long id, struct err *err)
{
	struct replay replay = { 0 };
	struct ending *end = &replay.transcript.end;
	struct runs runs = { 0 };
	int rc = -1;

	if (store_run(db, id, &runs, err) == 0 && replay_run(db, runs.v, &replay, err) == 0 &&
	    finish_store_round(db, id, &replay.last, err) == 0) {
		end->ended_at = runs.v->started_at + end->seconds;
		rc = store_end_run(db, id, end, err);
	}
	replay_release(&replay);
	runs_release(&runs);
	return rc;
}

static int recover_all(struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "messages/unended", NULL);
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows))
		rc = recover(db, rows_int(&rows, "id"), err);
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

int recover_runs(struct db *db, enum store_mode mode, struct err *err)
{
	long long unended;

	if (db_integer(db, "messages/count_unended", NULL, &unended, err) < 0)
		return -1;
	if (!unended || (mode != STORE_WRITE && store_has_writer(db_path(db))))
		return 0;
	if (db_begin(db, err) < 0)
		return -1;
	/* Asked again inside the transaction, where no new writer can have added a run. */
	if (mode != STORE_WRITE && store_has_writer(db_path(db)))
		return db_end(db, 0, err);
	return db_end(db, recover_all(db, err), err);
}
