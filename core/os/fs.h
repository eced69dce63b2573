/* fs.h: reading, writing and listing files and folders, and working with their paths.
 *
 * An error names the path as the user would type it. Every `char *` returned is the caller's to
 * free. */
#ifndef CORE_OS_FS_H
#define CORE_OS_FS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "core/util/strvec.h"

#define MIB ((size_t)1 << 20)

/* Appends a file of at most `max` bytes; more is ERR_INPUT. */
int fs_read(const char *path, size_t max, struct buf *out, struct err *err);
int fs_read_fd(int fd, const char *name, size_t max, struct buf *out, struct err *err);

/* Fills an empty buffer with a file that a person wrote, as text_decode reads it. */
int fs_read_text(const char *path, size_t max, struct buf *out, struct err *err);

/* Replaces a file whole or not at all, and makes its folder if need be. */
int fs_write(const char *path, const void *data, size_t len, struct err *err);
int fs_write_mode(const char *path, const void *data, size_t len, mode_t mode, struct err *err);

/* Writes all of it. Sets errno on -1. */
int fs_write_fd(int fd, const void *data, size_t len);

/* Writes all that is left to read of `from`. Sets errno on -1. */
int fs_pour(int from, int to);

/* Closes *fd unless it is -1, and leaves it -1. */
void fs_close(int *fd);

/* Makes a folder and its parents. */
int fs_mkdir(const char *path, struct err *err);

/* Copies a file, or a folder's contents into a folder, following links and keeping the x bits. */
int fs_copy(const char *from, const char *to, struct err *err);

/* Removes a file or a tree without following links. Absence is no failure. Sets errno on -1. */
int fs_remove(const char *path);

/* Appends a folder's names, sorted. */
int fs_list(const char *dir, struct strvec *names, struct err *err);

/* Appends the files below a folder, following links, relative to it, in a fixed order. */
int fs_walk(const char *dir, struct strvec *files, struct err *err);

/* In nanoseconds since 1970. */
long long fs_modified(const struct stat *info);

/* A number that changes when a file does, from its size and time. */
uint64_t fs_stamp(const char *path);
uint64_t fs_stamp_of(const struct stat *info);

bool fs_exists(const char *path);
bool fs_holds(const char *dir, const char *name);
bool fs_is_dir(const char *path);
bool fs_is_file(const char *path);

/* `name` below `dir`, or `name` itself if it is absolute. */
char *path_join(const char *dir, const char *name) NONNULL_RESULT;
char *path_dir(const char *path) NONNULL_RESULT;
const char *path_base(const char *path);

/* Absolute, with links resolved as far as the path exists. */
char *path_real(const char *path) NONNULL_RESULT;

/* True if `path` is `dir` or lies below it. Both are as path_real gives them. */
bool path_within(const char *path, const char *dir);

/* The end of an absolute `path` that names it from the working folder, or else all of it. */
const char *path_shown(const char *path);

/* Where a program is on a search path (NULL for the caller's PATH), or NULL. */
char *path_which(const char *name, const char *search);

/* The running program's own file. Borrowed. */
const char *path_self(void);

#endif
