#include "harness/freeze.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/fs.h"
#include "core/json.h"
#include "core/log.h"
#include "core/text.h"
#include "harness/shape.h"

struct item {
	const char *kind, *name, *fingerprint;
	struct buf content; /* empty for a key that a pack knows only by its fingerprint */
};

/* The study as it is now. */
struct snapshot {
	struct item *items;
	size_t count;
	cJSON *frozen; /* as in the file */
	struct arena arena;
};

static void set(cJSON *object, const char *name, cJSON *value)
{
	cJSON_DeleteItemFromObjectCaseSensitive(object, name);
	json_add(object, name, value);
}

static cJSON *member(cJSON *object, const char *name)
{
	cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);

	return found ? found : json_add_object(object, name);
}

/* Takes over `content`. */
static void add_item(struct snapshot *now, const char *kind, const char *name, struct buf content,
		     const char *fingerprint)
{
	struct hash hash = hash_bytes(content.data, content.len);
	struct item item = { kind, arena_strdup(&now->arena, name),
			     arena_strdup(&now->arena, fingerprint ? fingerprint : hash.hex),
			     content };

	json_add_text(member(now->frozen, kind), name, item.fingerprint);
	*PUSH(now->items, now->count) = item;
}

/* Frees `value`. */
static void add_json(struct snapshot *now, const char *kind, const char *name, cJSON *value)
{
	struct buf text = BUF_INIT;

	json_print(&text, value);
	add_item(now, kind, name, text, NULL);
	cJSON_Delete(value);
}

static int add_key(const struct freeze *freeze, const struct question *question,
		   struct snapshot *now, struct err *err)
{
	const cJSON *keys = json_get(json_get(freeze->file, "frozen"), "key");
	struct buf bytes = BUF_INIT;
	char *path;
	int rc;

	if (freeze->lab->pack) {
		add_item(now, "key", question->id, bytes,
			 json_text_or(keys, question->id, "unknown"));
		return 0;
	}
	path = build_key_path(freeze->lab->study, question);
	rc = path && fs_exists(path)
		     ? fs_read(path, DOC_MAX_BYTES, &bytes, err)
		     : err_set(err, ERR_MISSING, "the question %s has no key to freeze",
			       question->id);
	add_item(now, "key", question->id, bytes, NULL);
	free(path);
	return rc;
}

static int add_targets(struct lab *lab, const struct question *question, struct snapshot *now,
		       struct err *err)
{
	for (size_t i = 0; i < lab->study->setup_count; i++) {
		const struct setup *setup = &lab->study->setups[i];
		const struct binary *binary = lab_binary(lab, question, setup, err);
		const char *name = setup->build ? arena_format(&now->arena, "%s@%s", question->id,
							       setup->build)
						: question->id;

		if (!binary)
			return -1;
		if (!json_get(json_get(now->frozen, "target"), name))
			add_item(now, "target", name, BUF_INIT, binary->sha256.hex);
	}
	return 0;
}

static int add_question(const struct freeze *freeze, const struct question *question,
			struct snapshot *now, struct err *err)
{
	cJSON *value = cJSON_CreateObject();
	const char *left_out;

	json_add_text(value, "split", split_name(question->heldout));
	json_add_text(value, "prompt", question->prompt);
	json_add_text(value, "prompt_add", question->prompt_add);
	json_add_text(value, "submit", question->submit);
	json_add_number(value, "repair_rounds", (double)question->repair_rounds);
	add_json(now, "question", question->id, value);
	if (lab_build(freeze->lab, question, &left_out, err) < 0)
		return -1;
	if (left_out)
		return 0;
	return add_targets(freeze->lab, question, now, err) < 0
		       ? -1
		       : add_key(freeze, question, now, err);
}

static int take_snapshot(const struct freeze *freeze, struct snapshot *now, struct err *err)
{
	const struct study *study = freeze->lab->study;
	cJSON *rules = cJSON_CreateObject();

	now->frozen = cJSON_CreateObject();
	json_add_number(rules, "direction_share", study->rules.direction_share);
	json_add_number(rules, "accuracy_gap", study->rules.accuracy_gap);
	json_add_number(rules, "equivalence_margin", study->rules.equivalence_margin);
	add_json(now, "prompt", "prompt", cJSON_CreateString(study->prompt));
	add_json(now, "rules", "rules", rules);
	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		const struct kit *kit = lab_described(freeze->lab, s, err);
		cJSON *value;

		if (!kit)
			return -1;
		value = cJSON_Duplicate(kit->shape, true);
		json_add_text(value, "prompt", s->prompt);
		json_add_text(value, "prompt_add", s->prompt_add);
		json_add_bool(value, "baseline", s == study->setups);
		add_json(now, "setup", s->name, value);
	}
	for (size_t i = 0; i < study->question_count; i++)
		if (add_question(freeze, &study->questions[i], now, err) < 0)
			return -1;
	return 0;
}

static void snapshot_release(struct snapshot *now)
{
	for (size_t i = 0; i < now->count; i++)
		buf_release(&now->items[i].content);
	free(now->items);
	cJSON_Delete(now->frozen);
	arena_release(&now->arena);
}

/* The store has the old content, unless it is a key or a target, or the store is a new one. */
static int explain(struct db *db, const struct item *item, struct strvec *lines, struct err *err)
{
	struct rows rows = db_query(db, "lab/frozen_content",
				    ARGS(DB_TEXT("kind", item->kind), DB_TEXT("name", item->name)));
	const char *name = text_same(item->kind, item->name) ? "" : item->name;
	struct strvec found = STRVEC_INIT;

	if (rows_next(&rows) && rows_text(&rows, "content") && !text_same(item->kind, "key"))
		shape_differences(rows_text(&rows, "content"), item->content.data, &found);
	if (!found.n)
		strvec_push(&found, "it has changed");
	for (size_t i = 0; i < found.n; i++)
		strvec_pushf(lines, "%s%s%s: %s", item->kind, *name ? " " : "", name, found.v[i]);
	strvec_release(&found);
	return rows_end(&rows, err);
}

static int compare(const struct freeze *freeze, const struct snapshot *now, struct strvec *lines,
		   struct err *err)
{
	const cJSON *frozen = json_get(freeze->file, "frozen"), *kind, *old;

	for (const struct item *item = now->items; item < now->items + now->count; item++) {
		const char *was = json_text(json_get(frozen, item->kind), item->name);

		if (!was)
			strvec_pushf(lines, "%s %s: it is new", item->kind, item->name);
		else if (!text_same(was, item->fingerprint) &&
			 explain(freeze->lab->db, item, lines, err) < 0)
			return -1;
	}
	cJSON_ArrayForEach (kind, frozen)
		cJSON_ArrayForEach (old, kind)
			if (old->string &&
			    !json_get(json_get(now->frozen, kind->string), old->string))
				strvec_pushf(lines, "%s %s: it is gone", kind->string, old->string);
	return 0;
}

/* Takes over `frozen`. */
static void new_file(struct freeze *freeze, const char *fingerprint, cJSON *frozen)
{
	cJSON *heldout;

	cJSON_Delete(freeze->file);
	freeze->file = cJSON_CreateObject();
	json_add_number(freeze->file, "format", 1);
	json_add_text(freeze->file, "study", freeze->lab->study->name);
	json_add_text(freeze->file, "fingerprint", fingerprint);
	json_add_text(freeze->file, "frozen_at", clock_utc(clock_now()).text);
	json_add(freeze->file, "frozen", frozen);
	heldout = json_add_object(freeze->file, "heldout");
	json_add_text(heldout, "pack", NULL);
}

static int store_items(struct db *db, const char *fingerprint, const struct snapshot *now,
		       struct err *err)
{
	int rc = store_note(db, "freeze", fingerprint, "", err);
	long long id = db_last_id(db);

	for (const struct item *item = now->items; rc == 0 && item < now->items + now->count;
	     item++)
		rc = db_exec(db, "lab/add_frozen",
			     ARGS(DB_INT("freeze", id), DB_TEXT("kind", item->kind),
				  DB_TEXT("name", item->name),
				  DB_TEXT("fingerprint", item->fingerprint),
				  DB_BLOB("content", item->content.len ? item->content.data : NULL,
					  item->content.len)),
			     err);
	return rc;
}

/* The store follows the file, unless it already has held-out runs under another freeze. */
static int store_snapshot(struct freeze *freeze, const struct snapshot *now, struct err *err)
{
	const char *fingerprint = freeze_fingerprint(freeze);
	struct db *db = freeze->lab->db;
	long long runs;
	char *stored;
	bool same, known;

	if (db_integer(db, "lab/count_heldout", NULL, &runs, err) < 0 ||
	    freeze_of_store(db, &stored, err) < 0)
		return -1;
	known = stored != NULL;
	same = text_same(stored, fingerprint);
	free(stored);
	if (same)
		return 0;
	if (runs && known)
		return err_set(err, ERR_REFUSED,
			       "the held-out runs were made under another freeze than that of %s",
			       path_shown(freeze->path));
	return db_begin(db, err) < 0 ? -1 : db_end(db, store_items(db, fingerprint, now, err), err);
}

static int refuse(const struct freeze *freeze, const struct strvec *lines, bool opened,
		  struct err *err)
{
	struct buf list = BUF_INIT;

	lab_list(&list, lines);
	err_set(err, ERR_REFUSED, "the study differs from %s:%s\n%s", path_shown(freeze->path),
		list.data,
		opened ? "The held-out set has been opened, so undo that to go on"
		       : "Undo that, or freeze anew with `freeze --replace`");
	buf_release(&list);
	return -1;
}

int freeze_hold(struct freeze *freeze, bool replace, struct err *err)
{
	bool opened = freeze_runs_started(freeze) || freeze_pack(freeze) || freeze->lab->pack;
	struct strvec lines = STRVEC_INIT;
	struct snapshot now = { 0 };
	int rc = take_snapshot(freeze, &now, err);

	if (rc == 0 && freeze->file)
		rc = compare(freeze, &now, &lines, err);
	if (rc == 0 && lines.n && (opened || !replace))
		rc = refuse(freeze, &lines, opened, err);
	if (rc == 0 && (lines.n || !freeze->file)) {
		struct buf text = BUF_INIT;

		json_print(&text, now.frozen);
		new_file(freeze, hash_text(text.data).hex, cJSON_Duplicate(now.frozen, true));
		log_note("Freezing the study in %s; commit that file", path_shown(freeze->path));
		buf_release(&text);
	}
	if (rc == 0 &&
	    (store_snapshot(freeze, &now, err) < 0 || freeze_save(freeze, false, err) < 0))
		rc = -1;
	snapshot_release(&now);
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
	return first_subject(db, "lab/last_freeze", out, err);
}

static int rebuild(struct freeze *freeze, const char *fingerprint, struct err *err)
{
	struct rows rows = db_query(freeze->lab->db, "lab/frozen", NULL);
	cJSON *frozen = cJSON_CreateObject();

	while (rows_next(&rows))
		json_add_text(member(frozen, rows_text(&rows, "kind")), rows_text(&rows, "name"),
			      rows_text(&rows, "fingerprint"));
	new_file(freeze, fingerprint, frozen);
	return rows_end(&rows, err);
}

/* An older copy of the file cannot undo what the store knows. */
static int catch_up(struct freeze *freeze, struct err *err)
{
	long long runs, known = freeze_runs_started(freeze);
	char *pack;

	if (db_integer(freeze->lab->db, "lab/count_heldout", NULL, &runs, err) < 0 ||
	    first_subject(freeze->lab->db, "lab/handed_to", &pack, err) < 0)
		return -1;
	set(member(freeze->file, "heldout"), "runs_started",
	    cJSON_CreateNumber((double)(runs > known ? runs : known)));
	if (pack)
		freeze_set_pack(freeze, pack);
	free(pack);
	return 0;
}

int freeze_load(struct freeze *freeze, struct lab *lab, struct err *err)
{
	char *stored = NULL;
	int rc = 0;

	freeze->lab = lab;
	freeze->path = xformat("%s/%s.freeze.json", lab->study->dir, lab->study->name);
	freeze->file = json_load(freeze->path);
	if (fs_exists(freeze->path) &&
	    (json_number(freeze->file, "format") != 1 || !freeze_fingerprint(freeze) ||
	     !cJSON_IsObject(json_get(freeze->file, "frozen")) ||
	     !(json_number(json_get(freeze->file, "heldout"), "runs_started") >= 0)))
		return err_set(err, ERR_INPUT, "%s is damaged, or of a later format; restore it",
			       path_shown(freeze->path));
	if (!freeze->file && lab->pack)
		return err_set(err, ERR_REFUSED, "this pack lacks %s", path_shown(freeze->path));
	if (!freeze->file && (rc = freeze_of_store(lab->db, &stored, err)) == 0 && stored)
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
	set(member(freeze->file, "heldout"), "pack",
	    pack ? cJSON_CreateString(pack) : cJSON_CreateNull());
}

int freeze_save(struct freeze *freeze, bool complete, struct err *err)
{
	/* The store goes to disk first, so that after a power cut the file is never ahead of it. */
	if (db_exec(freeze->lab->db, "db/checkpoint", NULL, err) < 0 || catch_up(freeze, err) < 0)
		return -1;
	set(member(freeze->file, "heldout"), "complete",
	    cJSON_CreateBool(complete || freeze_is_complete(freeze)));
	return json_save(freeze->path, freeze->file, err);
}
