#include "core/study/question_source.h"

#include <ctype.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/mem.h"
#include "core/util/rng.h"
#include "core/util/text.h"

#define ID_BYTES 64

/* The entry's fields that no question gets. */
static const char *const own_fields[] = { "from", "columns", "heldout", "within", "tags", NULL };

bool question_source_draws(const struct question_source *source, const char *id)
{
	struct rng rng = rng_seeded((uint64_t)source->study->seed, hash_text(id).hex);
	bool is_late = source->frozen.count && !map_get(&source->frozen, id);

	return !is_late && rng_unit(&rng) < source->heldout;
}

const char *question_source_id(struct arena *arena, const char *text)
{
	struct buf id = BUF_INIT;

	if (yaml_is_name(text))
		return text;
	for (const char *c = text; *c && id.len < ID_BYTES - 7; c++) {
		if (isalnum((unsigned char)*c))
			buf_addc(&id, *c);
		else if (id.len && !text_ends(id.data, "-"))
			buf_addc(&id, '-');
	}
	if (!id.len || id.len == ID_BYTES - 7)
		buf_addf(&id, "%.7s", hash_text(text).hex);
	return arena_take(arena, buf_detach(&id));
}

struct question *question_source_add(struct question_source *source, const struct yaml *place,
				     cJSON *fields, cJSON *facts)
{
	struct question *question = PUSH(source->questions->v, source->questions->n);
	struct arena *arena = &source->study->arena;
	const struct yaml *limits = yaml_get(source->entry, "limits"), *own;
	struct yaml empty = *place, *given;
	cJSON *key = mem_need(cJSON_CreateObject());
	struct buf text = BUF_INIT;

	if (question_source_draws(source, json_text(fields, "id")))
		json_add_text(fields, "split", "heldout");
	own = yaml_of_json(arena, place, fields);
	empty.type = YAML_MAP;
	empty.count = 0;
	given = yaml_overlay(arena, &empty, source->entry, own_fields);
	if (limits)
		*(struct yaml *)yaml_get(given, "limits") =
			*yaml_overlay(arena, limits, yaml_get(own, "limits"), NULL);
	question->node = yaml_overlay(arena, given, own, NULL);
	json_add_number(key, "format", 1);
	json_add(key, "facts", facts);
	yaml_write_json(key, &text);
	question->row_key = arena_take(arena, buf_detach(&text));
	cJSON_Delete(key);
	return question;
}

int question_source_fail(const struct question_source *source, struct strvec *faults,
			 const char *what, struct err *err)
{
	struct buf list = BUF_INIT;
	size_t count = faults->n;

	list_add_indented(&list, faults);
	if (count == 1)
		err_set(err, ERR_INPUT, "%s", faults->v[0]);
	else if (count)
		err_set(err, ERR_INPUT, "%s has %zu faulty %s:%s", path_shown(source->path), count,
			what, list.data);
	buf_release(&list);
	strvec_release(faults);
	return count ? -1 : 0;
}

static int read_entry(struct question_source *source, struct err *err)
{
	const struct yaml *entry = source->entry, *other;
	const char *from, *within;
	const struct field fields[] = {
		{ "from", FIELD_TEXT, &from, true },
		{ "columns", FIELD_PAIRS, &source->columns },
		{ "heldout", FIELD_NUMBER, &source->heldout, false, 0, 1 },
		{ "within", FIELD_TEXT, &within },
		{ "tags", FIELD_TEXTS, &source->tags },
		{ "files", FIELD_TEXTS, &source->files },
		{ "ask", FIELD_PAIRS, &source->ask },
		{ "limits", FIELD_MAP, &other },
		{ "target", FIELD_ANY, &other },
		{ "file", FIELD_ANY, &other },
		{ "files_at", FIELD_ANY, &other },
		{ "scaffold", FIELD_ANY, &other },
		{ "fixtures", FIELD_ANY, &other },
		{ "run", FIELD_ANY, &other },
		{ "tier", FIELD_ANY, &other },
		{ "cluster", FIELD_ANY, &other },
		{ "split", FIELD_ANY, &other },
		{ "prompt_add", FIELD_ANY, &other },
		{ "system_prompt_add", FIELD_ANY, &other },
		{ "tools", FIELD_ANY, &other },
		{ "env", FIELD_ANY, &other },
		{ 0 },
	};

	for (const char *const *own = LIST("id", "prompt", "key"); *own; own++)
		if (yaml_get(entry, *own))
			return yaml_fail(yaml_get(entry, *own), err,
					 "each row of a table has its own '%s'", *own);
	if (yaml_fields(&source->study->arena, entry, "a question with 'from'", fields, err) < 0)
		return -1;
	if (yaml_get(entry, "heldout") && yaml_get(entry, "split"))
		return yaml_fail(entry, err, "a table takes 'heldout' or 'split', not both");
	source->path = arena_take(&source->study->arena, path_join(entry->dir, from));
	if (!fs_exists(source->path))
		return yaml_fail(yaml_get(entry, "from"), err, "'from' names no file: %s",
				 path_shown(source->path));
	return 0;
}

/* harness/heldout/freeze.h describes the file. */
static void list_frozen(struct question_source *source, const cJSON *freeze)
{
	const cJSON *heldout = json_get(freeze, "heldout"), *question;

	if (json_number(heldout, "runs_started") > 0 || json_text(heldout, "pack") ||
	    json_get(heldout, "recalled"))
		cJSON_ArrayForEach (question, json_get(json_get(freeze, "frozen"), "question"))
			if (question->string)
				map_set(&source->frozen, question->string, source);
}

static void add_suite(struct study *study, const char *dir)
{
	size_t count = 0;
	const char **suites;

	while (study->suites[count])
		count++;
	suites = arena_alloc(&study->arena, count + 2, sizeof(*suites));
	memcpy(suites, study->suites, count * sizeof(*suites));
	suites[count] = dir;
	study->suites = suites;
}

/* `from` may name the suite, or the plugin or skill that has it. */
static int read_suite(struct question_source *source, struct err *err)
{
	struct arena *arena = &source->study->arena;
	const char *dir = arena_take(arena, path_real(source->path)), *inner;
	bool is_file = fs_is_file(dir);

	dir = is_file ? arena_take(arena, path_dir(dir)) : dir;
	inner = plugin_suite_dir(arena, dir);
	dir = !is_file && fs_is_dir(inner) ? inner : dir;
	for (const char *const *name = LIST("columns", "within", "ask"); *name; name++)
		if (yaml_get(source->entry, *name))
			return yaml_fail(yaml_get(source->entry, *name), err,
					 "'%s' goes with a table, not a suite", *name);
	add_suite(source->study, dir);
	source->path = dir;
	if (is_file || !suite_has_cases(dir)) {
		source->path = arena_format(arena, "%s/evals.json", dir);
		if (fs_is_file(source->path))
			return suite_evals_read(source, err);
		return yaml_fail(source->entry, err,
				 "%s holds no case.yaml, prompt.md or evals.json", path_shown(dir));
	}
	return suite_cases_read(source, err);
}

int question_source_read(struct study *study, const struct yaml *entry, struct questions *questions,
			 struct err *err)
{
	struct question_source source = { .study = study, .entry = entry, .questions = questions };
	cJSON *freeze = json_load(study->freeze_path);
	int rc = read_entry(&source, err);

	list_frozen(&source, freeze);
	if (rc == 0)
		rc = suite_is_at(source.path) ? read_suite(&source, err)
					      : question_table_read(&source, err);
	map_release(&source.frozen);
	cJSON_Delete(freeze);
	return rc;
}

bool suite_is_at(const char *path)
{
	cJSON *file = text_same(path_base(path), "evals.json") ? json_load(path) : NULL;
	const cJSON *first = cJSON_GetArrayItem(json_get(file, "evals"), 0);
	bool found = first && !json_get(first, "answer") && !json_get(first, "expected");

	cJSON_Delete(file);
	return found || fs_is_dir(path);
}
