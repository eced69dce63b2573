/* tool_files.h: the files of a skill or a plugin, as an agent is given them.
 *
 * A tool's folder often holds what no agent may see: its suite, with the graders, the study
 * itself, or a file of credentials. Those parts are in no sandbox, pack or digest. Links are
 * followed. */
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

/* The digest of the listed files as they are in `dir`, which may hold a copy. */
int tool_files_digest(const struct tool_files *files, const char *dir, struct hash *digest,
		      struct err *err);

int tool_files_copy(const struct tool_files *files, const char *to, struct err *err);

#endif
