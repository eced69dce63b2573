/* mounts.h: which of the host's files a set-up needs in its sandbox, and no others. */
#ifndef HARNESS_SETUP_MOUNTS_H
#define HARNESS_SETUP_MOUNTS_H

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "core/util/strvec.h"

struct mounts {
	const struct study *study;
	const char *tools_dir; /* the one folder below runs/ that may be shown, or NULL */
	bool movable;          /* the sandbox can show a file at another path */
	struct strvec hosts, insides;
	struct strvec search; /* folders that the sandbox's PATH needs for interpreters */
};

void mounts_init(struct mounts *mounts, const struct study *study, const char *tools_dir,
		 bool unconfined);
void mounts_release(struct mounts *mounts);

/* ERR_INPUT if showing this path would expose keys, target sources or runs. */
int mounts_guard(const struct study *study, const char *path, struct err *err);

/* Adds a file or folder, to be shown at its own path. Add these before any file below. */
int mounts_add(struct mounts *mounts, const char *path, struct err *err);

/* Adds a file that a command names, with what it needs to run: its interpreter, its Node package
 * and that package's dependencies, or its Python environment. Appends its path in the sandbox. */
int mounts_add_file(struct mounts *mounts, const char *path, struct strvec *argv, struct err *err);

/* The host's file that a word of a command names, or NULL; the caller frees it. A relative path
 * starts from `dir`, and the `first` word is sought on the PATH too. */
char *mounts_locate(const char *word, const char *dir, bool first);

void mounts_apply(const struct mounts *mounts, struct sandbox *box);

#endif
