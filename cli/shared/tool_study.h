/* tool_study.h: writes a study of a tool as it ships, for `init --from`. */
#ifndef CLI_SHARED_TOOL_STUDY_H
#define CLI_SHARED_TOOL_STUDY_H

#include "core/os/new_folder.h"
#include <stdbool.h>
#include <stddef.h>

/* True for a plugin, a skill, an MCP configuration or an instruction file, and for any folder. */
bool tool_study_takes(const char *path);

/* The study names the tool where it lies, so that each sweep has today's version. *count is the
 * number of its suite's cases; without a suite it is 0, and there is a table to fill in. */
int tool_study_write(const struct new_folder *folder, const char *path, size_t *count,
		     struct err *err);

#endif
