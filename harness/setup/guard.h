/* guard.h: the one check on all that is mounted in a sandbox or copied into a pack.
 *
 * Nothing there may hold a key, or a file of another question: its program, or that program's
 * sources. The guard knows such a file by its bytes, so a link or a copy is found wherever it lies
 * and whatever it is called. It knows an older copy of a key by its name, and a clone of the
 * study's repository by the keys in its history. It does not look inside archives.
 *
 * Make one with guard_new, and ask it about each file or folder. */
#ifndef HARNESS_SETUP_GUARD_H
#define HARNESS_SETUP_GUARD_H

#include <sys/types.h>

#include "core/study/study.h"
#include "core/util/strvec.h"

struct guard;
struct stat;

/* `tools_dir` is the one folder below runs/ that may be shown, or NULL. Both are borrowed. */
struct guard *guard_new(const struct study *study, const char *tools_dir);
void guard_free(struct guard *guard); /* NULL is harmless */

/* For a mount, which does not follow the links in a folder. A key is ERR_INPUT, since where there
 * is one there may be more that cannot be found. A question's file inside a folder is added to
 * `withheld`, for the sandbox to leave out. */
int guard_mount(struct guard *guard, const char *path, struct strvec *withheld, struct err *err);

/* The same for a copy, which follows links. With no `withheld`, a question's file is ERR_INPUT. */
int guard_copy(struct guard *guard, const char *path, struct strvec *withheld, struct err *err);

/* As guard_copy with no `withheld`, for some of a folder's files. */
int guard_files(struct guard *guard, const char *dir, const char *const *names, struct err *err);

/* For what a question lists under `files`, which may hold anything but keys and solutions. */
int guard_task(struct guard *guard, const char *path, struct err *err);

/* True if a file is a key or a question's file, or a copy of one. */
bool guard_knows(struct guard *guard, const char *path, const struct stat *info);

/* Adds the keys that lie among the system's folders, which every sandbox shows. */
void guard_system(const struct guard *guard, struct strvec *withheld);

#endif
