#include "harness/heldout/heldout.h"

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/heldout/freeze.h"
#include "harness/heldout/trial.h"
#include "harness/heldout/unseen.h"

/* A set that has come home whole is no longer the pack's: check_open says that it is spent. */
static int check_set_is_here(const struct freeze *freeze, const struct sweep *sweep,
			     const struct runs *redo, struct err *err)
{
	const struct workspace *workspace = freeze->workspace;

	if (workspace->pack && !json_true(workspace->pack, "heldout"))
		return err_set(err, ERR_REFUSED, "this pack was made without the held-out set");
	if (freeze_pack(freeze) && (plan_free_count(&sweep->plan) || redo->n))
		return err_set(
			err, ERR_REFUSED,
			"the held-out set was handed to the pack %s; run it there, and bring "
			"the runs home with `merge`. If it is lost, give `pack --recall --reason "
			"TEXT`",
			freeze_pack(freeze));
	if (freeze->behind)
		return err_set(
			err, ERR_REFUSED,
			"%s records held-out runs that the database lacks. The set cannot be "
			"run again; restore the latest %s",
			path_shown(freeze->path), path_shown(db_path(workspace->db)));
	return 0;
}

/* Frees the cell of the run to redo, in the plan only. */
static int free_cell(struct plan *plan, const struct run *redo, struct err *err)
{
	for (struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		if (cell->run == redo->id || cell->answer == redo->id) {
			cell->run = cell->answer = 0;
			return 0;
		}
	}
	return err_set(err, ERR_INPUT, "run %lld takes no held-out cell, so it needs no --redo",
		       redo->id);
}

static int check_open(struct sweep *sweep, const struct runs *redo, struct err *err)
{
	for (size_t i = 0; i < redo->n; i++)
		if (free_cell(&sweep->plan, &redo->v[i], err) < 0)
			return -1;
	if (!sweep->plan.count)
		return err_set(err, ERR_INPUT,
			       "the study has no held-out question that can be run");
	if (!plan_free_count(&sweep->plan))
		return err_set(
			err, ERR_REFUSED,
			"the held-out set has been run, and runs only once; `results` shows it. "
			"For a second round, write a study that extends this one, with a new "
			"name and new held-out questions");
	return 0;
}

static int check_complete(const struct plan *plan, struct err *err)
{
	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++)
		if (cell->answer)
			return err_set(
				err, ERR_REFUSED,
				"run %lld is not counted, but it gave an answer. Its cell is run "
				"again only with --redo %lld --reason TEXT, which the report shows",
				cell->answer, cell->answer);
	return 0;
}

static int record(void *freeze, struct err *err)
{
	return freeze_save(freeze, false, err);
}

/* An existing freeze is checked early, for a plain message. A new one is made last, so that
 * whatever the checks find can still be mended. */
static int check_all(struct sweep *sweep, struct freeze *freeze,
		     const struct heldout_options *options, struct err *err)
{
	if (freeze_load(freeze, sweep->workspace, err) < 0 || sweep_plan(sweep, err) < 0 ||
	    check_set_is_here(freeze, sweep, &options->redo, err) < 0 ||
	    check_open(sweep, &options->redo, err) < 0 || unseen_check(freeze, err) < 0)
		return -1;
	if (freeze->file && freeze_hold(freeze, false, err) < 0)
		return -1;
	if (sweep_prepare(sweep, err) < 0 || (!options->skip_trial && trial_run(sweep, err) < 0))
		return -1;
	return freeze->file ? 0 : freeze_hold(freeze, false, err);
}

static int set_redone_aside(struct db *db, const struct heldout_options *options, struct err *err)
{
	int rc = db_begin(db, err);

	if (rc < 0)
		return -1;
	for (size_t i = 0; rc == 0 && i < options->redo.n; i++)
		rc = store_set_aside(db, options->redo.v[i].id, "redo", options->reason, err);
	return db_end(db, rc, err);
}

static int run(struct sweep *sweep, struct freeze *freeze, const struct heldout_options *options,
	       struct err *err)
{
	if (check_all(sweep, freeze, options, err) < 0 ||
	    set_redone_aside(sweep->workspace->db, options, err) < 0)
		return -1;
	workspace_unlock(sweep->workspace);
	sweep->runner.on_change = record;
	sweep->runner.context = freeze;
	if (sweep_run(sweep, err) < 0 || check_complete(&sweep->plan, err) < 0)
		return -1;
	if (freeze_save(freeze, true, err) < 0)
		return -1;
	log_note("Commit %s now: it records that the held-out set has been run",
		 path_shown(freeze->path));
	return 0;
}

int heldout_run(struct sweep *sweep, const struct heldout_options *options, struct err *err)
{
	struct freeze freeze = { 0 };
	int rc;

	sweep->spec = (struct plan_spec){ .heldout = true, .repeats = 1 };
	rc = run(sweep, &freeze, options, err);
	freeze_release(&freeze);
	return rc;
}
