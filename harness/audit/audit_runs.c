#include "harness/audit/audit_runs.h"

#include <math.h>

#include "core/util/text.h"
#include "harness/run/replay.h"

static bool same_number(double a, double b)
{
	return isnan(a) ? isnan(b) : fabs(a - b) <= 1e-9 * fabs(a);
}

/* What the stored ending has that the derived one has not, or NULL. */
static const char *difference(const struct ending *stored, const struct replay *replay)
{
	const struct ending *derived = &replay->transcript.end;
	const struct {
		const char *what;
		bool same;
	} parts[] = {
		{ "outcome", stored->outcome == derived->outcome },
		{ "answer", text_same(stored->answer, derived->answer) },
		{ "count of turns", same_number(stored->turns, derived->turns) },
		{ "cost", same_number(stored->cost_usd, derived->cost_usd) &&
				  stored->cost_estimated == derived->cost_estimated },
		{ "count of tokens",
		  same_number(stored->input_tokens, derived->input_tokens) &&
			  same_number(stored->output_tokens, derived->output_tokens) &&
			  same_number(stored->cache_read_tokens, derived->cache_read_tokens) &&
			  same_number(stored->cache_write_tokens, derived->cache_write_tokens) },
		{ "time", !replay->recorded || same_number(stored->seconds, derived->seconds) },
		{ "use of the tool", stored->used_tool == derived->used_tool },
		{ "claim to be a model's", stored->scripted || !derived->scripted },
	};

	for (size_t i = 0; i < COUNT(parts); i++)
		if (!parts[i].same)
			return parts[i].what;
	return NULL;
}

static int audit_run(struct audit *audit, struct db *db, const struct run *run, struct err *err)
{
	struct replay replay;
	long long excused = 0;
	int rc = replay_run(db, run, &replay, err);
	const char *what = rc == 0 ? difference(&run->end, &replay) : NULL;

	/* A release that recorded no rounds chose among the replies in another way. */
	if (what && !replay.recorded)
		rc = db_integer(db, "audit/answer_is_a_reply", ARGS(DB_INT("run", run->id)),
				&excused, err);
	if (excused)
		audit_add(audit, &audit->other_marker, run->id,
			  "an earlier release recorded it, and this one reads another %s from its "
			  "messages",
			  what);
	else if (what)
		audit_fault(audit, run->id, "its %s does not follow from its messages", what);
	else if (!run->aside && run->counted != outcome_counts(run->end.outcome))
		audit_fault(audit, run->id, "whether it counts does not follow from its outcome");
	audit->outcomes++;
	replay_release(&replay);
	return rc;
}

static int audit_shapes(struct audit *audit, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "audit/shapes", NULL);

	while (rows_next(&rows))
		if (!rows_text(&rows, "shape") ||
		    !text_same(hash_text(rows_text(&rows, "shape")).hex,
			       rows_text(&rows, "fingerprint")))
			audit_fault(audit, rows_int(&rows, "run"),
				    "what it was given does not match its fingerprint");
	return rows_end(&rows, err);
}

int audit_runs(struct audit *audit, struct db *db, struct err *err)
{
	struct runs runs = { 0 };
	int rc = store_runs_whole(db, &runs, err);

	for (size_t i = 0; rc == 0 && i < runs.n; i++) {
		if (text_same(runs.v[i].agent, "imported"))
			audit->underived_outcomes++;
		else if (runs.v[i].end.outcome)
			rc = audit_run(audit, db, &runs.v[i], err);
	}
	runs_release(&runs);
	if (rc < 0 || audit_shapes(audit, db, err) < 0)
		return -1;
	return audit_query(audit, db, "audit/of_runs", err);
}
