/* Finds the changes in a folder. changes_store.c keeps them. */
#include "core/task/changes.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/text.h"

struct change {
	struct tree_entry entry;
	bool was_there;
	int depth;
};

struct survey {
	const struct tree *start;
	int top;
	struct arena *arena;
	bool *seen; /* one for each entry of `start` */
	struct change *found;
	size_t count, visited;
	bool cut_short;
};

static bool has_hash(int top, const char *path, const struct hash *hash)
{
	struct hasher *hasher = hasher_new();
	int fd = tree_open(top, path);
	char block[65536];

	for (ssize_t got; fd >= 0 && (got = read(fd, block, sizeof(block))) > 0;)
		hasher_add(hasher, block, (size_t)got);
	fs_close(&fd);
	return text_same(hasher_end(hasher).hex, hash->hex);
}

static bool is_unchanged(const struct survey *survey, const struct tree_entry *old,
			 const struct tree_entry *now)
{
	if (old->kind != now->kind || old->size != now->size)
		return false;
	if (now->kind == TREE_LINK)
		return text_same(old->bytes, now->bytes);
	return old->modified == now->modified || has_hash(survey->top, now->path, &old->sha256);
}

static void visit_folder(struct survey *survey, int fd, const char *path, int depth);

static void visit(struct survey *survey, int dir, const char *path, int depth)
{
	const struct tree_entry *old = tree_find(survey->start, path);
	const char *name = path_base(path);
	struct tree_entry entry;
	struct stat info;
	char link[PATH_MAX];

	if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) < 0)
		return;
	entry = tree_entry_of(path, &info);
	if (entry.kind == TREE_KINDS)
		return;
	if (entry.kind == TREE_LINK) {
		ssize_t len = readlinkat(dir, name, link, sizeof(link));

		entry.size = len > 0 ? (size_t)len : 0;
		entry.bytes = arena_memdup(survey->arena, link, entry.size);
	} else if ((entry.kind == TREE_FOLDER ? (~info.st_mode & 0500) : !(info.st_mode & 0400)) &&
		   fchmodat(dir, name, 0700, 0) < 0) {
		survey->cut_short = true;
	}
	if (old)
		survey->seen[old->place] = true;
	if (!old || !is_unchanged(survey, old, &entry))
		*PUSH(survey->found, survey->count) = (struct change){ entry, old != NULL, depth };
	if (entry.kind == TREE_FOLDER)
		visit_folder(survey,
			     openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
			     path, depth + 1);
}

/* Takes over `fd`. */
static void visit_folder(struct survey *survey, int fd, const char *path, int depth)
{
	DIR *dir = fd >= 0 && depth <= TREE_MAX_DEPTH ? fdopendir(fd) : NULL;
	const struct dirent *item;

	if (!dir) {
		survey->cut_short = true;
		fs_close(&fd);
		return;
	}
	while ((item = readdir(dir)) && survey->visited++ < TREE_MAX_ENTRIES)
		if (tree_is_path(item->d_name) && !tree_is_litter(item->d_name))
			visit(survey, fd,
			      arena_format(survey->arena, "%s%s%s", path, *path ? "/" : "",
					   item->d_name),
			      depth);
	survey->cut_short |= item != NULL;
	closedir(dir);
}

static void add_removals(struct survey *survey)
{
	for (size_t i = 0; i < survey->start->n; i++) {
		const struct tree_entry *old = survey->start->v[i];

		if (!survey->seen[i] && old->kind != TREE_REMOVED)
			*PUSH(survey->found, survey->count) = (struct change){
				{ arena_strdup(survey->arena, old->path), TREE_REMOVED }, true
			};
	}
}

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct change *)a)->entry.path,
		      ((const struct change *)b)->entry.path);
}

static int by_worth(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	if (a->was_there != b->was_there)
		return a->was_there ? -1 : 1;
	if (a->depth != b->depth)
		return a->depth - b->depth;
	if (a->entry.size != b->entry.size)
		return a->entry.size < b->entry.size ? -1 : 1;
	return by_path(a, b);
}

/* Returns false if the file does not fit in what is left, or cannot be read. */
static bool keep_contents(const struct survey *survey, struct tree_entry *entry, size_t *left)
{
	int fd = entry->size <= *left ? tree_open(survey->top, entry->path) : -1;
	struct buf bytes = BUF_INIT;
	struct err ignored;

	if (fd >= 0 && fs_read_fd(fd, entry->path, entry->size, &bytes, &ignored) == 0) {
		entry->bytes = arena_memdup(survey->arena, bytes.data, bytes.len);
		entry->size = bytes.len;
		*left -= bytes.len;
	}
	buf_release(&bytes);
	fs_close(&fd);
	return entry->bytes != NULL;
}

static void keep_found(struct survey *survey, struct changes *changes, size_t left)
{
	qsort(survey->found, survey->count, sizeof(*survey->found), by_worth);
	if (survey->count > CHANGES_MAX_ENTRIES) {
		survey->count = CHANGES_MAX_ENTRIES;
		changes->partial = true;
	}
	for (size_t i = 0; i < survey->count; i++) {
		struct tree_entry *entry = &survey->found[i].entry;

		if (tree_is_file(entry) && !keep_contents(survey, entry, &left))
			changes->partial = true;
		if (entry->bytes)
			entry->sha256 = hash_bytes(entry->bytes, entry->size);
	}
	qsort(survey->found, survey->count, sizeof(*survey->found), by_path);
	for (size_t i = 0; i < survey->count; i++)
		tree_put(&changes->tree, survey->found[i].entry);
}

void changes_take(struct changes *changes, const struct tree *start, int top, size_t max_bytes)
{
	struct survey survey = { start, top, &changes->tree.arena,
				 xcalloc(start->n + 1, sizeof(bool)) };

	fchmod(top, 0700);
	visit_folder(&survey, openat(top, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC), "", 0);
	changes->partial = survey.cut_short;
	if (!survey.cut_short)
		add_removals(&survey);
	if (survey.count)
		keep_found(&survey, changes, max_bytes);
	free(survey.found);
	free(survey.seen);
}
