#include "core/study/plugin.h"

#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/json.h"
#include "core/util/strvec.h"

static int read_manifest(struct arena *arena, struct plugin *plugin, struct err *err)
{
	const char *dir = plugin->dir;
	bool is_plugin = false;

	if (fs_holds(dir, PLUGIN_MANIFEST)) {
		plugin->manifest =
			yaml_load(arena, arena_take(arena, path_join(dir, PLUGIN_MANIFEST)), err);
		return plugin->manifest ? 0 : -1;
	}
	for (const char *const *part =
		     LIST("skills", "commands", "agents", "hooks", PLUGIN_SERVERS);
	     *part; part++)
		is_plugin |= fs_holds(dir, *part);
	if (is_plugin)
		return 0;
	return yaml_fail(plugin->node, err, "%s is no plugin: %s", path_shown(dir),
			 fs_holds(dir, "SKILL.md") ? "it is one skill, so list it under 'skills'"
			 : fs_holds(dir, ".claude-plugin/marketplace.json")
				 ? "it is a marketplace, so name the folder of one of its plugins"
				 : "it has no " PLUGIN_MANIFEST);
}

int plugin_read(struct arena *arena, const struct yaml *path, struct plugin *plugin,
		struct err *err)
{
	struct buf word = BUF_INIT;
	struct err unset;
	bool is_known = expand_all(&word, path->text, NULL, &unset) == 0;
	const char *dir = arena_take(arena, path_join(path->dir, word.data));

	buf_release(&word);
	*plugin = (struct plugin){ .node = path };
	if (strstr(path->text, "{tools}"))
		return yaml_fail(
			path, err,
			"a plugin is read before 'prepare' runs, so it cannot lie in {tools}");
	if (!is_known || !fs_is_dir(dir))
		return 0;
	plugin->dir = arena_take(arena, path_real(dir));
	if (read_manifest(arena, plugin, err) < 0)
		return -1;
	plugin->name = yaml_text(plugin->manifest, "name");
	if (!plugin->name)
		plugin->name = path_base(plugin->dir);
	plugin->version = yaml_text(plugin->manifest, "version");
	plugin->has_agents = yaml_get(plugin->manifest, "agents") || fs_holds(dir, "agents");
	if (!yaml_is_name(plugin->name))
		return yaml_fail(path, err,
				 "a plugin's name takes letters, digits and _ . + -, not '%s'",
				 plugin->name);
	return 0;
}

static int add_parts(struct arena *arena, const struct plugin *plugin, const char *name,
		     const struct yaml *given, const struct yaml **all, struct err *err)
{
	const struct yaml *node = given;

	if (given->type == YAML_LIST) {
		for (size_t i = 0; i < given->count; i++)
			if (add_parts(arena, plugin, name, &given->items[i], all, err) < 0)
				return -1;
		return 0;
	}
	if (given->text)
		node = yaml_load(arena, arena_take(arena, path_join(plugin->dir, given->text)),
				 err);
	if (!node)
		return yaml_blame(plugin->node, err);
	node = yaml_get(node, name) ? yaml_get(node, name) : node;
	if (node->type != YAML_MAP)
		return yaml_fail(node, err, "'%s' must be a mapping", name);
	*all = yaml_overlay(arena, node, *all, NULL);
	return 0;
}

const struct yaml *plugin_parts(struct arena *arena, const struct plugin *plugin, const char *name,
				const char *usual, struct err *err)
{
	static const struct yaml none = { .type = YAML_MAP };
	const struct yaml *all = &none, *given = yaml_get(plugin->manifest, name);

	if ((fs_holds(plugin->dir, usual) &&
	     add_parts(arena, plugin, name, &(struct yaml){ .text = usual }, &all, err) < 0) ||
	    (given && add_parts(arena, plugin, name, given, &all, err) < 0))
		return NULL;
	return all;
}

const char *plugin_suite_dir(struct arena *arena, const char *dir)
{
	cJSON *manifest = json_load(arena_take(arena, path_join(dir, PLUGIN_MANIFEST)));
	const char *name = json_text_or(json_get(manifest, "experimental"), "evals", "evals");
	const char *path = arena_take(arena, path_real(arena_take(arena, path_join(dir, name))));

	cJSON_Delete(manifest);
	return path;
}
