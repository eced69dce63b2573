#include "scorer/key/key.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/task/key_source.h"

const struct entry *key_entry(const struct key *key, enum role role, const char *id)
{
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->role == role && strcmp(entry->id, id) == 0)
			return entry;
	return NULL;
}

static int add_entry(struct key *key, const struct entry *entry, struct err *err)
{
	const struct entry *twin = key_entry(key, entry->role, entry->id);

	if (twin)
		return yaml_fail(entry->node, err, "the %s '%.80s' is already on line %d",
				 role_name(entry->role), entry->id, twin->node->line);
	key->entries[key->entry_count++] = *entry;
	key->counts[entry->role] += entry->weight > 0;
	key->has_kind[entry->kind] = true;
	if (entry->kind == ENTRY_FIELD)
		strvec_push_new(&key->members, entry->field.member);
	return 0;
}

/* A field that is unknown is also an overclaim to avoid, and an unknown to name. */
static int add_implied(struct key *key, enum role role, struct err *err)
{
	for (size_t i = 0; role != ROLE_FACT && i < key->entry_count; i++) {
		struct entry entry = key->entries[i];

		if (entry.role != ROLE_FACT || !entry.field.unknown || entry.weight == 0)
			continue;
		entry.role = role;
		entry.weight = 1;
		entry.accept = entry.reject = entry.secret = (struct texts){ 0 };
		entry.says = arena_format(&key->arena,
					  role == ROLE_OVERCLAIM ? "Gives a value for \"%s\"."
								 : "The value of \"%s\".",
					  entry.field.member);
		if (add_entry(key, &entry, err) < 0)
			return -1;
	}
	return 0;
}

static int read_entries(struct key *key, const struct yaml *list, enum role role, struct err *err)
{
	struct entry entry;

	for (size_t i = 0; list && i < list->count; i++)
		if (entry_read(&key->book, &list->items[i], role, &entry, err) < 0 ||
		    add_entry(key, &entry, err) < 0)
			return -1;
	return add_implied(key, role, err);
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
		const struct entry entry = { ROLE_FACT,           category->id,
					     category->id,        section,
					     ENTRY_CATEGORY,      .weight = 1,
					     .category = category };

		if (add_entry(key, &entry, err) < 0)
			return -1;
	}
	return 0;
}

static int check_whole(const struct key *key, const struct yaml *root, struct err *err)
{
	if (!key->counts[ROLE_FACT] && !key->counts[ROLE_OVERCLAIM] && !key->counts[ROLE_UNKNOWN])
		return yaml_fail(root, err, "no fact is scored, so any reply would be right");
	if (key->hidden_names.v && !key->has_kind[ENTRY_RUN])
		return yaml_fail(key->hidden_names.node, err, "'hidden' needs a fact with 'run'");
	if (key->reference.v && !key->has_kind[ENTRY_RUN] && !key->has_kind[ENTRY_FILE])
		return yaml_fail(key->reference.node, err,
				 "'reference' needs a fact with 'file' or 'run'");
	return 0;
}

static int read_key(struct key *key, const struct yaml *root, struct err *err)
{
	const struct yaml *lists[ROLE_COUNT] = { 0 }, *checks = NULL, *submission = NULL;
	const char *example;
	const struct field fields[] = {
		{ "format", FIELD_FORMAT, NULL, true },
		{ "facts", FIELD_LIST, &lists[ROLE_FACT] },
		{ "overclaims", FIELD_LIST, &lists[ROLE_OVERCLAIM] },
		{ "unknowns", FIELD_LIST, &lists[ROLE_UNKNOWN] },
		{ "checks", FIELD_LIST, &checks },
		{ "submission", FIELD_MAP, &submission },
		{ "hidden", FIELD_TEXTS, &key->hidden_names },
		{ "reference", FIELD_TEXTS, &key->reference },
		{ "example", FIELD_TEXT, &example },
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
	key->entries = arena_alloc(&key->arena, total * ROLE_COUNT, sizeof(*key->entries));
	if (submission && read_submission(key, submission, err) < 0)
		return -1;
	key->checks = arena_alloc(&key->arena, length(checks), sizeof(*key->checks));
	for (enum role role = 0; role < ROLE_COUNT; role++)
		if (read_entries(key, lists[role], role, err) < 0)
			return -1;
	for (size_t i = 0; i < length(checks); i++)
		if (read_check(key, &checks->items[i], err) < 0)
			return -1;
	key->example = yaml_get(root, "example");
	return check_whole(key, root, err);
}

struct key *key_parse(const char *name, const char *bytes, size_t len, struct err *err)
{
	struct key *key = xcalloc(1, sizeof(*key));

	key->book.arena = &key->arena;
	key->name = arena_strdup(&key->arena, name);
	key->bytes = arena_memdup(&key->arena, bytes, len);
	key->len = len;
	key->fingerprint = hash_bytes(bytes, len);
	key->members = STRVEC_INIT;
	len = key_source_split(key->bytes, len, &key->hidden);
	if (read_key(key, yaml_parse(&key->arena, key->name, bytes, len, err), err) < 0) {
		key_free(key);
		return NULL;
	}
	return key;
}

/* Such a key may be in a store, and must still be read from there. */
static struct key *parse_file(const char *path, const struct buf *bytes, struct err *err)
{
	struct key *key = key_parse(path_shown(path), bytes->data, bytes->len, err);

	if (key && key->entry_count && key->counts[ROLE_UNKNOWN] == key->entry_count) {
		err_set(err, ERR_INPUT,
			"%s has only unknowns, which change no grade, so any reply would be right",
			key->name);
		key_free(key);
		return NULL;
	}
	return key;
}

struct key *key_load(const char *path, struct err *err)
{
	struct buf bytes = BUF_INIT;
	struct key *key = NULL;

	if (key_source_read(path, &bytes, err) == 0)
		key = parse_file(path, &bytes, err);
	buf_release(&bytes);
	return key;
}

struct key *key_of(const struct study *study, const struct question *question, struct err *err)
{
	struct buf bytes = BUF_INIT;
	struct key *key = NULL;
	char *path;

	if (key_source_of(study, question, &bytes, &path, err) == 0)
		key = parse_file(path, &bytes, err);
	buf_release(&bytes);
	free(path);
	return key;
}

void key_free(struct key *key)
{
	if (!key)
		return;
	strvec_release(&key->members);
	tree_release(&key->hidden);
	rulebook_release(&key->book);
	arena_release(&key->arena);
	free(key);
}
