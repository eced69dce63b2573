#include "scorer/store/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/targets/targets.h"
#include "scorer/marking.h"
#include "scorer/match/marker.h"

/* Sets *path to a copy of the path of the question's binary, or leaves it if that is not built. */
static int find_target(const struct round *round, char **path, struct err *err)
{
	const struct question *question =
		round->study ? study_question(round->study, round->question) : NULL;
	const struct binary *binary = NULL;
	struct targets *targets;

	if (!question)
		return 0;
	targets = targets_open(round->study, err);
	if (targets)
		binary = targets_get(targets, question, NULL, BUILD_NEVER, err);
	if (binary && binary->path)
		*path = xstrdup(binary->path);
	targets_close(targets);
	return binary ? 0 : -1;
}

int round_begin(struct round *round, struct err *err)
{
	round->marker = marker_new();
	return marking_runs_programs(round->key) ? find_target(round, &round->target, err) : 0;
}

void round_end(struct round *round)
{
	marker_free(round->marker);
	free(round->target);
	round->marker = NULL;
	round->target = NULL;
}

/* Returns 1 and appends the file that the agent left, or 0 if it left none. */
static int read_file(const struct round *round, long long run, struct buf *file, struct err *err)
{
	struct rows rows = db_query(round->db, "marks/file", ARGS(DB_INT("run", run)));
	bool found = rows_next(&rows);
	size_t len = 0;
	const char *bytes = found ? rows_blob(&rows, "content", &len) : NULL;

	if (len)
		buf_add(file, bytes, len);
	if (rows_end(&rows, err) < 0)
		return -1;
	return found ? 1 : 0;
}

int round_mark_run(const struct round *round, long long run, const char *reply, struct arena *arena,
		   struct mark *mark, struct err *err)
{
	const struct key *key = round->key;
	struct buf file = BUF_INIT;
	int rc;

	*mark = (struct mark){ .grade = GRADE_FAILED,
			       .confidence = NAN,
			       .facts = key->counts[ROLE_FACT],
			       .unknowns = key->counts[ROLE_UNKNOWN] };
	if (!reply)
		return 0;
	rc = read_file(round, run, &file, err);
	if (rc >= 0) {
		const struct answer answer = { .reply = reply,
					       .reply_len = strlen(reply),
					       .marker = round->marker,
					       .file = rc ? &file : NULL,
					       .db = round->db,
					       .run = run,
					       .target = round->target,
					       .study = round->study };

		rc = mark_answer(key, &answer, arena, mark, err);
	}
	buf_release(&file);
	return rc;
}
