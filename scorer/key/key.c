#include "scorer/key/key.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/targets/targets.h"

const struct entry *key_entry(const struct key *key, enum role role, const char *id)
{
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->role == role && strcmp(entry->id, id) == 0)
			return entry;
	return NULL;
}

static void add_entry(struct key *key, const struct entry *entry)
{
	key->entries[key->entry_count++] = *entry;
	key->counts[entry->role]++;
	key->has_kind[entry->kind] = true;
}

static int read_entry(struct key *key, const struct yaml *node, enum role role, struct err *err)
{
	struct entry entry = { .role = role, .node = node, .kind = ENTRY_PROSE };
	const struct field fields[] = {
		{ "id", FIELD_TEXT, &entry.id, true },
		{ "says", FIELD_TEXT, &entry.says },
		{ "accept", FIELD_TEXTS, &entry.accept },
		{ "reject", FIELD_TEXTS, &entry.reject },
		{ role == ROLE_UNKNOWN ? "secret" : NULL, FIELD_TEXTS, &entry.secret },
		{ 0 },
	};
	const struct entry *twin;

	if (rule_read(&key->book, node, role, fields, &entry.rule, err) < 0)
		return -1;
	twin = key_entry(key, role, entry.id);
	if (twin)
		return yaml_fail(node, err, "the %s '%.80s' is already on line %d", role_name(role),
				 entry.id, twin->node->line);
	if (!entry.says)
		entry.says = entry.accept.n ? entry.accept.v[0] : entry.id;
	add_entry(key, &entry);
	return 0;
}

static int read_check(struct key *key, const struct yaml *node, struct err *err)
{
	struct check check = { .given.node = node, .exit = -1 };
	const struct field fields[] = {
		{ "args", FIELD_TEXTS, &check.given.args },
		{ "stdin", FIELD_TEXT, &check.given.input },
		{ "env", FIELD_PAIRS, &check.given.env },
		{ "stdout", FIELD_TEXT, &check.out },
		{ "stderr", FIELD_TEXT, &check.error_out },
		{ "exit", FIELD_INTEGER, &check.exit, .max = 255 },
		{ 0 },
	};

	if (yaml_fields(&key->arena, node, "a check", fields, err) < 0)
		return -1;
	if (!check.out && !check.error_out && check.exit < 0)
		return yaml_fail(node, err,
				 "a check must expect something: 'stdout', 'stderr' or 'exit'");
	if ((check.out && pattern_test(check.out, 0, "", 0, err) < 0) ||
	    (check.error_out && pattern_test(check.error_out, 0, "", 0, err) < 0))
		return yaml_blame(node, err);
	key->checks[key->check_count++] = check;
	return 0;
}

static size_t length(const struct yaml *list)
{
	return list ? list->count : 0;
}

/* Each category of a submission is a fact. */
static int read_submission(struct key *key, const struct yaml *section, struct err *err)
{
	const struct submission *submission = submission_read(&key->arena, section, err);

	if (!submission)
		return -1;
	key->submission = submission;
	key->entries = arena_alloc(&key->arena, submission->category_count, sizeof(*key->entries));
	for (size_t i = 0; i < submission->category_count; i++) {
		const struct submission_category *category = &submission->categories[i];

		add_entry(key, &(struct entry){ .role = ROLE_FACT,
						.id = category->id,
						.says = category->id,
						.node = section,
						.kind = ENTRY_CATEGORY,
						.category = category });
	}
	return 0;
}

static int read_key(struct key *key, const struct yaml *root, struct err *err)
{
	const struct yaml *lists[ROLE_COUNT] = { 0 }, *checks = NULL, *submission = NULL;
	const struct field fields[] = {
		{ "format", FIELD_FORMAT, NULL, true },
		{ "facts", FIELD_LIST, &lists[ROLE_FACT] },
		{ "overclaims", FIELD_LIST, &lists[ROLE_OVERCLAIM] },
		{ "unknowns", FIELD_LIST, &lists[ROLE_UNKNOWN] },
		{ "checks", FIELD_LIST, &checks },
		{ "submission", FIELD_MAP, &submission },
		{ 0 },
	};
	size_t total;

	if (!root || yaml_fields(&key->arena, root, "a key", fields, err) < 0)
		return -1;
	total = length(lists[ROLE_FACT]) + length(lists[ROLE_OVERCLAIM]) +
		length(lists[ROLE_UNKNOWN]);
	if (submission && total)
		return yaml_fail(
			submission, err,
			"a key with 'submission' marks a file, and takes no facts, overclaims "
			"or unknowns");
	if (!submission && !lists[ROLE_FACT])
		return yaml_fail(root, err, "a key lacks 'facts'");
	if (!submission && !total)
		return yaml_fail(lists[ROLE_FACT], err,
				 "'facts' is empty, so any reply would be right");
	key->entries = arena_alloc(&key->arena, total, sizeof(*key->entries));
	if (submission && read_submission(key, submission, err) < 0)
		return -1;
	key->checks = arena_alloc(&key->arena, length(checks), sizeof(*key->checks));
	for (enum role role = 0; role < ROLE_COUNT; role++)
		for (size_t i = 0; i < length(lists[role]); i++)
			if (read_entry(key, &lists[role]->items[i], role, err) < 0)
				return -1;
	for (size_t i = 0; i < length(checks); i++)
		if (read_check(key, &checks->items[i], err) < 0)
			return -1;
	return 0;
}

struct key *key_parse(const char *name, const char *bytes, size_t len, struct err *err)
{
	struct key *key = xcalloc(1, sizeof(*key));

	key->book.arena = &key->arena;
	key->name = arena_strdup(&key->arena, name);
	key->bytes = arena_memdup(&key->arena, bytes, len);
	key->len = len;
	key->fingerprint = hash_bytes(bytes, len);
	if (read_key(key, yaml_parse(&key->arena, key->name, bytes, len, err), err) < 0) {
		key_free(key);
		return NULL;
	}
	return key;
}

struct key *key_load(const char *path, struct err *err)
{
	struct buf bytes = BUF_INIT;
	struct key *key = NULL;

	if (!fs_exists(path))
		err_set(err, ERR_MISSING, "there is no key %s", path_shown(path));
	else if (fs_read(path, YAML_MAX_BYTES, &bytes, err) == 0)
		key = key_parse(path_shown(path), bytes.data, bytes.len, err);
	buf_release(&bytes);
	return key;
}

static void report_missing(const struct study *study, const struct question *question,
			   struct err *err)
{
	char *name = xformat("keys/%s.yml", question->id), *misnamed = study_find(study, name);

	if (misnamed)
		err_set(err, ERR_MISSING, "question '%s' has no key: rename %s to %s.yaml",
			question->id, path_shown(misnamed), question->id);
	else
		err_set(err, ERR_MISSING, "question '%s' has no key: write keys/%s.yaml%s",
			question->id, question->id,
			question->target ? ", or run `reastudy build` if its target makes one"
					 : "");
	free(misnamed);
	free(name);
}

struct key *key_of(const struct study *study, const struct question *question, struct err *err)
{
	char *path = targets_key_path(study, question);
	struct key *key = path ? key_load(path, err) : NULL;

	if (!path)
		report_missing(study, question, err);
	free(path);
	return key;
}

void key_free(struct key *key)
{
	if (!key)
		return;
	rulebook_release(&key->book);
	arena_release(&key->arena);
	free(key);
}

int key_serves(const struct key *key, const struct question *question, struct err *err)
{
	if (key->has_kind[ENTRY_CATEGORY] && !question->submit)
		return yaml_fail(question->node, err,
				 "%s marks a file, so question '%s' must name one with 'submit'",
				 key->name, question->id);
	if (question->repair_rounds && !key->has_kind[ENTRY_CATEGORY])
		return yaml_fail(question->node, err,
				 "question '%s' has repair rounds, so %s needs a 'submission' to "
				 "check its file by",
				 question->id, key->name);
	return 0;
}
