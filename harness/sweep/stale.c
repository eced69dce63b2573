#include "harness/sweep/stale.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/setup/contents.h"
#include "harness/setup/fingerprint.h"

#define ACCEPTABLE " (--accept-version allows this one)"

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

static int is_accepted(struct db *const *stores, const char *setup, const char *change,
		       long long *accepted, struct err *err)
{
	for (; !*accepted && *stores; stores++)
		if (db_integer(*stores, "workspace/is_accepted",
			       ARGS(DB_TEXT("setup", setup), DB_TEXT("change", change)), accepted,
			       err) < 0)
			return -1;
	return 0;
}

static int note_accepted(struct workspace *workspace, const char *setup, const char *change,
			 struct err *err)
{
	log_warn("accepting a change in the set-up '%s': %s", setup, change);
	return store_note(workspace->db, "cli_version", setup, change, err);
}

int stale_compare_contents(struct workspace *workspace, struct db *other, const char *setup,
			   const cJSON *before, const cJSON *now, struct strvec *lines,
			   struct err *err)
{
	struct db *const stores[] = { workspace->db, other, NULL };
	struct strvec changes = STRVEC_INIT, reversed = STRVEC_INIT;
	int rc = 0;

	contents_differences(before, now, &changes);
	contents_differences(now, before, &reversed);
	for (size_t i = 0; rc == 0 && i < changes.n; i++) {
		long long accepted = 0;

		/* What a pack accepted is, seen from home, the change the other way. */
		if (is_accepted(stores, setup, changes.v[i], &accepted, err) < 0 ||
		    (i < reversed.n &&
		     is_accepted(stores, setup, reversed.v[i], &accepted, err) < 0))
			rc = -1;
		else if (!accepted && workspace->accept_version)
			rc = note_accepted(workspace, setup, changes.v[i], err);
		else if (!accepted)
			strvec_push_new(lines, arena_format(&workspace->arena, "%s: %s" ACCEPTABLE,
							    setup, changes.v[i]));
	}
	strvec_release(&changes);
	strvec_release(&reversed);
	return rc;
}

static int read_adopted(struct db *db, const char *fingerprint, cJSON *contents, struct err *err)
{
	struct rows rows =
		db_query(db, "workspace/adopted", ARGS(DB_TEXT("fingerprint", fingerprint)));

	if (rows_next(&rows)) {
		const char *text = rows_text(&rows, "contents");
		cJSON *adopted = json_parse(text, strlen(text));

		contents_fill(contents, adopted);
		cJSON_Delete(adopted);
	}
	return rows_end(&rows, err);
}

/* A run from before contents were recorded is taken to have had those that are first seen. */
static int adopt(struct db *home, struct db *source, const char *fingerprint, const cJSON *known,
		 cJSON *contents, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc;

	if (read_adopted(source, fingerprint, contents, err) < 0 ||
	    read_adopted(home, fingerprint, contents, err) < 0)
		return -1;
	contents_fill(contents, known);
	json_print(&text, contents);
	rc = db_exec(home, "workspace/adopt",
		     ARGS(DB_TEXT("fingerprint", fingerprint), DB_TEXT("contents", text.data)),
		     err);
	buf_release(&text);
	return rc;
}

static int compare_contents(struct workspace *workspace, const struct run *run, struct db *source,
			    const char *inputs, struct strvec *lines, struct err *err)
{
	const struct setup *setup = study_setup(workspace->study, run->setup);
	cJSON *known = workspace_setup(workspace, setup)->fingerprint.known;
	cJSON *parsed = json_parse(inputs, strlen(inputs)), *contents = cJSON_CreateObject();
	int rc = 0;

	contents_fill(contents, json_get(parsed, "contents"));
	if (!contents->child)
		rc = adopt(workspace->db, source, run->fingerprint, known, contents, err);
	if (rc == 0)
		rc = stale_compare_contents(workspace, source, run->setup, contents, known, lines,
					    err);
	contents_fill(known, contents);
	cJSON_Delete(contents);
	cJSON_Delete(parsed);
	return rc;
}

/* Adds a line for each way in which a run's inputs differ from those with the fingerprint `now`. */
static int compare_inputs(struct workspace *workspace, const struct run *run, struct db *source,
			  const char *now, struct strvec *lines, struct err *err)
{
	struct buf before = BUF_INIT, after = BUF_INIT;
	struct strvec found = STRVEC_INIT;
	int rc = 0;

	if (read_inputs(source, run->fingerprint, &before, err) < 0 ||
	    read_inputs(workspace->db, now, &after, err) < 0)
		rc = -1;
	fingerprint_differences(before.data, after.data, &found);
	for (size_t i = 0; i < found.n; i++)
		strvec_pushf(lines, "%s: %s",
			     text_starts(found.v[i], "target") || text_starts(found.v[i], "ask")
				     ? run->question
				     : run->setup,
			     found.v[i]);
	if (rc == 0 && !found.n)
		rc = compare_contents(workspace, run, source, before.data, lines, err);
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
	struct strvec found = STRVEC_INIT;
	const char *left_out, *now;
	int rc;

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
	rc = text_same(now, run->fingerprint)
		     ? 0
		     : compare_inputs(workspace, run, source, now, &found, err);
	for (size_t i = 0; i < found.n; i++)
		strvec_push_new(lines, found.v[i]);
	if (rc == 0 && found.n)
		rc = 1;
	strvec_release(&found);
	return rc;
}

static int check_split(const struct study *study, const struct run *run, struct err *err)
{
	const struct question *question = study_question(study, run->question);

	if (!question || question->heldout == run->heldout)
		return 0;
	return err_set(err, ERR_REFUSED,
		       "%s has been run as a %s question (run %lld), so it cannot change its "
		       "split. Change that back, or for a shard give `merge --dev-only`",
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

	if (is_accepted(stores, setup, change, &accepted, err) < 0)
		return -1;
	if (accepted)
		return 0;
	if (workspace->accept_version)
		return note_accepted(workspace, setup, change, err);
	return err_set(err, ERR_REFUSED,
		       "a version has changed since the last run, from %s. Use the old one again, "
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

int stale_check_server_version(struct workspace *workspace, struct db *store, const char *setup,
			       const char *server, const char *version, struct err *err)
{
	struct db *const stores[] = { workspace->db, store, NULL };
	struct rows rows = db_query(store, "workspace/last_server_version",
				    ARGS(DB_TEXT("setup", setup), DB_TEXT("server", server)));
	const char *change = NULL;

	if (rows_next(&rows) && !text_same(rows_text(&rows, "version"), version))
		change = arena_format(&workspace->arena, "the server %s to %s",
				      rows_text(&rows, "version"), version);
	if (rows_end(&rows, err) < 0)
		return -1;
	return change ? accept_change(workspace, stores, setup, change, err) : 0;
}
