#include "harness/heldout/frozen_inputs.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/setup/fingerprint.h"

struct item {
	const char *kind, *name, *fingerprint;
	struct buf content; /* empty for a key that a pack knows only by its fingerprint */
};

/* Takes over `content`. */
static void add_item(struct snapshot *now, const char *kind, const char *name, struct buf content,
		     const char *fingerprint)
{
	struct hash hash = hash_bytes(content.data, content.len);
	struct item item = { kind, arena_strdup(&now->arena, name),
			     arena_strdup(&now->arena, fingerprint ? fingerprint : hash.hex),
			     content };

	json_add_text(json_member(now->frozen, kind), name, item.fingerprint);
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

static int add_key(struct lab *lab, const cJSON *frozen, const struct question *question,
		   struct snapshot *now, struct err *err)
{
	const cJSON *keys = json_get(frozen, "key");
	struct buf bytes = BUF_INIT;
	char *path;
	int rc;

	if (lab->pack) {
		add_item(now, "key", question->id, bytes,
			 json_text_or(keys, question->id, "unknown"));
		return 0;
	}
	path = build_key_path(lab->study, question);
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

static int add_question(struct lab *lab, const cJSON *frozen, const struct question *question,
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
	if (lab_build(lab, question, &left_out, err) < 0)
		return -1;
	if (left_out)
		return 0;
	return add_targets(lab, question, now, err) < 0 ? -1
							: add_key(lab, frozen, question, now, err);
}

int snapshot_take(struct snapshot *now, struct lab *lab, const cJSON *frozen, struct err *err)
{
	const struct study *study = lab->study;
	cJSON *rules = cJSON_CreateObject();

	now->frozen = cJSON_CreateObject();
	json_add_number(rules, "direction_share", study->rules.direction_share);
	json_add_number(rules, "accuracy_gap", study->rules.accuracy_gap);
	json_add_number(rules, "equivalence_margin", study->rules.equivalence_margin);
	add_json(now, "prompt", "prompt", cJSON_CreateString(study->prompt));
	add_json(now, "rules", "rules", rules);
	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		const struct kit *kit = lab_described(lab, s, err);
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
		if (add_question(lab, frozen, &study->questions[i], now, err) < 0)
			return -1;
	return 0;
}

void snapshot_release(struct snapshot *now)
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
	struct rows rows = db_query(db, "workspace/frozen_content",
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

int snapshot_compare(const struct snapshot *now, const cJSON *frozen, struct db *db,
		     struct strvec *lines, struct err *err)
{
	const cJSON *kind, *old;

	for (const struct item *item = now->items; item < now->items + now->count; item++) {
		const char *was = json_text(json_get(frozen, item->kind), item->name);

		if (!was)
			strvec_pushf(lines, "%s %s: it is new", item->kind, item->name);
		else if (!text_same(was, item->fingerprint) && explain(db, item, lines, err) < 0)
			return -1;
	}
	cJSON_ArrayForEach (kind, frozen)
		cJSON_ArrayForEach (old, kind)
			if (old->string &&
			    !json_get(json_get(now->frozen, kind->string), old->string))
				strvec_pushf(lines, "%s %s: it is gone", kind->string, old->string);
	return 0;
}

int snapshot_store(const struct snapshot *now, const char *fingerprint, struct db *db,
		   struct err *err)
{
	int rc = store_note(db, "freeze", fingerprint, "", err);
	long long id = db_last_id(db);

	for (const struct item *item = now->items; rc == 0 && item < now->items + now->count;
	     item++)
		rc = db_exec(db, "workspace/add_frozen",
			     ARGS(DB_INT("freeze", id), DB_TEXT("kind", item->kind),
				  DB_TEXT("name", item->name),
				  DB_TEXT("fingerprint", item->fingerprint),
				  DB_BLOB("content", item->content.len ? item->content.data : NULL,
					  item->content.len)),
			     err);
	return rc;
}
