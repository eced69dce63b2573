#include "harness/remote/merge.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/heldout/freeze.h"
#include "harness/run/recover.h"
#include "harness/sweep/plan.h"
#include "harness/sweep/stale.h"

#define ONLY_DEV "; --dev-only takes its other runs"

static int check_name(struct workspace *workspace, struct db *source, struct err *err)
{
	struct rows rows = db_query(source, "runs/journal", ARGS(DB_TEXT("kind", "study")));
	const char *name = NULL;

	if (rows_next(&rows))
		name = arena_strdup(&workspace->arena, rows_text(&rows, "subject"));
	if (rows_end(&rows, err) < 0)
		return -1;
	if (name && !text_same(name, workspace->study->name))
		return err_set(err, ERR_REFUSED, "it holds the study '%s', not '%s'", name,
			       workspace->study->name);
	return 0;
}

static bool is_held_out(const struct study *study, const struct run *run)
{
	const struct question *question = study_question(study, run->question);

	return run->heldout || (question && question->heldout);
}

/* Leaves in `runs` only those that this store lacks and is to get. */
static int keep_new(struct workspace *workspace, struct runs *runs, bool dev_only, struct err *err)
{
	struct db *db = workspace->db;
	size_t kept = 0;

	if (db_exec(db, "merge/drop_left_behind", NULL, err) < 0 ||
	    db_exec(db, "merge/new_left_behind", NULL, err) < 0)
		return -1;
	for (size_t i = 0; i < runs->n; i++) {
		const struct db_arg *uid = ARGS(DB_TEXT("uid", runs->v[i].uid));
		long long known;

		if (db_integer(db, "merge/is_known", uid, &known, err) < 0)
			return -1;
		if (known)
			continue;
		if (!dev_only || !is_held_out(workspace->study, &runs->v[i]))
			runs->v[kept++] = runs->v[i];
		else if (db_exec(db, "merge/leave_behind", uid, err) < 0)
			return -1;
	}
	runs->n = kept;
	return 0;
}

/* A change of version within the source was accepted there; what matters is where it starts. */
static int check_versions(struct workspace *workspace, struct db *source, const struct runs *runs,
			  struct err *err)
{
	struct strvec seen = STRVEC_INIT;
	int rc = 0;

	for (const struct run *run = runs->v; rc == 0 && run < runs->v + runs->n; run++) {
		if (run->counted && !list_has(seen.v, run->setup)) {
			strvec_push(&seen, run->setup);
			rc = stale_check_cli_version(workspace, workspace->db, source, run, err);
		}
	}
	strvec_release(&seen);
	return rc;
}

static int check_inputs(struct workspace *workspace, struct db *source, bool dev_only,
			struct err *err)
{
	struct stale stale = { 0 };
	struct runs runs = { 0 };
	int rc;

	if (store_runs(source, &runs, err) < 0 || keep_new(workspace, &runs, dev_only, err) < 0 ||
	    stale_find(workspace, source, &runs, true, &stale, err) < 0)
		rc = -1;
	else if (stale.count)
		rc = err_set(err, ERR_REFUSED, "its runs are not of the study as it is here:%s",
			     stale.list.data);
	else
		rc = check_versions(workspace, source, &runs, err);
	stale_release(&stale);
	runs_release(&runs);
	return rc;
}

/* A file may add held-out runs only if it also has every held-out run that is known here. */
static int check_heldout(struct freeze *freeze, const char *their_freeze, struct err *err)
{
	struct db *db = freeze->workspace->db;
	long long theirs, ours, all;

	if (db_integer(db, "merge/heldout_only_there", NULL, &theirs, err) < 0 ||
	    db_integer(db, "merge/heldout_only_here", NULL, &ours, err) < 0 ||
	    db_integer(db, "merge/heldout_there", NULL, &all, err) < 0)
		return -1;
	if (!theirs)
		return 0;
	if (ours || all < freeze_runs_started(freeze))
		return err_set(err, ERR_REFUSED,
			       "it holds a second attempt at the held-out set" ONLY_DEV);
	if (!freeze->file || !text_same(their_freeze, freeze_fingerprint(freeze)))
		return err_set(err, ERR_REFUSED,
			       "its held-out runs were not made under the freeze in %s" ONLY_DEV,
			       path_shown(freeze->path));
	return 0;
}

static int copy_runs(struct db *db, const char *path, struct merged *merged, struct err *err)
{
	char count[32];

	if (db_script(db, "harness/sql/merge_runs.sql", err) < 0 ||
	    db_integer(db, "merge/added", NULL, &merged->added, err) < 0 ||
	    db_integer(db, "merge/known", NULL, &merged->known, err) < 0 ||
	    db_integer(db, "merge/duplicates", NULL, &merged->duplicates, err) < 0)
		return -1;
	snprintf(count, sizeof(count), "%lld", merged->added);
	return merged->added ? store_note(db, "merged", path_base(path), count, err) : 0;
}

static int attach_and_copy(struct freeze *freeze, struct db *source, const char *their_freeze,
			   struct merged *merged, struct err *err)
{
	struct db *db = freeze->workspace->db;
	struct err ignored;
	int rc;

	if (db_exec(db, "merge/attach", ARGS(DB_TEXT("path", db_file(source))), err) < 0)
		return -1;
	if (check_heldout(freeze, their_freeze, err) < 0 || db_begin(db, err) < 0)
		rc = -1;
	else
		rc = db_end(db, copy_runs(db, db_path(source), merged, err), err);
	return db_exec(db, "merge/detach", NULL, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

static int update_freeze(struct freeze *freeze, struct err *err)
{
	const struct plan_spec spec = { .heldout = true, .repeats = 1 };
	struct plan plan = { 0 };
	struct runs runs = { 0 };
	int rc = -1;

	if (store_runs(freeze->workspace->db, &runs, err) == 0 &&
	    plan_make(freeze->workspace->study, &spec, &plan, err) == 0) {
		plan_fill(&plan, &runs);
		rc = freeze_save(freeze, plan.count && !plan_free_count(&plan), err);
	}
	plan_release(&plan);
	runs_release(&runs);
	return rc;
}

static struct db *open_source(const struct workspace *workspace, const char *path, struct err *err)
{
	if (!fs_is_file(path))
		err_set(err, ERR_INPUT, "there is no such file");
	else if (text_same(path, db_path(workspace->db)))
		err_set(err, ERR_INPUT, "that is the study's own database");
	else if (store_has_writer(path))
		err_set(err, ERR_REFUSED, "a sweep is still writing to it");
	else
		return store_open(path, STORE_FOREIGN, err);
	return NULL;
}

int merge_file(struct workspace *workspace, const char *path, bool dev_only, struct merged *merged,
	       struct err *err)
{
	char *real = path_real(path), *their_freeze = NULL;
	struct db *source = open_source(workspace, real, err);
	struct freeze freeze = { 0 };
	int rc = -1;

	if (source && check_name(workspace, source, err) == 0 &&
	    recover_runs(source, STORE_READ, err) == 0 &&
	    check_inputs(workspace, source, dev_only, err) == 0 &&
	    freeze_of_store(source, &their_freeze, err) == 0)
		rc = freeze_load(&freeze, workspace, err);
	if (rc == 0)
		rc = attach_and_copy(&freeze, source, their_freeze, merged, err);
	db_close(source);
	if (rc == 0 && freeze.file && merged->added)
		rc = update_freeze(&freeze, err);
	freeze_release(&freeze);
	free(their_freeze);
	free(real);
	return rc < 0 ? err_wrap(err, "cannot merge %s", path_shown(path)) : 0;
}
