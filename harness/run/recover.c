#include "harness/run/recover.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/run/finish.h"

static int replay(struct db *db, const struct agent_kind *kind, struct transcript *t,
		  struct err *err)
{
	struct rows rows = db_query(db, "messages/list", ARGS(DB_INT("run", t->run)));

	while (rows_next(&rows)) {
		bool was_finished = t->phase == PHASE_FINISHED;
		size_t len;
		const char *line = rows_blob(&rows, "line", &len);

		if (text_same(rows_text(&rows, "stream"), "stdout"))
			agent_read_line(kind, t, line ? line : "", len);
		if (!was_finished)
			t->end.seconds = rows_real(&rows, "at_ms") / 1000;
	}
	return rows_end(&rows, err);
}

static int recover(struct db *db, const struct rows *run, struct err *err)
{
	const struct agent agent = { .kind = rows_text(run, "agent"),
				     .output = rows_text(run, "output") };
	struct transcript t;
	int rc;

	transcript_init(&t, NULL, NULL, rows_int(run, "id"));
	rc = replay(db, agent_reader(&agent), &t, err);
	/* A submitted file is lost with its sandbox, and then so is the answer. */
	if (rows_text(run, "submit")) {
		transcript_release(&t);
		t.phase = PHASE_WORKING;
	}
	if (t.phase != PHASE_FINISHED || rows_int(run, "stopped")) {
		t.outcome = OUTCOME_NONE;
		transcript_set_outcome(&t, OUTCOME_INTERRUPTED, "the harness died during the run");
	}
	finish_transcript(&t);
	t.end.used_tool = rows_int(run, "used_tool");
	t.end.ended_at = rows_real(run, "started_at") + t.end.seconds;
	if (rc == 0)
		rc = store_end_run(db, t.run, &t.end, err);
	transcript_release(&t);
	return rc;
}

static int recover_all(struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "messages/unended", NULL);
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows))
		rc = recover(db, &rows, err);
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

int recover_runs(struct db *db, enum store_mode mode, struct err *err)
{
	long long unended;

	if (db_integer(db, "messages/count_unended", NULL, &unended, err) < 0)
		return -1;
	if (!unended || (mode == STORE_READ && store_has_writer(db_path(db))))
		return 0;
	if (db_begin(db, err) < 0)
		return -1;
	/* Asked again inside the transaction, where no new writer can have added a run. */
	if (mode == STORE_READ && store_has_writer(db_path(db)))
		return db_end(db, 0, err);
	return db_end(db, recover_all(db, err), err);
}
