/* Puts a tree on the disk. Its paths and links may be an agent's, so each folder on the way is
 * opened by itself, and never through a link. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/task/tree.h"

#define BILLION 1000000000

/* Opens the folder that holds `path`, or gives -1. */
static int open_parent(int top, const char *path, bool make)
{
	int dir = tree_is_path(path) ? fcntl(top, F_DUPFD_CLOEXEC, 0) : -1;

	for (const char *slash; dir >= 0 && (slash = strchr(path, '/')); path = slash + 1) {
		char *name = xmemdup(path, (size_t)(slash - path));
		int outer = dir, cause;

		if (make)
			mkdirat(outer, name, 0777);
		dir = openat(outer, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
		cause = errno;
		close(outer);
		free(name);
		errno = cause;
	}
	return dir;
}

int tree_open(int top, const char *path)
{
	int dir = open_parent(top, path, false);
	int fd = dir < 0 ? -1
			 : openat(dir, path_base(path),
				  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	fs_close(&dir);
	return fd;
}

static int copy_from(const char *source, int to)
{
	int from = open(source, O_RDONLY | O_CLOEXEC);
	int rc = from < 0 ? -1 : fs_pour(from, to);

	fs_close(&from);
	return rc;
}

/* Its time is kept, since `make` decides by that what to build. */
static int write_file(int dir, const char *name, const struct tree_entry *entry)
{
	const struct timespec time = { entry->modified / BILLION, entry->modified % BILLION };
	int fd = openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			entry->kind == TREE_PROGRAM ? 0755 : 0644);
	int rc;

	if (fd < 0)
		return -1;
	rc = entry->source ? copy_from(entry->source, fd)
			   : fs_write_fd(fd, entry->bytes, entry->size);
	if (entry->modified > 0)
		futimens(fd, (struct timespec[]){ time, time });
	close(fd);
	return rc;
}

static int write_entry(int dir, const struct tree_entry *entry)
{
	const char *name = path_base(entry->path);

	unlinkat(dir, name, 0); /* where case is ignored, two entries may be one name */
	if (entry->kind == TREE_FOLDER)
		return mkdirat(dir, name, 0777) < 0 && errno != EEXIST ? -1 : 0;
	if (!entry->source && !entry->bytes)
		return 0;
	if (entry->kind == TREE_LINK)
		return symlinkat(entry->bytes, dir, name);
	return write_file(dir, name, entry);
}

int tree_write(const struct tree *tree, int top, struct err *err)
{
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < tree->n; i++) {
		const struct tree_entry *entry = tree->v[i];
		int dir;

		if (entry->kind == TREE_REMOVED || !tree_is_path(entry->path))
			continue;
		dir = open_parent(top, entry->path, true);
		/* A tree that was laid on top has put a file or a link in its folder's place. */
		if (dir < 0 && (errno == ENOTDIR || errno == ELOOP))
			continue;
		if (dir < 0 || write_entry(dir, entry) < 0)
			rc = err_sys(err, "cannot copy %s",
				     entry->source ? path_shown(entry->source) : entry->path);
		fs_close(&dir);
	}
	return rc;
}

int tree_copy(const char *source, const char *dir, struct err *err)
{
	struct tree tree = { 0 };
	int top = -1, rc = -1;

	if (tree_add_source(&tree, source, err) == 0 && fs_mkdir(dir, err) == 0) {
		top = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		rc = top < 0 ? err_sys(err, "cannot open %s", dir) : tree_write(&tree, top, err);
	}
	fs_close(&top);
	tree_release(&tree);
	return rc;
}
