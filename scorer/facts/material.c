/* Shows a reader the calls and files that a fact `by: judge` is about. */
#include <string.h>

#include "core/store/db.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/key/key.h"

/* With the reply and the key, these must fit in the judge's prompt. */
#define CALL_BYTES 300
#define CALLS_BYTES 15000
#define FILE_BYTES 30000
#define FILES_BYTES 60000

static void add_cut(struct buf *out, const char *text, size_t len, size_t max)
{
	size_t kept = text_cut(text, len, max);

	text_clean(out, text, kept);
	if (kept < len)
		buf_addf(out, " [%zu more bytes]", len - kept);
}

static int add_calls(struct db *db, long long run, struct buf *out, struct err *err)
{
	struct rows rows = db_query(db, "marks/calls", ARGS(DB_INT("run", run)));
	struct buf calls = BUF_INIT;

	while (rows_next(&rows)) {
		const char *arguments = rows_text(&rows, "arguments");

		buf_addf(&calls, "\n%s%s ", rows_text(&rows, "tool"),
			 rows_int(&rows, "is_error") ? " (failed)" : "");
		add_cut(&calls, arguments ? arguments : "", arguments ? strlen(arguments) : 0,
			CALL_BYTES);
	}
	buf_addf(out, "\n\n[After the reply: the tool calls of the run]%s",
		 calls.len ? "" : "\nNone.");
	add_cut(out, calls.data, calls.len, CALLS_BYTES);
	buf_release(&calls);
	return rows_end(&rows, err);
}

static void add_file(struct buf *out, const char *path, const struct tree_entry *file)
{
	buf_addf(out, "\n\n[After the reply: the file %s, as the run left it]\n", path);
	if (!file)
		buf_adds(out, "The run wrote no such file.");
	else if (!file->bytes || memchr(file->bytes, 0, file->size))
		buf_addf(out, "It has %zu bytes, which cannot be shown as text.", file->size);
	else
		add_cut(out, file->bytes, file->size, FILE_BYTES);
}

static void add_changes(struct buf *out, const struct tree *changes, bool with_contents)
{
	struct buf text = BUF_INIT;

	buf_adds(&text, "\n\n[After the reply: the files that the run wrote]");
	for (size_t i = 0; i < changes->n; i++)
		if (tree_is_file(changes->v[i]) && !text_starts(changes->v[i]->path, ".git/"))
			buf_addf(&text, "\n%s", changes->v[i]->path);
	for (size_t i = 0; with_contents && i < changes->n && text.len < FILES_BYTES; i++)
		if (tree_is_file(changes->v[i]) && *changes->v[i]->path != '.')
			add_file(&text, changes->v[i]->path, changes->v[i]);
	add_cut(out, text.data, text.len, FILES_BYTES);
	buf_release(&text);
}

int material_add(struct db *db, long long run, const struct key *key, struct buf *out,
		 struct err *err)
{
	struct strvec paths = STRVEC_INIT;
	bool wanted[VIEW_FILE + 1] = { 0 }, known;
	struct folder folder = { 0 };
	int rc = 0;

	for (const struct entry *e = key->entries; e < key->entries + key->entry_count; e++) {
		wanted[e->view] |= e->kind == ENTRY_JUDGE;
		if (e->kind == ENTRY_JUDGE && e->path)
			strvec_push_new(&paths, e->path);
	}
	if (wanted[VIEW_TRACE] || wanted[VIEW_WORK])
		rc = add_calls(db, run, out, err);
	if (rc == 0 && (wanted[VIEW_FILE_LIST] || wanted[VIEW_WORK] || paths.n))
		rc = changes_load(db, run, &folder.scaffold, &folder.own, err);
	for (const char **path = paths.v; *path; path++)
		add_file(out, *path, folder_find(&folder, *path, &known));
	if (wanted[VIEW_FILE_LIST] || wanted[VIEW_WORK])
		add_changes(out, &folder.own.tree, wanted[VIEW_WORK]);
	tree_release(&folder.scaffold);
	tree_release(&folder.own.tree);
	strvec_release(&paths);
	return rc < 0 ? -1 : 0;
}
