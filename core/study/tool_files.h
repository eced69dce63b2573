/* tool_files.h: the files of a skill, a plugin or an instruction file, as an agent is given them.
 *
 * A tool's folder often holds what no agent may see: its suite, with the graders, or the study
 * itself. Those parts are in no sandbox, pack or digest. Links are followed. */
#ifndef CORE_STUDY_TOOL_FILES_H
#define CORE_STUDY_TOOL_FILES_H

#include "core/study/study.h"
#include "core/util/hash.h"
#include "core/util/strvec.h"

/* Start from one with the first three set, and `names` as STRVEC_INIT. */
struct tool_files {
	const struct study *study;
	const char *dir; /* real */
	bool is_plugin;
	struct strvec names; /* from `dir`; the caller releases them */
};

/* Fills in the names, and gives their digest. A link that leads nowhere is ERR_INPUT. */
int tool_files_list(struct tool_files *files, struct hash *digest, struct err *err);

int tool_files_copy(const struct tool_files *files, const char *to, struct err *err);

/* Fills an empty buffer with a set-up's instruction file, and then those that it imports by @PATH.
 * `paths`, which starts empty, gains all of them. */
int instructions_read(const struct yaml *name, struct buf *text, struct strvec *paths,
		      struct err *err);

#endif
