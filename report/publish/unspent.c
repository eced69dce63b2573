#include "report/publish/unspent.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/targets/targets.h"
#include "core/util/log.h"
#include "core/util/text.h"

static bool has_run_heldout(const struct study *study)
{
	cJSON *freeze = json_load(study->freeze_path);
	bool complete = json_true(json_get(freeze, "heldout"), "complete");

	cJSON_Delete(freeze);
	return complete;
}

/* A question that the other study holds out, and whose key is one of ours; or NULL. */
static const char *shared_question(const struct study *ours, const struct study *other)
{
	for (size_t i = 0; i < other->question_count; i++) {
		const struct question *theirs = &other->questions[i];
		const struct question *own =
			theirs->heldout ? study_question(ours, theirs->id) : NULL;
		char *a = own ? targets_key_path(ours, own) : NULL;
		char *b = own ? targets_key_path(other, theirs) : NULL;
		bool same = (a && text_same(a, b)) ||
			    (own && own->table && text_same(own->prompt, theirs->prompt));

		free(a);
		free(b);
		if (same)
			return theirs->id;
	}
	return NULL;
}

static int check_other(const struct study *study, const char *path, struct err *err)
{
	struct err not_a_study;
	struct study *other = study_load(path, &not_a_study);
	const char *shared = NULL;
	int rc = 0;

	if (other && !text_same(other->store_path, study->store_path) &&
	    !study_is_controls(other) && !has_run_heldout(other))
		shared = shared_question(study, other);
	if (shared && fs_exists(other->store_path))
		rc = err_set(
			err, ERR_REFUSED,
			"%s has begun, and has yet to run its held-out question %s, whose key this "
			"would give away",
			path_shown(path), shared);
	else if (shared)
		log_warn("%s holds out %s, whose key is published here", path_shown(path), shared);
	study_free(other);
	return rc;
}

static int check_folder(const struct study *study, const char *dir, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc = fs_list(dir, &names, err);

	for (size_t i = 0; rc == 0 && i < names.n; i++) {
		char *path = path_join(dir, names.v[i]);

		if (text_ends(path, ".yaml") || text_ends(path, ".yml"))
			rc = check_other(study, path, err);
		free(path);
	}
	strvec_release(&names);
	return rc;
}

int unspent_refuse(const struct analysis *analysis, bool complete, struct err *err)
{
	if (!(complete || analysis_heldout_is_spent(analysis)))
		return err_set(err, ERR_REFUSED,
			       "the held-out set is unspent, and publishing gives the keys away; "
			       "finish `heldout` first");
	if (!analysis->scored_count)
		return err_set(err, ERR_REFUSED, "the study has no scored run to publish");
	for (const char **dir = analysis->file->dirs; *dir; dir++)
		if (check_folder(analysis->file, *dir, err) < 0)
			return -1;
	return 0;
}
