/* Changes, into the store and out of it. Contents that many runs share are kept once. */
#include <string.h>

#include "core/store/db.h"
#include "core/task/changes.h"

static int store_tree(struct db *db, long long run, const struct tree *tree, bool by_scaffold,
		      struct err *err)
{
	for (size_t i = 0; i < tree->n; i++) {
		const struct tree_entry *entry = tree->v[i];
		struct db_arg sha256 = DB_TEXT("sha256", entry->bytes ? entry->sha256.hex : NULL);

		if (entry->bytes &&
		    db_exec(db, "changes/add_blob",
			    ARGS(sha256, DB_BLOB("content", entry->bytes, entry->size)), err) < 0)
			return -1;
		if (db_exec(db, "changes/add",
			    ARGS(DB_INT("run", run), DB_INT("by_scaffold", by_scaffold),
				 DB_BLOB("path", entry->path, strlen(entry->path)),
				 DB_TEXT("kind", tree_kind_name(entry->kind)),
				 DB_INT("bytes", entry->size), DB_INT("modified", entry->modified),
				 sha256),
			    err) < 0)
			return -1;
	}
	return 0;
}

int changes_store(struct db *db, long long run, const struct tree *scaffold,
		  const struct changes *own, struct err *err)
{
	if (db_exec(db, "changes/add_folder",
		    ARGS(DB_INT("run", run), DB_INT("partial", own->partial)), err) < 0 ||
	    store_tree(db, run, scaffold, true, err) < 0)
		return -1;
	return store_tree(db, run, &own->tree, false, err);
}

static void load_entry(struct tree *tree, const struct rows *rows)
{
	struct tree_entry entry = { .path = arena_strdup(&tree->arena, rows_text(rows, "path")),
				    .kind = tree_kind_named(rows_text(rows, "kind")),
				    .modified = rows_int(rows, "modified") };
	const char *bytes = rows_blob(rows, "content", &entry.size);

	if (rows_text(rows, "sha256"))
		entry.bytes = arena_memdup(&tree->arena, bytes ? bytes : "", entry.size);
	if (entry.kind != TREE_KINDS)
		tree_put(tree, entry);
}

int changes_load(struct db *db, long long run, struct tree *scaffold, struct changes *own,
		 struct err *err)
{
	struct rows rows = db_query(db, "changes/list", ARGS(DB_INT("run", run)));
	int recorded = 0;

	while (rows_next(&rows)) {
		recorded = 1;
		own->partial = rows_int(&rows, "partial");
		if (rows_text(&rows, "path"))
			load_entry(rows_int(&rows, "by_scaffold") ? scaffold : &own->tree, &rows);
	}
	return rows_end(&rows, err) < 0 ? -1 : recorded;
}
