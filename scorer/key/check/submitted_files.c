/* Tries a submission's key on its own reference and wrong files, and on an empty one. */
#include "scorer/key/check/key_check.h"

#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/submission/submission.h"

struct proof {
	struct key_checker *checker;
	const struct task *task;
	struct strvec faults;
};

static int try_bytes(struct proof *proof, const char *name, const struct buf *file,
		     bool should_pass, struct err *err)
{
	struct key_checker *checker = proof->checker;
	struct answer answer = key_check_answer(checker, "");
	struct mark mark;

	answer.file = file;
	answer.task = proof->task;
	if (mark_answer(checker->key, &answer, &checker->arena, &mark, err) < 0)
		return -1;
	if (should_pass && mark.grade != GRADE_RIGHT)
		strvec_pushf(&proof->faults, "the reference %s does not pass (%s)", name,
			     mark.summary);
	else if (!should_pass && mark.grade == GRADE_RIGHT)
		strvec_pushf(&proof->faults, "%s passes, but must not", name);
	else if (!should_pass && file->len && text_starts(mark.summary, SUMMARY_BUILD_FAILED))
		strvec_pushf(&proof->faults, "%s tests no case (%s)", name, mark.summary);
	return 0;
}

static int try_files(struct proof *proof, const struct texts *names, bool should_pass,
		     struct err *err)
{
	int rc = 0;

	if (!names->n)
		strvec_push(&proof->faults, should_pass ? "no `reference` file is named, so "
							  "nothing shows that a right answer passes"
							: "no `wrong` file is named, so nothing "
							  "shows that a wrong answer fails");
	for (size_t i = 0; rc == 0 && i < names->n; i++) {
		char *path = path_join(names->node->dir, names->v[i]);
		struct buf file = BUF_INIT;
		struct err unread;

		if (fs_read(path, SUBMISSION_MAX_BYTES, &file, &unread) < 0)
			strvec_push(&proof->faults, unread.msg);
		else
			rc = try_bytes(proof, names->v[i], &file, should_pass, err);
		buf_release(&file);
		free(path);
	}
	return rc;
}

int key_check_submitted_files(struct key_checker *checker, const struct checked_target *target,
			      struct err *err)
{
	const struct submission *submission = checker->key->submission;
	struct proof proof = { checker, target->task, STRVEC_INIT };
	int rc = try_files(&proof, &submission->reference, true, err);

	if (rc == 0)
		rc = try_files(&proof, &submission->wrong, false, err);
	if (rc == 0)
		rc = try_bytes(&proof, "an empty file", &BUF_INIT, false, err);
	for (size_t i = 0; i < proof.faults.n; i++)
		key_check_report(checker, SEVERITY_FAULT, NULL, NULL, "%s%s%s", proof.faults.v[i],
				 *target->built ? ", with the target" : "", target->built);
	checker->checks++;
	strvec_release(&proof.faults);
	return rc;
}
