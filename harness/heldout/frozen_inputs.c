#include "harness/heldout/frozen_inputs.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/task/key_source.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/setup/fingerprint.h"

struct item {
	const char *kind, *name, *fingerprint;
	struct buf content; /* empty for a key that a pack knows only by its fingerprint */
};

/* Takes over `content`. */
static void add_item(struct frozen_inputs *now, const char *kind, const char *name,
		     struct buf content, const char *fingerprint)
{
	struct hash hash = hash_bytes(content.data, content.len);
	struct item item = { kind, arena_strdup(&now->arena, name),
			     arena_strdup(&now->arena, fingerprint ? fingerprint : hash.hex),
			     content };

	json_add_text(json_member(now->frozen, kind), name, item.fingerprint);
	*PUSH(now->items, now->count) = item;
}

/* Frees `value`. */
static void add_json(struct frozen_inputs *now, const char *kind, const char *name, cJSON *value)
{
	struct buf text = BUF_INIT;

	json_print(&text, value);
	add_item(now, kind, name, text, NULL);
	cJSON_Delete(value);
}

/* Git may check a key out with other line ends than it was frozen with. */
static void restore_line_ends(struct buf *key, const char *frozen_hash)
{
	for (const char *const *end = LIST("\n", "\r\n"); frozen_hash && *end; end++) {
		struct buf other = BUF_INIT;

		for (const char *c = key->data; c < key->data + key->len; c++) {
			if (*c == '\n')
				buf_adds(&other, *end);
			else if (!text_starts(c, "\r\n"))
				buf_addc(&other, *c);
		}
		if (text_same(hash_bytes(other.data, other.len).hex, frozen_hash)) {
			buf_set_len(key, 0);
			buf_add(key, other.data, other.len);
		}
		buf_release(&other);
	}
}

static int add_key(struct workspace *workspace, const cJSON *frozen,
		   const struct question *question, struct frozen_inputs *now, struct err *err)
{
	const cJSON *keys = json_get(frozen, "key");
	struct buf bytes = BUF_INIT;
	char *path;
	int rc;

	if (workspace->pack) {
		add_item(now, "key", question->id, bytes,
			 json_text_or(keys, question->id, "unknown"));
		return 0;
	}
	rc = key_source_of(workspace->study, question, &bytes, &path, err);
	restore_line_ends(&bytes, json_text(keys, question->id));
	add_item(now, "key", question->id, bytes, NULL);
	free(path);
	return rc;
}

static int add_targets(struct workspace *workspace, const struct question *question,
		       struct frozen_inputs *now, struct err *err)
{
	for (size_t i = 0; i < workspace->study->setup_count; i++) {
		const struct setup *setup = &workspace->study->setups[i];
		const struct task *task = workspace_task(workspace, question, setup, err);
		const char *name = setup->build ? arena_format(&now->arena, "%s@%s", question->id,
							       setup->build)
						: question->id;

		if (!task)
			return -1;
		if (!map_get(&now->targets, name))
			add_item(now, "target", name, BUF_INIT, task->digest.hex);
		map_set(&now->targets, name, now);
	}
	return 0;
}

static struct buf question_text(const struct question *question)
{
	cJSON *value = cJSON_CreateObject(), *settings = question_settings(question);
	struct buf text = BUF_INIT;

	json_add_text(value, "split", split_name(question->heldout));
	json_add_text(value, "prompt", question->prompt);
	json_add_text(value, "prompt_add", question->prompt_add);
	json_add_text(value, "submit", question->submit);
	json_add_number(value, "repair_rounds", (double)question->repair_rounds);
	if (question->ask)
		json_add(value, "ask", yaml_to_json(question->ask));
	if (question->run.n)
		json_add_list(value, "run", question->run.v);
	if (settings)
		json_add(value, "settings", settings);
	json_print(&text, value);
	cJSON_Delete(value);
	return text;
}

struct hash frozen_question_hash(const struct question *question)
{
	struct buf text = question_text(question);
	struct hash hash = hash_text(text.data);

	buf_release(&text);
	return hash;
}

static int add_question(struct workspace *workspace, const cJSON *frozen,
			const struct question *question, struct frozen_inputs *now, struct err *err)
{
	const char *left_out;

	add_item(now, "question", question->id, question_text(question), NULL);
	if (question->cluster)
		add_json(now, "cluster", question->id, cJSON_CreateString(question->cluster));
	if (workspace_build(workspace, question, &left_out, err) < 0)
		return -1;
	if (left_out)
		return 0;
	if (add_targets(workspace, question, now, err) < 0)
		return -1;
	return add_key(workspace, frozen, question, now, err);
}

/* A table may grow after the set is opened. A pack lists the rows as it does any question. */
static bool is_late_row(const struct workspace *workspace, const cJSON *frozen,
			const struct question *question)
{
	return (question->table || workspace->pack) && !question->heldout &&
	       !json_get(json_get(frozen, "question"), question->id);
}

int frozen_inputs_take(struct frozen_inputs *now, struct workspace *workspace, const cJSON *frozen,
		       bool opened, struct err *err)
{
	const struct study *study = workspace->study;
	cJSON *rules = cJSON_CreateObject();

	now->frozen = cJSON_CreateObject();
	now->contents = cJSON_CreateObject();
	rules_to_json(&study->rules, rules);
	add_json(now, "prompt", "prompt",
		 study->prompt ? cJSON_CreateString(study->prompt) : cJSON_CreateNull());
	add_json(now, "rules", "rules", rules);
	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		const struct prepared_setup *prepared = workspace_described(workspace, s, err);
		cJSON *value;

		if (!prepared)
			return -1;
		value = cJSON_Duplicate(prepared->fingerprint.inputs, true);
		json_add_text(value, "prompt", s->prompt);
		json_add_text(value, "prompt_add", s->prompt_add);
		json_add_bool(value, "baseline", s == study->setups);
		add_json(now, "setup", s->name, value);
		json_add(now->contents, s->name,
			 cJSON_Duplicate(prepared->fingerprint.contents, true));
	}
	for (size_t i = 0; i < study->question_count; i++)
		if (!(opened && frozen && is_late_row(workspace, frozen, &study->questions[i])) &&
		    add_question(workspace, frozen, &study->questions[i], now, err) < 0)
			return -1;
	return 0;
}

void frozen_inputs_release(struct frozen_inputs *now)
{
	for (size_t i = 0; i < now->count; i++)
		buf_release(&now->items[i].content);
	free(now->items);
	map_release(&now->targets);
	cJSON_Delete(now->frozen);
	cJSON_Delete(now->contents);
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
		fingerprint_differences(rows_text(&rows, "content"), item->content.data, &found);
	if (!found.n)
		strvec_push(&found, "it has changed");
	for (size_t i = 0; i < found.n; i++)
		strvec_pushf(lines, "%s%s%s: %s", item->kind, *name ? " " : "", name, found.v[i]);
	strvec_release(&found);
	return rows_end(&rows, err);
}

int frozen_inputs_compare(const struct frozen_inputs *now, const cJSON *frozen, struct db *db,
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

int frozen_inputs_store(const struct frozen_inputs *now, const char *fingerprint, struct db *db,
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
