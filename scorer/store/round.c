#include "scorer/store/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "scorer/marking.h"
#include "scorer/match/marker.h"

void rounds_release(struct rounds *rounds)
{
	targets_close(rounds->targets);
	marker_free(rounds->marker);
	rounds->targets = NULL;
	rounds->marker = NULL;
}

struct targets *rounds_targets(struct rounds *rounds, struct err *err)
{
	if (!rounds->targets)
		rounds->targets = targets_open(rounds->study, err);
	return rounds->targets;
}

/* The question's task as it is today, or NULL with the reason in `why`. */
static struct task *find_task(const struct round *round, const struct question *question,
			      const char *profile, struct err *why)
{
	struct targets *targets = question ? rounds_targets(round->all, why) : NULL;
	const struct binary *binary =
		targets ? targets_get(targets, question, profile, BUILD_NEVER, why) : NULL;

	if (!question)
		err_set(why, ERR_MISSING, "the question is no longer in the study");
	else if (binary && binary->left_out)
		err_set(why, ERR_MISSING, "the target is needed, and %s", binary->left_out);
	else if (binary)
		return targets_task(targets, question, binary, why);
	return NULL;
}

/* The store has what was changed, and the study has the rest, unless that has been edited. */
static int find_given(const struct round *round, const struct answer *answer, struct arena *arena,
		      struct folder *folder, struct err *err)
{
	struct rows rows = db_query(answer->db, "marks/task", ARGS(DB_INT("run", answer->run)));
	struct err why = { .msg = "the question's files are no longer those that the run had" };
	const struct task *task = rows_next(&rows) ? find_task(round, answer->question,
							       rows_text(&rows, "build"), &why)
						   : NULL;

	if (task && text_same(task->digest.hex, rows_text(&rows, "target")))
		folder->given = &task->given;
	else
		folder->lacks = arena_strdup(arena, why.msg);
	return rows_end(&rows, err);
}

static int read_folder(const struct round *round, const struct answer *answer, struct arena *arena,
		       struct folder *folder, struct err *err)
{
	int rc = changes_load(answer->db, answer->run, &folder->scaffold, &folder->own, err);

	if (rc == 0)
		folder->lacks = "the key asks about files, and the store lacks those of the run; "
				"`reastudy set-aside` frees its cell";
	return rc > 0 ? find_given(round, answer, arena, folder, err) : rc;
}

/* Leaves answer->file and answer->task NULL if there is none. */
static int read_submission(const struct round *round, struct answer *answer, struct buf *file,
			   struct err *err)
{
	struct rows rows = db_query(answer->db, "marks/file", ARGS(DB_INT("run", answer->run)));
	struct err why;
	struct task *task = find_task(round, answer->question, NULL, &why);

	if (rows_next(&rows)) {
		size_t len;
		const char *bytes = rows_blob(&rows, "content", &len);

		buf_add(file, bytes ? bytes : "", len);
		answer->file = file;
	}
	answer->task = task;
	return rows_end(&rows, err) < 0 || (task && task_prepare(task, false, err) < 0) ? -1 : 0;
}

/* A run that failed has no findings, but for the calls that no grade counts. */
static int mark_failed(const struct key *key, const struct answer *answer, struct arena *arena,
		       struct mark *mark, struct err *err)
{
	struct mark calls = { 0 };

	if (key->has_kind[ENTRY_CALL] &&
	    mark_kinds(key, KIND_BIT(ENTRY_CALL), answer, arena, &calls, err) < 0)
		return -1;
	*mark = (struct mark){ .grade = GRADE_FAILED,
			       .confidence = NAN,
			       .facts = key->counts[ROLE_FACT],
			       .unknowns = key->counts[ROLE_UNKNOWN],
			       .reading = answer->last_reading,
			       .findings = calls.findings };
	for (size_t i = 0; i < calls.finding_count; i++)
		if (calls.findings[i].kind == ENTRY_CALL && calls.findings[i].weight == 0)
			calls.findings[mark->finding_count++] = calls.findings[i];
	return 0;
}

int round_mark_run(const struct round *round, struct stored_run run, unsigned kinds,
		   struct arena *arena, struct mark *mark, struct err *err)
{
	struct rounds *all = round->all;
	const struct key *key = round->key;
	const char *reply = run.reply ? run.reply : "";
	struct folder folder = { 0 };
	struct buf file = BUF_INIT;
	struct answer answer;
	int rc = 0;

	if (!all->marker)
		all->marker = marker_new();
	answer = answer_of_reply(all->marker, reply, strlen(reply));
	answer.db = all->db;
	answer.run = run.id;
	answer.last_reading = run.last_reading;
	answer.study = all->study;
	answer.question = all->study ? study_question(all->study, round->question) : NULL;
	answer.folder = &folder;
	if (!run.reply)
		return mark_failed(key, &answer, arena, mark, err);
	if (key->has_kind[ENTRY_FILE] || key->has_kind[ENTRY_RUN] || key->has_kind[ENTRY_REGEX])
		rc = read_folder(round, &answer, arena, &folder, err);
	else if (key->has_kind[ENTRY_CATEGORY])
		rc = read_submission(round, &answer, &file, err);
	if (rc == 0)
		rc = mark_kinds(key, kinds, &answer, arena, mark, err);
	tree_release(&folder.scaffold);
	tree_release(&folder.own.tree);
	buf_release(&file);
	return rc;
}
