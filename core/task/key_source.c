#include "core/task/key_source.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/targets/targets.h"
#include "core/util/text.h"

#define HEADING "\n# The hidden files of this key: kind, then path and contents in base64.\n"
#define MAX_SOURCE_BYTES (YAML_MAX_BYTES + MIB * 4 * KEY_MAX_HIDDEN_MIB)

static void add_base64(struct buf *out, const char *bytes, size_t len)
{
	unsigned char *room = (unsigned char *)buf_reserve(out, len / 3 * 4 + 8);

	buf_set_len(out, out->len + (size_t)EVP_EncodeBlock(room, (const unsigned char *)bytes,
							    (int)len));
}

/* Reads the word after the space at *at, and moves past it. */
static const char *take_base64(struct arena *arena, const char **at, size_t *size)
{
	const char *word = *at + (**at == ' ');
	size_t len = strcspn(word, " \r\n"), padding = len - strcspn(word, "= \r\n");
	unsigned char *bytes = arena_alloc(arena, len + 1, 1);
	int decoded = EVP_DecodeBlock(bytes, (const unsigned char *)word, (int)len);

	*size = decoded > (int)padding ? (size_t)decoded - padding : 0;
	*at = word + len;
	return (const char *)bytes;
}

size_t key_source_split(const char *bytes, size_t len, struct tree *hidden)
{
	const char *heading = text_find(bytes, len, HEADING, strlen(HEADING) - 1);

	for (const char *at = heading ? heading + 1 : ""; (at = strstr(at, "\n# "));) {
		struct tree_entry entry = { 0 };
		size_t word;

		at += strlen("\n# ");
		word = strcspn(at, " ");
		entry.kind = tree_kind_named(arena_memdup(&hidden->arena, at, word));
		at += word;
		entry.path = take_base64(&hidden->arena, &at, &word);
		entry.bytes = take_base64(&hidden->arena, &at, &entry.size);
		if (entry.kind != TREE_KINDS)
			tree_put(hidden, entry);
	}
	return heading ? (size_t)(heading - bytes) : len;
}

int key_source_add(struct tree *tree, const struct texts *names, struct err *err)
{
	for (size_t i = 0; i < names->n; i++) {
		const char *path =
			arena_take(&tree->arena, path_join(names->node->dir, names->v[i]));

		if (tree_add_source(tree, path, err) < 0)
			return yaml_blame(texts_node(names, i), err);
	}
	return 0;
}

/* What one field of a key lists. A fault in the key is for the scorer to report. */
static struct texts names_under(struct arena *arena, const struct yaml *key, const char *name)
{
	const struct yaml only = { .type = YAML_MAP, .items = yaml_get(key, name), .count = 1 };
	struct texts names = { 0 };
	const struct field fields[] = { { name, FIELD_TEXTS, &names }, { 0 } };
	struct err ignored;

	if (only.items)
		yaml_fields(arena, &only, "a key", fields, &ignored);
	return names;
}

static int add_hidden(struct buf *bytes, const struct texts *names, struct err *err)
{
	struct tree hidden = { 0 };
	struct buf contents = BUF_INIT;
	int rc = key_source_add(&hidden, names, err);

	if (rc == 0 && !hidden.n)
		rc = yaml_fail(names->node, err, "'hidden' holds no file");
	if (rc == 0 && tree_bytes(&hidden) > KEY_MAX_HIDDEN_MIB * MIB)
		rc = yaml_fail(names->node, err, "'hidden' holds more than the limit of %d MiB",
			       KEY_MAX_HIDDEN_MIB);
	buf_adds(bytes, HEADING);
	for (size_t i = 0; rc == 0 && i < hidden.n; i++) {
		buf_set_len(&contents, 0);
		rc = tree_read(hidden.v[i], &contents, err);
		buf_addf(bytes, "# %s ", tree_kind_name(hidden.v[i]->kind));
		add_base64(bytes, hidden.v[i]->path, strlen(hidden.v[i]->path));
		buf_addc(bytes, ' ');
		add_base64(bytes, contents.data, contents.len);
		buf_addc(bytes, '\n');
	}
	buf_release(&contents);
	tree_release(&hidden);
	return rc;
}

int key_source_read(const char *path, struct buf *bytes, struct err *err)
{
	struct arena arena = ARENA_INIT;
	struct texts names;
	struct err ignored;
	int rc = 0;

	if (!fs_exists(path))
		return err_set(err, ERR_MISSING, "there is no key %s", path_shown(path));
	if (fs_read(path, MAX_SOURCE_BYTES, bytes, err) < 0)
		return -1;
	/* A published key has its hidden files in it already. */
	if (text_find(bytes->data, bytes->len, HEADING, strlen(HEADING) - 1))
		return 0;
	if (bytes->len > YAML_MAX_BYTES)
		return err_set(err, ERR_INPUT, "%s is larger than the limit of %zu MiB",
			       path_shown(path), YAML_MAX_BYTES / MIB);
	names = names_under(&arena, yaml_parse(&arena, path, bytes->data, bytes->len, &ignored),
			    "hidden");
	if (names.n)
		rc = text_decode(bytes, path_shown(path), err) < 0 ? -1
								   : add_hidden(bytes, &names, err);
	arena_release(&arena);
	return rc;
}

static int report_missing(const struct study *study, const struct question *question,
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
	return -1;
}

int key_source_of(const struct study *study, const struct question *question, struct buf *bytes,
		  char **path, struct err *err)
{
	if (question->table) {
		*path = xstrdup(question->table);
		buf_adds(bytes, question->row_key);
		return 0;
	}
	*path = targets_key_path(study, question);
	return *path ? key_source_read(*path, bytes, err) : report_missing(study, question, err);
}

void key_source_paths(const char *path, struct strvec *paths)
{
	struct arena arena = ARENA_INIT;
	struct err ignored;
	const struct yaml *key = yaml_load(&arena, path, &ignored);

	for (const char *const *field = LIST("hidden", "reference", "example"); *field; field++) {
		struct texts names = names_under(&arena, key, *field);

		for (size_t i = 0; i < names.n; i++)
			strvec_take(paths, path_join(names.node->dir, names.v[i]));
	}
	arena_release(&arena);
}
