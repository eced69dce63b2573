/* The feedback of a repair round, in the form that the runner asks for. */
#include "core/study/study.h"
#include "scorer/key/key.h"
#include "scorer/submission/submission.h"

int submission_repair(const struct study *study, const struct question *question,
		      const char *target, const struct buf *file, struct buf *feedback,
		      struct err *err)
{
	struct key *key = key_of(study, question, err);
	int rc = -1;

	if (key && !key->submission)
		err_set(err, ERR_INPUT,
			"question '%s' has repair rounds, but %s has no 'submission'", question->id,
			key->name);
	else if (key)
		rc = submission_feedback(&(struct trial){ key->submission, study, target }, file,
					 feedback, err);
	key_free(key);
	return rc < 0 ? -1 : 0;
}
