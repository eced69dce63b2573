#include "harness/heldout/freeze.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/store/audit.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/heldout/frozen_inputs.h"
#include "harness/setup/contents.h"
#include "harness/sweep/stale.h"

static void set(cJSON *object, const char *name, cJSON *value)
{
	cJSON_DeleteItemFromObjectCaseSensitive(object, name);
	json_add(object, name, value);
}

/* Takes over `frozen`. */
static void new_file(struct freeze *freeze, const char *fingerprint, cJSON *frozen)
{
	cJSON *heldout;

	cJSON_Delete(freeze->file);
	freeze->file = cJSON_CreateObject();
	json_add_number(freeze->file, "format", 1);
	json_add_text(freeze->file, "study", freeze->workspace->study->name);
	json_add_text(freeze->file, "fingerprint", fingerprint);
	json_add_text(freeze->file, "frozen_at", clock_utc(clock_now()).text);
	json_add(freeze->file, "frozen", frozen);
	heldout = json_add_object(freeze->file, "heldout");
	json_add_text(heldout, "pack", NULL);
	if (study_is_controls(freeze->workspace->study))
		json_add_bool(heldout, "controls", true);
}

/* Makes the store's latest freeze that of the file, unless its held-out runs are of another. */
static int store_inputs(struct freeze *freeze, const struct frozen_inputs *now, struct err *err)
{
	const char *fingerprint = freeze_fingerprint(freeze);
	struct db *db = freeze->workspace->db;
	char *stored;
	bool same, known;

	if (freeze_of_store(db, &stored, err) < 0)
		return -1;
	known = stored != NULL;
	same = text_same(stored, fingerprint);
	free(stored);
	if (same)
		return 0;
	if (freeze->seen && known)
		return err_set(err, ERR_REFUSED,
			       "the held-out runs were made under another freeze than that of %s",
			       path_shown(freeze->path));
	if (db_begin(db, err) < 0)
		return -1;
	return db_end(db, frozen_inputs_store(now, fingerprint, db, err), err);
}

static int refuse(const struct freeze *freeze, const struct strvec *lines, bool opened,
		  struct err *err)
{
	struct buf list = BUF_INIT;

	list_add_indented(&list, lines);
	err_set(err, ERR_REFUSED, "the study differs from %s:%s\n%s", path_shown(freeze->path),
		list.data,
		opened ? "The held-out set has been opened, so undo that to go on"
		       : "Undo that, or freeze anew with `freeze --replace`");
	buf_release(&list);
	return -1;
}

static int compare_contents(const struct freeze *freeze, const cJSON *now, struct strvec *lines,
			    struct err *err)
{
	const cJSON *frozen = json_get(freeze->file, "contents"), *contents;

	cJSON_ArrayForEach (contents, now)
		if (stale_compare_contents(freeze->workspace, NULL, contents->string,
					   json_get(frozen, contents->string), contents, lines,
					   err) < 0)
			return -1;
	return 0;
}

/* What the file does not record is taken to be as it is today. */
static void adopt_contents(struct freeze *freeze, const cJSON *now)
{
	cJSON *frozen = json_member(freeze->file, "contents");
	const cJSON *contents;

	cJSON_ArrayForEach (contents, now)
		contents_fill(json_member(frozen, contents->string), contents);
}

bool freeze_is_opened(const struct freeze *freeze)
{
	return freeze->seen || freeze->behind || freeze_pack(freeze) || freeze->workspace->pack ||
	       json_get(json_get(freeze->file, "heldout"), "recalled");
}

int freeze_hold(struct freeze *freeze, bool replace, struct err *err)
{
	bool opened = freeze_is_opened(freeze);
	const cJSON *frozen = json_get(freeze->file, "frozen");
	struct strvec lines = STRVEC_INIT;
	struct frozen_inputs now = { 0 };
	int rc = frozen_inputs_take(&now, freeze->workspace, frozen, opened, err);

	if (rc == 0 && freeze->file)
		rc = frozen_inputs_compare(&now, frozen, freeze->workspace->db, &lines, err);
	if (rc == 0 && freeze->file)
		rc = compare_contents(freeze, now.contents, &lines, err);
	if (rc == 0 && lines.n && (opened || !replace))
		rc = refuse(freeze, &lines, opened, err);
	if (rc == 0 && (lines.n || !freeze->file)) {
		struct buf text = BUF_INIT;

		json_print(&text, now.frozen);
		new_file(freeze, hash_text(text.data).hex, cJSON_Duplicate(now.frozen, true));
		log_note("Freezing the study in %s; commit that file", path_shown(freeze->path));
		buf_release(&text);
	}
	if (rc == 0) {
		adopt_contents(freeze, now.contents);
		rc = store_inputs(freeze, &now, err);
	}
	if (rc == 0)
		rc = freeze_save(freeze, false, err);
	frozen_inputs_release(&now);
	strvec_release(&lines);
	return rc;
}

int freeze_of_store(struct db *db, char **out, struct err *err)
{
	struct rows rows = db_query(db, "workspace/last_freeze", NULL);

	*out = rows_next(&rows) ? xstrdup(rows_text(&rows, "subject")) : NULL;
	return rows_end(&rows, err);
}

static int rebuild(struct freeze *freeze, const char *fingerprint, struct err *err)
{
	struct rows rows = db_query(freeze->workspace->db, "workspace/frozen", NULL);
	cJSON *frozen = cJSON_CreateObject();

	while (rows_next(&rows))
		json_add_text(json_member(frozen, rows_text(&rows, "kind")),
			      rows_text(&rows, "name"), rows_text(&rows, "fingerprint"));
	new_file(freeze, fingerprint, frozen);
	return rows_end(&rows, err);
}

static void raise_count(struct freeze *freeze, const char *name, double stored)
{
	cJSON *heldout = json_member(freeze->file, "heldout");
	double recorded = json_number(heldout, name);

	freeze->behind |= stored < recorded;
	set(heldout, name, cJSON_CreateNumber(fmax(stored, recorded)));
}

static void set_pack(cJSON *file, const char *pack)
{
	set(json_member(file, "heldout"), "pack",
	    pack ? cJSON_CreateString(pack) : cJSON_CreateNull());
}

/* Follows the set to each pack that took it, and back from each that was recalled. */
static int follow_packs(struct freeze *freeze, struct err *err)
{
	struct rows rows = db_query(freeze->workspace->db, "workspace/hand_overs", NULL);
	cJSON *heldout = json_member(freeze->file, "heldout");

	while (rows_next(&rows)) {
		const char *pack = rows_text(&rows, "subject");

		if (text_same(rows_text(&rows, "kind"), "recalled")) {
			set(json_member(heldout, "recalled"), pack,
			    cJSON_CreateString(rows_text(&rows, "detail")));
			if (text_same(pack, freeze_pack(freeze)))
				set_pack(freeze->file, NULL);
		} else if (!json_get(json_get(heldout, "recalled"), pack)) {
			set_pack(freeze->file, pack);
		}
	}
	return rows_end(&rows, err);
}

/* An older copy of the file cannot undo what the store knows, nor the other way round. */
static int catch_up(struct freeze *freeze, struct err *err)
{
	struct rows rows = db_query(freeze->workspace->db, "workspace/count_heldout", NULL);

	if (rows_next(&rows)) {
		raise_count(freeze, "runs_started", rows_real(&rows, "started"));
		raise_count(freeze, "runs_closed", rows_real(&rows, "closed"));
		freeze->seen = rows_real(&rows, "seen") > 0;
	}
	return rows_end(&rows, err) < 0 ? -1 : follow_packs(freeze, err);
}

int freeze_load(struct freeze *freeze, struct workspace *workspace, struct err *err)
{
	char *stored = NULL;
	int rc = 0;

	freeze->workspace = workspace;
	freeze->path = workspace->study->freeze_path;
	freeze->file = json_load(freeze->path);
	if (fs_exists(freeze->path) &&
	    (json_number(freeze->file, "format") != 1 || !freeze_fingerprint(freeze) ||
	     !cJSON_IsObject(json_get(freeze->file, "frozen")) ||
	     !(json_number(json_get(freeze->file, "heldout"), "runs_started") >= 0)))
		return err_set(err, ERR_INPUT, "%s is damaged, or of a later format; restore it",
			       path_shown(freeze->path));
	if (!freeze->file && workspace->pack)
		return err_set(err, ERR_REFUSED, "this pack lacks %s", path_shown(freeze->path));
	if (!freeze->file)
		rc = freeze_of_store(workspace->db, &stored, err);
	if (stored && rc == 0)
		rc = rebuild(freeze, stored, err);
	free(stored);
	return rc == 0 && freeze->file ? catch_up(freeze, err) : rc;
}

void freeze_release(struct freeze *freeze)
{
	cJSON_Delete(freeze->file);
}

const char *freeze_fingerprint(const struct freeze *freeze)
{
	return json_text(freeze->file, "fingerprint");
}

long long freeze_runs_started(const struct freeze *freeze)
{
	return (long long)fmin(
		fmax(json_number(json_get(freeze->file, "heldout"), "runs_started"), 0), 1e9);
}

bool freeze_is_complete(const struct freeze *freeze)
{
	return json_true(json_get(freeze->file, "heldout"), "complete");
}

const char *freeze_pack(const struct freeze *freeze)
{
	return json_text(json_get(freeze->file, "heldout"), "pack");
}

int freeze_save_for_pack(const struct freeze *freeze, const char *path, struct err *err)
{
	cJSON *copy = mem_need(cJSON_Duplicate(freeze->file, true));
	int rc;

	set_pack(copy, NULL);
	rc = json_save(path, copy, err);
	cJSON_Delete(copy);
	return rc;
}

int freeze_add_digests(struct freeze *freeze, struct err *err)
{
	cJSON *digests = json_member(json_member(freeze->file, "heldout"), "runs");
	struct db *db = freeze->workspace->db;
	struct buf listed = BUF_INIT;
	struct err ignored;
	struct rows rows;
	int rc = 0;

	json_print(&listed, digests);
	rows = db_query(db, "workspace/heldout_without_digest",
			ARGS(DB_TEXT("listed", listed.data)));
	while (rc == 0 && rows_next(&rows)) {
		struct hash digest;

		rc = run_digest(db, rows_int(&rows, "id"), &digest, err);
		json_add_text(digests, rows_text(&rows, "uid"), digest.hex);
	}
	if (rows_end(&rows, rc < 0 ? &ignored : err) < 0)
		rc = -1;
	buf_release(&listed);
	return rc;
}

int freeze_save(struct freeze *freeze, bool complete, struct err *err)
{
	/* The store goes to disk first, so that after a power cut the file is never ahead of it. */
	if (db_exec(freeze->workspace->db, "db/checkpoint", NULL, err) < 0 ||
	    catch_up(freeze, err) < 0 || freeze_add_digests(freeze, err) < 0)
		return -1;
	set(json_member(freeze->file, "heldout"), "complete",
	    cJSON_CreateBool(complete || freeze_is_complete(freeze)));
	return json_save(freeze->path, freeze->file, err);
}
