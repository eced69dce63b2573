#include "harness/setup/hooks.h"

#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/util/text.h"

#define ROOT "${CLAUDE_PLUGIN_ROOT}"

/* A first word that is no program here may be the shell's own; a run will tell. */
static int add_command(struct prepared_setup *prepared, const struct plugin *plugin,
		       const char *command, struct err *err)
{
	struct mounts *mounts = &prepared->access.mounts;
	struct buf first = BUF_INIT;
	const char *word;

	for (const char *c = command; *c && *c != ' '; c++)
		if (!strchr("\"'", *c))
			buf_addc(&first, *c);
	word = arena_take(&prepared->arena, buf_detach(&first));
	if (text_starts(word, ROOT))
		return mounts_add_interpreter(
			mounts,
			arena_format(&prepared->arena, "%s%s", plugin->dir, word + strlen(ROOT)),
			err);
	if (strchr(word, '/') || !arena_take(&prepared->arena, path_which(word, NULL)))
		return 0;
	return mounts_add_program(mounts, word, plugin->dir, err);
}

static int add_commands(struct prepared_setup *prepared, const struct plugin *plugin,
			const struct yaml *node, struct err *err)
{
	if (node->text && text_same(node->name, "command"))
		return add_command(prepared, plugin, node->text, err) < 0 ? yaml_blame(node, err)
									  : 0;
	for (size_t i = 0; i < node->count; i++)
		if (add_commands(prepared, plugin, &node->items[i], err) < 0)
			return -1;
	return 0;
}

int hooks_mount(struct prepared_setup *prepared, struct err *err)
{
	for (size_t i = 0; i < prepared->setup->plugin_count; i++) {
		const struct plugin *plugin = &prepared->setup->plugins[i];
		const struct yaml *hooks =
			plugin_parts(&prepared->arena, plugin, "hooks", "hooks/hooks.json", err);

		if (!hooks || add_commands(prepared, plugin, hooks, err) < 0)
			return -1;
	}
	return 0;
}
