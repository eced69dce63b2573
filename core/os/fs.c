#include "core/os/fs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/text.h"

#define MAX_WALK_DEPTH 32

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

int fs_read_fd(int fd, const char *name, size_t max, struct buf *out, struct err *err)
{
	size_t start = out->len;

	for (;;) {
		ssize_t got = read(fd, buf_reserve(out, 16384), 16384);

		buf_set_len(out, out->len + (got > 0 ? (size_t)got : 0));
		if (got == 0)
			return 0;
		if (got < 0 && errno != EINTR)
			return err_sys(err, "cannot read %s", name);
		if (out->len - start > max)
			return err_set(err, ERR_INPUT, "%s is larger than the limit of %zu %s",
				       name, max % MIB ? max : max / MIB,
				       max % MIB ? "bytes" : "MiB");
	}
}

int fs_read(const char *path, size_t max, struct buf *out, struct err *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), rc;

	if (fd < 0)
		return err_sys(err, "cannot read %s", path_shown(path));
	rc = fs_read_fd(fd, path_shown(path), max, out, err);
	close(fd);
	return rc;
}

int fs_read_text(const char *path, size_t max, struct buf *out, struct err *err)
{
	if (fs_read(path, max, out, err) < 0)
		return -1;
	return text_decode(out, path_shown(path), err);
}

int fs_write_fd(int fd, const void *data, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t put = write(fd, (const char *)data + done, len - done);

		if (put < 0 && errno != EINTR)
			return -1;
		done += put > 0 ? (size_t)put : 0;
	}
	return 0;
}

void fs_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int fs_pour(int from, int to)
{
	char piece[65536];
	ssize_t got;

	while ((got = read(from, piece, sizeof(piece))) != 0)
		if (got < 0 ? errno != EINTR : fs_write_fd(to, piece, (size_t)got) < 0)
			return -1;
	return 0;
}

/* The file gets `data`, and then what `source` holds, unless that is -1. */
static int replace(const char *path, const void *data, size_t len, int source, mode_t mode,
		   struct err *err)
{
	char *dir = path_dir(path), *draft = xformat("%s/.draft-%ld", dir, (long)getpid());
	int fd = -1, rc = fs_mkdir(dir, err);

	if (rc == 0) {
		unlink(draft);
		fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		if (fd < 0 || fs_write_fd(fd, data, len) < 0 ||
		    (source >= 0 && fs_pour(source, fd) < 0) || fsync(fd) < 0 ||
		    rename(draft, path) < 0) {
			rc = err_sys(err, "cannot write %s", path_shown(path));
			unlink(draft);
		}
	}
	fs_close(&fd);
	free(draft);
	free(dir);
	return rc;
}

int fs_write_mode(const char *path, const void *data, size_t len, mode_t mode, struct err *err)
{
	return replace(path, data, len, -1, mode, err);
}

int fs_write(const char *path, const void *data, size_t len, struct err *err)
{
	return fs_write_mode(path, data, len, 0666, err);
}

int fs_mkdir(const char *path, struct err *err)
{
	char *parent;
	int rc;

	if (fs_is_dir(path))
		return 0;
	parent = path_dir(path);
	rc = strcmp(parent, path) == 0 ? 0 : fs_mkdir(parent, err);
	free(parent);
	if (rc == 0 && mkdir(path, 0777) < 0 && !(errno == EEXIST && fs_is_dir(path)))
		return err_sys(err, "cannot make the folder %s", path_shown(path));
	return rc;
}

static int copy_file(const char *from, const char *to, struct err *err)
{
	int source = open(from, O_RDONLY | O_CLOEXEC);
	int rc = source < 0 ? err_sys(err, "cannot read %s", path_shown(from))
			    : replace(to, "", 0, source, access(from, X_OK) ? 0666 : 0777, err);

	fs_close(&source);
	return rc;
}

int fs_copy(const char *from, const char *to, struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc;

	if (!fs_is_dir(from))
		return copy_file(from, to, err);
	rc = fs_walk(from, &files, err) < 0 ? -1 : fs_mkdir(to, err);
	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		char *source = path_join(from, files.v[i]), *copy = path_join(to, files.v[i]);

		rc = copy_file(source, copy, err);
		free(source);
		free(copy);
	}
	strvec_release(&files);
	return rc;
}

static const char *next_name(DIR *dir)
{
	for (const struct dirent *entry = readdir(dir); entry; entry = readdir(dir))
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			return entry->d_name;
	return NULL;
}

static int remove_at(int parent, const char *name)
{
	struct stat info;
	DIR *dir;
	int fd;

	if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) < 0)
		return errno == ENOENT ? 0 : -1;
	if (!S_ISDIR(info.st_mode))
		return unlinkat(parent, name, 0);
	/* Some tools leave folders read-only. Another user's folder may be removable as it is. */
	if (fchmodat(parent, name, 0700, 0) < 0 && errno != EPERM)
		return -1;
	fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return -1;
	dir = mem_need(fdopendir(fd));
	for (const char *child = next_name(dir); child; child = next_name(dir))
		remove_at(fd, child);
	closedir(dir);
	return unlinkat(parent, name, AT_REMOVEDIR);
}

int fs_remove(const char *path)
{
	return remove_at(AT_FDCWD, path);
}

int fs_list(const char *dir, struct strvec *names, struct err *err)
{
	DIR *stream = opendir(dir);

	if (!stream)
		return err_sys(err, "cannot list %s", path_shown(dir));
	for (const char *name = next_name(stream); name; name = next_name(stream))
		strvec_push(names, name);
	closedir(stream);
	strvec_sort(names);
	return 0;
}

static int walk(const char *dir, size_t skip, int depth, struct strvec *files, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc;

	if (depth > MAX_WALK_DEPTH)
		return err_set(err, ERR_INPUT, "%s lies over %d folders deep; is a link in a loop?",
			       dir, MAX_WALK_DEPTH);
	rc = fs_list(dir, &names, err);
	for (size_t i = 0; rc == 0 && i < names.n; i++) {
		char *path = xformat("%s/%s", dir, names.v[i]);

		if (fs_is_dir(path))
			rc = walk(path, skip, depth + 1, files, err);
		else if (fs_is_file(path))
			strvec_push(files, path + skip);
		free(path);
	}
	strvec_release(&names);
	return rc;
}

int fs_walk(const char *dir, struct strvec *files, struct err *err)
{
	return walk(dir, strlen(dir) + 1, 0, files, err);
}

uint64_t fs_stamp_of(const struct stat *info)
{
	uint64_t time =
		(uint64_t)info->st_mtim.tv_sec * 1000000007 + (uint64_t)info->st_mtim.tv_nsec;

	return time * 31 + (uint64_t)info->st_size;
}

uint64_t fs_stamp(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 ? fs_stamp_of(&info) : 1;
}

long long fs_modified(const struct stat *info)
{
	uint64_t time =
		(uint64_t)info->st_mtim.tv_sec * 1000000000 + (uint64_t)info->st_mtim.tv_nsec;

	return (long long)time;
}

bool fs_holds(const char *dir, const char *name)
{
	char *path = path_join(dir, name);
	bool found = fs_exists(path);

	free(path);
	return found;
}

bool fs_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool fs_is_dir(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool fs_is_file(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}
