/* Turns a folder of records' keys, and their earlier versions, into key files. Their patterns are
 * searched in the whole reply, so they become `anywhere` rules and mark as they did at home. */
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "core/util/yaml.h"
#include "report/exchange/import_batch.h"

#define MAX_VERSION 999
#define DIGITS "0123456789"

/* The few things that Python's patterns spell otherwise than PCRE2's. */
static void add_from_python(struct buf *out, const char *at)
{
	while (*at) {
		size_t len = *at == '\\' && at[1] ? 2 : 1, digits = 0;

		if (text_starts(at, "\\u"))
			digits = 4;
		else if (text_starts(at, "\\U"))
			digits = 8;
		if (digits && strspn(at + 2, DIGITS "abcdefABCDEF") >= digits) {
			buf_addf(out, "\\x{%.*s}", (int)digits, at + 2);
			len += digits;
		} else if (text_starts(at, "\\Z")) {
			buf_adds(out, "\\z");
		} else if (text_starts(at, "{,") && at[2 + strspn(at + 2, DIGITS)] == '}') {
			buf_adds(out, "{0");
		} else {
			buf_add(out, at, len);
		}
		at += len;
	}
}

static int add_pattern(cJSON *list, const char *python, struct err *err)
{
	struct buf pattern = BUF_INIT;
	int rc;

	add_from_python(&pattern, python);
	rc = pattern_test(pattern.data, PATTERN_CASELESS, "", 0, err);
	json_add_text(list, NULL, pattern.data);
	buf_release(&pattern);
	return rc < 0 ? -1 : 0;
}

/* Takes a pattern, an object with `any_of`, or a list of those. */
static int add_patterns(cJSON *list, const cJSON *item, struct err *err)
{
	const cJSON *each;

	if (cJSON_IsString(item))
		return add_pattern(list, item->valuestring, err);
	if (json_get(item, "any_of"))
		return add_patterns(list, json_get(item, "any_of"), err);
	if (item && !cJSON_IsArray(item) && !cJSON_IsNull(item))
		return err_set(err, ERR_INPUT, "an entry must be a pattern or have 'any_of'");
	cJSON_ArrayForEach (each, item)
		if (add_patterns(list, each, err) < 0)
			return -1;
	return 0;
}

static int add_entry(cJSON *converted, const cJSON *entry, const char *id, struct err *err)
{
	cJSON *patterns;
	int rc;

	json_add_text(converted, "id", id);
	json_add_text(converted, "says", json_text_or(entry, "id", id));
	patterns = json_add_array(converted, "anywhere");
	rc = add_patterns(patterns, entry, err);
	if (rc == 0 && !patterns->child)
		rc = err_set(err, ERR_INPUT, "it has no pattern");
	return rc < 0 ? err_wrap(err, "%s", id) : 0;
}

static int add_entries(cJSON *key, const char *heading, const cJSON *target, const char *member,
		       struct err *err)
{
	const cJSON *entries = json_get(target, member);
	struct strvec ids = STRVEC_INIT;
	cJSON *list;
	int rc = 0;

	if (entries && !cJSON_IsArray(entries) && !cJSON_IsNull(entries))
		return err_set(err, ERR_INPUT, "'%s' must be a list", member);
	if (!entries || !entries->child)
		return 0;
	list = json_add_array(key, heading);
	for (const cJSON *entry = entries->child; rc == 0 && entry; entry = entry->next) {
		const char *id = json_text_or(entry, "id", "");

		if (yaml_is_name(id) && !list_has(ids.v, id))
			strvec_push(&ids, id);
		else
			strvec_pushf(&ids, "%s-%zu", member, ids.n + 1);
		rc = add_entry(json_add_object(list, NULL), entry, ids.v[ids.n - 1], err);
	}
	strvec_release(&ids);
	return rc;
}

/* Adds a rule that searches `where`, unless `source` has no pattern. */
static int add_rule(cJSON *rules, const char *where, const cJSON *source, struct err *err)
{
	cJSON *rule = json_add_object(rules, NULL), *patterns = json_add_array(rule, where);
	int rc = add_patterns(patterns, source, err);

	if (!patterns->child)
		cJSON_Delete(cJSON_DetachItemViaPointer(rules, rule));
	return rc;
}

/* All the patterns describe one unknown, named in the reply or in its footer. */
static int add_unknown(cJSON *key, const cJSON *target, struct err *err)
{
	cJSON *unknown = json_add_object(json_add_array(key, "unknowns"), NULL), *rules;

	json_add_text(unknown, "id", "unknown");
	rules = json_add_array(unknown, "any");
	if (add_rule(rules, "anywhere", json_get(target, "unknowns"), err) < 0 ||
	    add_rule(rules, "footer", json_get(target, "unknowns_footer"), err) < 0)
		return -1;
	if (!rules->child)
		cJSON_DeleteItemFromObjectCaseSensitive(key, "unknowns");
	return 0;
}

static int convert(cJSON *key, const cJSON *target, struct err *err)
{
	if (!cJSON_GetArraySize(json_get(target, "required")))
		return err_set(err, ERR_INPUT, "'required' lists no fact");
	json_add_number(key, "format", 1);
	if (add_entries(key, "facts", target, "required", err) < 0 ||
	    add_entries(key, "overclaims", target, "forbidden", err) < 0)
		return -1;
	return add_unknown(key, target, err);
}

static int add_key(struct batch *batch, const char *place, const cJSON *target, bool current,
		   struct err *err)
{
	cJSON *key = mem_need(cJSON_CreateObject());
	struct buf text = BUF_INIT;
	int rc = convert(key, target, err);

	yaml_write_json(key, &text);
	cJSON_Delete(key);
	*PUSH(batch->keys, batch->key_count) = (struct batch_key){
		.place = place,
		.question = arena_strdup(&batch->arena, target->string),
		.text = arena_take(&batch->arena, buf_detach(&text)),
		.current = current,
	};
	return rc < 0 ? err_wrap(err, "%s: %s", place, target->string) : 0;
}

static int read_version(struct batch *batch, const char *path, bool current, struct err *err)
{
	cJSON *json = batch_load_json(path, err);
	const cJSON *targets = json_get(json, "targets");
	struct strvec seen = STRVEC_INIT;
	int rc = json ? 0 : -1;

	if (current)
		batch->prompt = arena_strdup(&batch->arena, json_text(json, "prompt"));
	for (size_t i = 0; rc == 0 && i < batch->run_count; i++) {
		struct run *run = &batch->runs[i].run;
		const cJSON *target = json_get(targets, run->question);

		if (current)
			run->tier = arena_strdup(&batch->arena, json_text(target, "tier"));
		if (!target && current)
			rc = err_set(err, ERR_INPUT, "%s: 'targets' has no key for %s",
				     path_shown(path), run->question);
		else if (target && !list_has(seen.v, run->question))
			rc = add_key(batch, path_shown(path), target, current, err);
		strvec_push_new(&seen, run->question);
	}
	strvec_release(&seen);
	cJSON_Delete(json);
	return rc;
}

int batch_read_keys(struct batch *batch, const char *dir, struct err *err)
{
	for (int version = 0; version <= MAX_VERSION; version++) {
		const char *path =
			arena_format(&batch->arena, "%s/targets/keys.v%d.json", dir, version);

		if (fs_exists(path) && read_version(batch, path, false, err) < 0)
			return -1;
	}
	return read_version(batch, arena_format(&batch->arena, "%s/targets/keys.json", dir), true,
			    err);
}
