/* mounts.h: which of the host's files a set-up needs in its sandbox, and no others. */
#ifndef HARNESS_SETUP_MOUNTS_H
#define HARNESS_SETUP_MOUNTS_H

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "core/util/strvec.h"

struct guard;

struct mounts {
	const struct study *study;
	struct guard *guard; /* borrowed; it checks all that is added */
	bool movable;        /* the sandbox can show a file at another path */
	struct strvec hosts, insides;
	struct strvec search; /* folders that the sandbox's PATH needs for interpreters */
	struct strvec asked; /* the real path of all that was added, even if it was shown already */
	struct strvec withheld; /* real paths that stay unseen inside what is shown */
};

void mounts_init(struct mounts *mounts, const struct study *study, struct guard *guard,
		 bool unconfined);
void mounts_release(struct mounts *mounts);

/* Adds a file or folder, to be shown at its own path. Add these before any file below. */
int mounts_add(struct mounts *mounts, const char *path, struct err *err);

/* Adds a file that a command names, with what it needs to run: its interpreter, its Node package
 * and that package's dependencies, or its Python environment. Appends its path in the sandbox. */
int mounts_add_file(struct mounts *mounts, const char *path, struct strvec *argv, struct err *err);

/* Adds a program that `user` starts by name, or the one that a script's first line names, and puts
 * it on the sandbox's PATH. */
int mounts_add_program(struct mounts *mounts, const char *name, const char *user, struct err *err);
int mounts_add_interpreter(struct mounts *mounts, const char *script, struct err *err);

/* The host's file that a word of a command names, or NULL; the caller frees it. A relative path
 * starts from `dir`, and the `first` word is sought on the PATH too. */
char *mounts_locate(const char *word, const char *dir, bool first);

/* The folder of the Node package that holds a file, or NULL. The caller frees it. */
char *mounts_node_package(const char *path);

/* PREFIX, if the file is PREFIX/bin/NAME and that is a Python environment or installation. Else
 * NULL. The caller frees it. */
char *mounts_python_prefix(const char *path);

void mounts_apply(const struct mounts *mounts, struct sandbox *box);

#endif
