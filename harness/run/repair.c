#include "harness/run/repair.h"

#include <stdlib.h>

#include "core/util/text.h"

#define MAX_FILE_BYTES ((size_t)1 << 20)
#define MAX_FEEDBACK_BYTES 20000

void repair_init(struct repair *repair, const struct job *job)
{
	*repair = (struct repair){ .job = job, .file = BUF_INIT, .feedback = BUF_INIT };
}

void repair_release(struct repair *repair)
{
	buf_release(&repair->file);
	buf_release(&repair->feedback);
}

int repair_put_file(const struct repair *repair, struct sandbox *box, struct err *err)
{
	if (repair->has_file && !sandbox_put(box, SANDBOX_TASK, repair->job->question->submit,
					     repair->file.data, repair->file.len, false, err))
		return -1;
	return 0;
}

void repair_add_prompt(const struct repair *repair, struct buf *prompt)
{
	const struct question *question = repair->job->question;
	const struct buf *feedback = &repair->feedback;

	if (!repair->round)
		return;
	buf_addf(prompt,
		 "\n\nThis is repair round %d of %lld. Your last attempt at %s, if you left one, "
		 "is in the working folder. It was checked, with this result:\n\n",
		 repair->round, question->repair_rounds, question->submit);
	text_clean(prompt, feedback->data,
		   text_cut(feedback->data, feedback->len, MAX_FEEDBACK_BYTES));
}

void repair_take_file(struct repair *repair, struct sandbox *box, struct transcript *t)
{
	const char *name = repair->job->question->submit;
	struct err err;
	int rc = 0;

	buf_set_len(&repair->file, 0);
	if (name && outcome_counts(t->outcome))
		rc = sandbox_take(box, name, MAX_FILE_BYTES, &repair->file, &err);
	if (rc < 0)
		transcript_flag(t, "limit", "%s", err.msg);
	repair->has_file = rc > 0;
	secrets_mask(&repair->job->prepared->secrets, &repair->file);
}

bool repair_is_due(const struct repair *repair, enum outcome outcome)
{
	return outcome == OUTCOME_ANSWERED && repair->job->feedback &&
	       repair->round < repair->job->question->repair_rounds;
}

int repair_check(struct repair *repair, struct err *err)
{
	const struct job *job = repair->job;

	buf_set_len(&repair->feedback, 0);
	if (job->feedback(job->prepared->study, job->question, job->target,
			  repair->has_file ? &repair->file : NULL, &repair->feedback, err) < 0)
		return -1;
	return repair->feedback.len ? 1 : 0;
}

int repair_store_file(const struct repair *repair, bool final, struct db *db, long long run,
		      struct err *err)
{
	const char *submit = repair->job->question->submit;
	char *name;
	int rc;

	if (!repair->has_file)
		return 0;
	name = final ? xstrdup(submit) : xformat("round-%d/%s", repair->round, submit);
	rc = db_exec(db, "messages/add_file",
		     ARGS(DB_INT("run", run), DB_TEXT("name", name),
			  DB_BLOB("content", repair->file.data, repair->file.len)),
		     err);
	free(name);
	return rc;
}
