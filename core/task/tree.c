#include "core/task/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/text.h"

static const char *const kind_names[] = { "file", "program", "link", "folder", "removed" };

void tree_release(struct tree *tree)
{
	free(tree->v);
	map_release(&tree->by_path);
	arena_release(&tree->arena);
	*tree = (struct tree){ 0 };
}

const char *tree_kind_name(enum tree_kind kind)
{
	return kind_names[kind];
}

enum tree_kind tree_kind_named(const char *name)
{
	enum tree_kind kind = 0;

	while (kind < TREE_KINDS && !text_same(name, kind_names[kind]))
		kind++;
	return kind;
}

void tree_put(struct tree *tree, struct tree_entry entry)
{
	struct tree_entry *slot = map_get(&tree->by_path, entry.path);

	entry.place = slot ? slot->place : tree->n;
	if (!slot) {
		slot = *PUSH(tree->v, tree->n) = arena_alloc(&tree->arena, 1, sizeof(*slot));
		map_set(&tree->by_path, entry.path, slot);
	}
	*slot = entry;
}

void tree_overlay(struct tree *tree, const struct tree *top)
{
	for (size_t i = 0; i < top->n; i++)
		tree_put(tree, *top->v[i]);
}

const struct tree_entry *tree_find(const struct tree *tree, const char *path)
{
	const struct tree_entry *entry = map_get(&tree->by_path, path);

	return entry && entry->kind != TREE_REMOVED ? entry : NULL;
}

bool tree_is_path(const char *path)
{
	for (;;) {
		size_t len = strcspn(path, "/");

		if (len <= 2 && strspn(path, ".") == len)
			return false;
		if (!path[len])
			return true;
		path += len + 1;
	}
}

bool tree_is_litter(const char *name)
{
	return list_has(LIST("__pycache__", ".DS_Store"), name);
}

struct tree_entry tree_entry_of(const char *path, const struct stat *info)
{
	struct tree_entry entry = { .path = path, .kind = TREE_KINDS };

	if (S_ISDIR(info->st_mode)) {
		entry.kind = TREE_FOLDER;
	} else if (S_ISLNK(info->st_mode)) {
		entry.kind = TREE_LINK;
	} else if (S_ISREG(info->st_mode)) {
		entry.kind = info->st_mode & S_IXUSR ? TREE_PROGRAM : TREE_FILE;
		entry.size = (size_t)info->st_size;
		entry.modified = fs_modified(info);
	}
	return entry;
}

/* One call of tree_add_source. */
struct listing {
	struct tree *tree;
	const char *root; /* real */
	struct err *err;
};

/* Returns true if it has added the entry as a link. */
static bool add_link(const struct listing *listing, const char *source, const char *path)
{
	char link[PATH_MAX], *real;
	ssize_t len = readlink(source, link, sizeof(link));
	bool stays;

	if (len <= 0)
		return false;
	real = path_real(source);
	stays = !fs_exists(source) || (link[0] != '/' && path_within(real, listing->root));
	free(real);
	if (stays)
		tree_put(listing->tree,
			 (struct tree_entry){
				 .path = path,
				 .kind = TREE_LINK,
				 .bytes = arena_memdup(&listing->tree->arena, link, (size_t)len),
				 .size = (size_t)len,
				 .sha256 = hash_bytes(link, (size_t)len) });
	return stays;
}

static int add_entry(const struct listing *listing, const char *source, const char *path,
		     int depth);

static int add_contents(const struct listing *listing, const char *source, const char *path,
			int depth)
{
	struct arena *arena = &listing->tree->arena;
	struct strvec names = STRVEC_INIT;
	int rc = fs_list(source, &names, listing->err);

	for (const char **name = names.v; rc == 0 && *name; name++) {
		const char *inner_source = arena_take(arena, path_join(source, *name));
		const char *inner = arena_format(arena, "%s%s%s", path, *path ? "/" : "", *name);

		if (!tree_is_litter(*name) && !add_link(listing, inner_source, inner))
			rc = add_entry(listing, inner_source, inner, depth + 1);
	}
	strvec_release(&names);
	return rc;
}

static int add_entry(const struct listing *listing, const char *source, const char *path, int depth)
{
	struct tree_entry entry;
	struct stat info;

	if (stat(source, &info) < 0)
		return err_sys(listing->err, "cannot read %s", path_shown(source));
	if (depth > TREE_MAX_DEPTH / 2 || listing->tree->n == TREE_MAX_ENTRIES / 2)
		return err_set(listing->err, ERR_INPUT,
			       "%s passes the limit of %d files, or of %d folders deep",
			       path_shown(listing->root), TREE_MAX_ENTRIES / 2, TREE_MAX_DEPTH / 2);
	entry = tree_entry_of(path, &info);
	entry.source = tree_is_file(&entry) ? source : NULL;
	if (entry.source && hash_path(source, &entry.sha256, listing->err) < 0)
		return -1;
	if (entry.kind != TREE_KINDS)
		tree_put(listing->tree, entry);
	return entry.kind == TREE_FOLDER ? add_contents(listing, source, path, depth) : 0;
}

int tree_add_source(struct tree *tree, const char *path, struct err *err)
{
	const struct listing listing = { tree, arena_take(&tree->arena, path_real(path)), err };

	if (fs_is_dir(path))
		return add_contents(&listing, listing.root, "", 0);
	path = arena_strdup(&tree->arena, path);
	return add_entry(&listing, path, path_base(path), 0);
}

static bool is_git_index(const struct tree_entry *entry)
{
	return text_same(entry->path, ".git/index") || text_ends(entry->path, "/.git/index");
}

struct hash tree_digest(const struct tree *tree)
{
	struct hasher *hasher = hasher_new();
	struct strvec lines = STRVEC_INIT;

	for (size_t i = 0; i < tree->n; i++)
		if (!is_git_index(tree->v[i]))
			strvec_pushf(&lines, "%s %s %s", tree_kind_name(tree->v[i]->kind),
				     tree->v[i]->sha256.hex, tree->v[i]->path);
	strvec_sort(&lines);
	for (const char **line = lines.v; *line; line++)
		hasher_add(hasher, *line, strlen(*line) + 1);
	strvec_release(&lines);
	return hasher_end(hasher);
}

size_t tree_bytes(const struct tree *tree)
{
	size_t bytes = 0;

	for (size_t i = 0; i < tree->n; i++)
		bytes += tree->v[i]->size;
	return bytes;
}

int tree_read(const struct tree_entry *entry, struct buf *out, struct err *err)
{
	if (entry->source)
		return fs_read(entry->source, entry->size, out, err);
	if (entry->bytes)
		buf_add(out, entry->bytes, entry->size);
	return 0;
}

const char *tree_changed_source(const struct tree *tree)
{
	for (size_t i = 0; i < tree->n; i++) {
		const struct tree_entry *entry = tree->v[i];
		struct stat info;

		if (entry->source && !is_git_index(entry) &&
		    (stat(entry->source, &info) < 0 || (size_t)info.st_size != entry->size ||
		     fs_modified(&info) != entry->modified))
			return entry->source;
	}
	return NULL;
}
