#include "harness/sweep/stale.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "harness/setup/fingerprint.h"

void stale_release(struct stale *stale)
{
	free(stale->runs);
	buf_release(&stale->list);
}

static int read_inputs(struct db *db, const char *fingerprint, struct buf *inputs, struct err *err)
{
	struct rows rows =
		db_query(db, "workspace/shape", ARGS(DB_TEXT("fingerprint", fingerprint)));

	if (rows_next(&rows))
		buf_adds(inputs, rows_text(&rows, "shape"));
	return rows_end(&rows, err);
}

static int explain(struct workspace *workspace, const struct run *run, struct db *source,
		   const char *now, struct strvec *lines, struct err *err)
{
	struct buf before = BUF_INIT, after = BUF_INIT;
	struct strvec found = STRVEC_INIT;
	int rc = 0;

	if (read_inputs(source, run->fingerprint, &before, err) < 0 ||
	    read_inputs(workspace->db, now, &after, err) < 0)
		rc = -1;
	fingerprint_differences(before.data, after.data, &found);
	for (size_t i = 0; i < found.n; i++) {
		const char *owner = text_starts(found.v[i], "target") ? run->question : run->setup;
		char *line = xformat("%s: %s", owner, found.v[i]);

		strvec_push_new(lines, line);
		free(line);
	}
	strvec_release(&found);
	buf_release(&before);
	buf_release(&after);
	return rc;
}

/* Returns 1 if the run is stale, with the differences added to `lines`; else 0, or -1. */
static int is_stale(struct workspace *workspace, const struct run *run, struct db *source,
		    struct strvec *lines, struct err *err)
{
	const struct question *question = study_question(workspace->study, run->question);
	const struct setup *setup = study_setup(workspace->study, run->setup);
	const char *left_out, *now;

	if (!question || !setup) {
		strvec_push_new(lines,
				arena_format(&workspace->arena, "%s is no longer in the study",
					     question ? run->setup : run->question));
		return 1;
	}
	if (!run->fingerprint) {
		strvec_push_new(lines, "nothing is known of how the imported runs were made");
		return 1;
	}
	if (workspace_build(workspace, question, &left_out, err) < 0)
		return -1;
	if (left_out)
		return 0;
	now = workspace_fingerprint(workspace, question, setup, err);
	if (!now)
		return -1;
	if (text_same(now, run->fingerprint))
		return 0;
	return explain(workspace, run, source, now, lines, err) < 0 ? -1 : 1;
}

static int check_split(const struct study *study, const struct run *run, struct err *err)
{
	const struct question *question = study_question(study, run->question);

	if (!question || question->heldout == run->heldout)
		return 0;
	return err_set(err, ERR_REFUSED,
		       "%s has been run as a %s question (run %lld), so it cannot change its split",
		       run->question, run->heldout ? "held-out" : "development", run->id);
}

int stale_find(struct workspace *workspace, struct db *source, const struct runs *runs,
	       bool heldout, struct stale *stale, struct err *err)
{
	struct strvec lines = STRVEC_INIT;
	int rc = 0;

	for (const struct run *run = runs->v; rc >= 0 && run < runs->v + runs->n; run++) {
		rc = check_split(workspace->study, run, err);
		if (rc == 0 && run->counted && (heldout || !run->heldout))
			rc = is_stale(workspace, run, source, &lines, err);
		if (rc > 0)
			*PUSH(stale->runs, stale->count) = run->id;
	}
	stale->list = BUF_INIT;
	list_add_indented(&stale->list, &lines);
	strvec_release(&lines);
	return rc < 0 ? -1 : 0;
}

int stale_refuse(struct workspace *workspace, struct db *store, struct err *err)
{
	struct stale stale = { 0 };
	struct runs runs = { 0 };
	int rc = store_runs(store, &runs, err);

	if (rc == 0)
		rc = stale_find(workspace, store, &runs, false, &stale, err);
	if (rc == 0 && stale.count)
		rc = err_set(
			err, ERR_REFUSED,
			"the study has changed since %zu counted run%s:%s\nUndo that, or use "
			"`sweep --start-over`: those runs are then kept and listed, but not scored",
			stale.count, text_plural(stale.count), stale.list.data);
	stale_release(&stale);
	runs_release(&runs);
	return rc;
}

static int accept_change(struct workspace *workspace, struct db *const *stores, const char *setup,
			 const char *change, struct err *err)
{
	long long accepted = 0;

	for (; !accepted && *stores; stores++)
		if (db_integer(*stores, "workspace/is_accepted",
			       ARGS(DB_TEXT("setup", setup), DB_TEXT("change", change)), &accepted,
			       err) < 0)
			return -1;
	if (accepted)
		return 0;
	if (workspace->accept_version)
		return store_note(workspace->db, "cli_version", setup, change, err);
	return err_set(
		err, ERR_REFUSED,
		"the CLI has changed since the last run, from %s. Install the old one again, "
		"or give --accept-version, which the report then says",
		change);
}

int stale_check_cli_version(struct workspace *workspace, struct db *store, struct db *other,
			    const struct run *run, struct err *err)
{
	struct db *const stores[] = { workspace->db, store, other, NULL };
	const char *last = NULL;
	struct rows rows;

	if (!run->cli_version)
		return 0;
	rows = db_query(store, "workspace/last_version",
			ARGS(DB_TEXT("agent", run->agent), DB_TEXT("setup", run->setup)));
	if (rows_next(&rows))
		last = arena_strdup(&workspace->arena, rows_text(&rows, "cli_version"));
	if (rows_end(&rows, err) < 0)
		return -1;
	if (!last || text_same(last, run->cli_version))
		return 0;
	return accept_change(
		workspace, stores, run->setup,
		arena_format(&workspace->arena, "%s %s to %s", run->agent, last, run->cli_version),
		err);
}
