/* plugin.h: the folder of a Claude Code plugin, as far as a study needs to know it. */
#ifndef CORE_STUDY_PLUGIN_H
#define CORE_STUDY_PLUGIN_H

#include "core/study/setup.h"

#define PLUGIN_SERVERS ".mcp.json"
#define PLUGIN_MANIFEST ".claude-plugin/plugin.json"

/* `path` names the folder. One that is not on this machine is no fault until it is to be run. */
int plugin_read(struct arena *arena, const struct yaml *path, struct plugin *plugin,
		struct err *err);

/* One mapping of its "mcpServers" or its "hooks": from the `usual` file, and from what the manifest
 * gives under that name, which is a mapping, a file or a list of those. */
const struct yaml *plugin_parts(struct arena *arena, const struct plugin *plugin, const char *name,
				const char *usual, struct err *err);

/* Where a plugin or a skill keeps its suite, if it has one. */
const char *plugin_suite_dir(struct arena *arena, const char *dir);

#endif
