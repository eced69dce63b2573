#include "harness/heldout/freeze.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/heldout/frozen_inputs.h"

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

int freeze_hold(struct freeze *freeze, bool replace, struct err *err)
{
	bool opened =
		freeze->seen || freeze->behind || freeze_pack(freeze) || freeze->workspace->pack;
	const cJSON *frozen = json_get(freeze->file, "frozen");
	struct strvec lines = STRVEC_INIT;
	struct frozen_inputs now = { 0 };
	int rc = frozen_inputs_take(&now, freeze->workspace, frozen, err);

	if (rc == 0 && freeze->file)
		rc = frozen_inputs_compare(&now, frozen, freeze->workspace->db, &lines, err);
	if (rc == 0 && lines.n && (opened || !replace))
		rc = refuse(freeze, &lines, opened, err);
	if (rc == 0 && (lines.n || !freeze->file)) {
		struct buf text = BUF_INIT;

		json_print(&text, now.frozen);
		new_file(freeze, hash_text(text.data).hex, cJSON_Duplicate(now.frozen, true));
		log_note("Freezing the study in %s; commit that file", path_shown(freeze->path));
		buf_release(&text);
	}
	if (rc == 0)
		rc = store_inputs(freeze, &now, err);
	if (rc == 0)
		rc = freeze_save(freeze, false, err);
	frozen_inputs_release(&now);
	strvec_release(&lines);
	return rc;
}

static int first_subject(struct db *db, const char *query, char **out, struct err *err)
{
	struct rows rows = db_query(db, query, NULL);

	*out = rows_next(&rows) ? xstrdup(rows_text(&rows, "subject")) : NULL;
	return rows_end(&rows, err);
}

int freeze_of_store(struct db *db, char **out, struct err *err)
{
	return first_subject(db, "workspace/last_freeze", out, err);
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

/* An older copy of the file cannot undo what the store knows, nor the other way round. */
static int catch_up(struct freeze *freeze, struct err *err)
{
	struct rows rows = db_query(freeze->workspace->db, "workspace/count_heldout", NULL);
	char *pack = NULL;
	int rc;

	if (rows_next(&rows)) {
		raise_count(freeze, "runs_started", rows_real(&rows, "started"));
		raise_count(freeze, "runs_closed", rows_real(&rows, "closed"));
		freeze->seen = rows_real(&rows, "seen") > 0;
	}
	if (rows_end(&rows, err) < 0)
		return -1;
	rc = first_subject(freeze->workspace->db, "workspace/handed_to", &pack, err);
	if (pack)
		freeze_set_pack(freeze, pack);
	free(pack);
	return rc;
}

int freeze_load(struct freeze *freeze, struct workspace *workspace, struct err *err)
{
	char *stored = NULL;
	int rc = 0;

	freeze->workspace = workspace;
	freeze->path = xformat("%s/%s.freeze.json", workspace->study->dir, workspace->study->name);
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
	free(freeze->path);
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

void freeze_set_pack(struct freeze *freeze, const char *pack)
{
	set(json_member(freeze->file, "heldout"), "pack",
	    pack ? cJSON_CreateString(pack) : cJSON_CreateNull());
}

int freeze_save(struct freeze *freeze, bool complete, struct err *err)
{
	/* The store goes to disk first, so that after a power cut the file is never ahead of it. */
	if (db_exec(freeze->workspace->db, "db/checkpoint", NULL, err) < 0 ||
	    catch_up(freeze, err) < 0)
		return -1;
	set(json_member(freeze->file, "heldout"), "complete",
	    cJSON_CreateBool(complete || freeze_is_complete(freeze)));
	return json_save(freeze->path, freeze->file, err);
}
