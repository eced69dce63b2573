/* tree.h: the contents of a folder as a list, which can be laid over another list or on a disk.
 *
 * A task's files, what a scaffold or a run changed, and a key's hidden tests are all trees. Start
 * from a zeroed one. A tree that is laid over another lends it its texts and bytes. */
#ifndef CORE_TASK_TREE_H
#define CORE_TASK_TREE_H

#include <stdbool.h>
#include <sys/stat.h>

#include "core/util/arena.h"
#include "core/util/buf.h"
#include "core/util/hash.h"
#include "core/util/map.h"

#define TREE_MAX_ENTRIES 200000
#define TREE_MAX_DEPTH 64

enum tree_kind {
	TREE_FILE,
	TREE_PROGRAM, /* a file that may be run */
	TREE_LINK,
	TREE_FOLDER,
	TREE_REMOVED, /* hides the entry of that path in the tree below */
	TREE_KINDS
};

struct tree_entry {
	const char *path; /* from the top, without . or .. */
	enum tree_kind kind;
	/* A file is in one of these two, or in neither if it was too large to keep. A link's bytes
	 * say where it leads. */
	const char *source, *bytes;
	size_t size;
	long long modified; /* in nanoseconds since 1970; 0 for whenever it is written */
	struct hash sha256;
	size_t place; /* in its tree */
};

struct tree {
	struct tree_entry **v; /* a folder comes before what it holds */
	size_t n;
	struct map by_path;
	struct arena arena;
};

void tree_release(struct tree *tree);

/* "file" and so on. An unknown name gives TREE_KINDS. */
const char *tree_kind_name(enum tree_kind kind);
enum tree_kind tree_kind_named(const char *name);

static inline bool tree_is_file(const struct tree_entry *entry)
{
	return entry->kind == TREE_FILE || entry->kind == TREE_PROGRAM;
}

/* Adds an entry, in place of any with its path. */
void tree_put(struct tree *tree, struct tree_entry entry);
void tree_overlay(struct tree *tree, const struct tree *top);

/* NULL if there is none, or it is removed. */
const struct tree_entry *tree_find(const struct tree *tree, const char *path);

/* True for a path that cannot lead out of a folder. */
bool tree_is_path(const char *path);

/* True for a name that tools leave about, which no tree holds. */
bool tree_is_litter(const char *name);

/* An entry for what stat found, without its contents; the kind is TREE_KINDS for a device. */
struct tree_entry tree_entry_of(const char *path, const struct stat *info);

/* Adds a file under its own name, or the contents of a folder. A relative link within the folder
 * stays a link, and any other is followed. */
int tree_add_source(struct tree *tree, const char *path, struct err *err);

/* Covers paths, kinds and contents, but not git's index, which `git status` alone rewrites. */
struct hash tree_digest(const struct tree *tree);

size_t tree_bytes(const struct tree *tree);

/* Appends an entry's contents. */
int tree_read(const struct tree_entry *entry, struct buf *out, struct err *err);

/* The source of a file that has changed since it was listed, or NULL. */
const char *tree_changed_source(const struct tree *tree);

/* tree_write.c. These follow no link, so nothing outside their folder can be reached. */

/* Fills an empty folder. */
int tree_write(const struct tree *tree, int top, struct err *err);

/* Copies what tree_add_source would list into a folder, which is made if need be. */
int tree_copy(const char *source, const char *dir, struct err *err);

/* Opens a file for reading, or gives -1. */
int tree_open(int top, const char *path);

#endif
