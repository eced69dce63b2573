#include "harness/run/repair.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_FILE_BYTES ((size_t)1 << 20)
#define MAX_FEEDBACK_BYTES 20000

void repair_init(struct repair *repair, const struct job *job)
{
	*repair = (struct repair){ .job = job,
				   .file = BUF_INIT,
				   .feedback = BUF_INIT,
				   .check = PROC_INIT,
				   .complaint = BUF_INIT };
}

void repair_release(struct repair *repair)
{
	buf_release(&repair->file);
	buf_release(&repair->feedback);
	buf_release(&repair->complaint);
	proc_finish(&repair->check);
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
	t->left_file = repair->has_file = rc > 0;
	secrets_mask(&repair->job->prepared->secrets, &repair->file);
}

bool repair_is_due(const struct repair *repair, enum outcome outcome)
{
	return outcome == OUTCOME_ANSWERED && repair->job->has_keys &&
	       repair->round < repair->job->question->repair_rounds;
}

int repair_start_check(struct repair *repair, struct err *err)
{
	const struct job *job = repair->job;
	const struct proc_spec spec = {
		.argv = LIST(path_self(), "--study", job->prepared->study->path, "repair-check",
			     job->question->id, job->prepared->setup->name,
			     repair->has_file ? NULL : "--no-file"),
		.input = repair->file.data,
		.input_len = repair->file.len,
	};

	buf_set_len(&repair->feedback, 0);
	proc_finish(&repair->check);
	return proc_start(&repair->check, &spec, err);
}

int repair_poll_check(struct repair *repair, struct err *err)
{
	struct proc *check = &repair->check;
	bool ended = proc_ended(check); /* asked first, so that no last output is missed */

	while (proc_read(&check->out, &repair->feedback) ||
	       proc_read(&check->err, &repair->complaint))
		continue;
	if (!ended)
		return 0;
	buf_trim(&repair->complaint);
	return check->status ? err_set(err, ERR_MACHINE, "%s", repair->complaint.data) : 1;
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
