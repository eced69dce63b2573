#include "harness/setup/kit.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/study/instructions.h"
#include "core/study/plugin.h"
#include "core/util/front_matter.h"
#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/setup/guard.h"
#include "harness/setup/prepared_setup.h"

static int list_folder(struct prepared_setup *prepared, struct kit_folder *folder, const char *dir,
		       bool is_plugin, struct err *err)
{
	folder->files = (struct tool_files){ prepared->study, dir, is_plugin, STRVEC_INIT };
	if (tool_files_list(&folder->files, &folder->digest, err) < 0)
		return -1;
	return guard_files(prepared->guard, dir, folder->files.names.v, err);
}

static int find_skill(struct prepared_setup *prepared, const char *text, struct err *err)
{
	const struct yaml *node = prepared->setup->skills.node;
	struct kit *kit = &prepared->kit;
	struct kit_folder *folder = &kit->skill_folders[kit->folder_count++];
	struct buf word = BUF_INIT;
	int rc = setup_expand(prepared, node, text, &word, err);
	char *path = arena_take(&prepared->arena, path_join(node->dir, word.data));
	const char *real = arena_take(&prepared->arena, path_real(path));

	buf_release(&word);
	while (path[1] && text_ends(path, "/"))
		path[strlen(path) - 1] = '\0';
	folder->name = path_base(text_ends(path, "/.") || text_ends(path, "/..") ? real : path);
	if (rc < 0)
		return -1;
	if (!fs_is_file(arena_format(&prepared->arena, "%s/SKILL.md", path))) {
		err_set(err, ERR_MISSING, "the skill %s is no folder with a SKILL.md",
			path_shown(path));
		return yaml_blame(node, err);
	}
	for (const struct kit_folder *other = kit->skill_folders; other < folder; other++)
		if (text_same(other->name, folder->name))
			return yaml_fail(node, err, "two skills are named '%s'", folder->name);
	*PUSH(kit->skills, kit->skill_count) =
		(struct skill){ folder->name, folder, skill_file_about(real, &prepared->arena) };
	return list_folder(prepared, folder, real, false, err) < 0 ? yaml_blame(node, err) : 0;
}

static int find_plugin(struct prepared_setup *prepared, const struct plugin *plugin,
		       struct err *err)
{
	struct kit *kit = &prepared->kit;
	struct kit_folder *folder = &kit->plugins[kit->plugin_count++];
	struct arena *arena = &prepared->arena;

	folder->name = plugin->name;
	if (!plugin->dir)
		err_set(err, ERR_MISSING, "the plugin %s is no folder", plugin->node->text);
	if (!plugin->dir || list_folder(prepared, folder, plugin->dir, true, err) < 0)
		return yaml_blame(plugin->node, err);
	for (const char **name = folder->files.names.v; *name; name++) {
		const char *dir = arena_take(arena, path_dir(*name));

		if (text_same(*name, arena_format(arena, "skills/%s/SKILL.md", path_base(dir))))
			*PUSH(kit->skills, kit->skill_count) = (struct skill){
				arena_format(arena, "%s:%s", plugin->name, path_base(dir)), NULL,
				skill_file_about(arena_take(arena, path_join(plugin->dir, dir)),
						 arena)
			};
	}
	return 0;
}

static int find_instructions(struct prepared_setup *prepared, struct err *err)
{
	const struct yaml *name = prepared->setup->instructions;
	struct strvec paths = STRVEC_INIT;
	struct buf text = BUF_INIT;
	int rc = instructions_read(name, &text, &paths, err);

	for (const char **path = paths.v; rc == 0 && *path; path++)
		if (guard_copy(prepared->guard, *path, NULL, err) < 0)
			rc = yaml_blame(name, err);
	prepared->kit.instructions = arena_take(&prepared->arena, buf_detach(&text));
	strvec_release(&paths);
	return rc;
}

int kit_find(struct prepared_setup *prepared, struct err *err)
{
	const struct setup *setup = prepared->setup;
	struct kit *kit = &prepared->kit;

	kit_release(kit);
	kit->skill_folders =
		arena_alloc(&prepared->arena, setup->skills.n, sizeof(*kit->skill_folders));
	kit->plugins = arena_alloc(&prepared->arena, setup->plugin_count, sizeof(*kit->plugins));
	for (size_t i = 0; i < setup->skills.n; i++)
		if (find_skill(prepared, setup->skills.v[i], err) < 0)
			return -1;
	for (size_t i = 0; i < setup->plugin_count; i++)
		if (find_plugin(prepared, &setup->plugins[i], err) < 0)
			return -1;
	return setup->instructions ? find_instructions(prepared, err) : 0;
}

/* The CLI's own settings do not hold against a command's choice of model. */
static int drop_model_choice(const char *dir, const char *name, struct err *err)
{
	char *path = path_join(dir, name);
	struct buf text = BUF_INIT;
	struct err not_text;
	int rc = 0;

	if (fs_read_text(path, YAML_MAX_BYTES, &text, &not_text) == 0 &&
	    front_matter_remove(&text, LIST("model", "effort")))
		rc = fs_write(path, text.data, text.len, err);
	buf_release(&text);
	free(path);
	return rc;
}

static int stage(struct prepared_setup *prepared, struct kit_folder *folder, struct err *err)
{
	const struct tool_files *files = &folder->files;
	struct hash digest;

	folder->copy = arena_format(&prepared->arena, "%s/%s/%s", prepared->kit.scratch,
				    files->is_plugin ? "plugins" : "skills", folder->name);
	if (tool_files_copy(files, folder->copy, err) < 0 ||
	    tool_files_digest(files, folder->copy, &digest, err) < 0)
		return -1;
	if (!text_same(digest.hex, folder->digest.hex))
		return err_set(err, ERR_REFUSED, "%s was changed while it was read",
			       path_shown(files->dir));
	/* The harness starts the servers, and their secrets are not for the agent. */
	if (files->is_plugin && list_has(files->names.v, PLUGIN_SERVERS) &&
	    fs_write(arena_take(&prepared->arena, path_join(folder->copy, PLUGIN_SERVERS)), "{}", 2,
		     err) < 0)
		return -1;
	for (const char **name = files->names.v; *name && !prepared->setup->may_change_model;
	     name++)
		if ((files->is_plugin ? text_ends(*name, ".md") : text_same(*name, "SKILL.md")) &&
		    drop_model_choice(folder->copy, *name, err) < 0)
			return -1;
	return 0;
}

int kit_stage(struct prepared_setup *prepared, struct err *err)
{
	struct kit *kit = &prepared->kit;

	if (!kit->folder_count && !kit->plugin_count)
		return 0;
	kit->scratch = scratch_new(err);
	for (size_t i = 0; kit->scratch && i < kit->folder_count + kit->plugin_count; i++)
		if (stage(prepared,
			  i < kit->folder_count ? &kit->skill_folders[i]
						: &kit->plugins[i - kit->folder_count],
			  err) < 0)
			return -1;
	return kit->scratch ? 0 : -1;
}

void kit_release(struct kit *kit)
{
	for (size_t i = 0; i < kit->folder_count; i++)
		strvec_release(&kit->skill_folders[i].files.names);
	for (size_t i = 0; i < kit->plugin_count; i++)
		strvec_release(&kit->plugins[i].files.names);
	scratch_free(kit->scratch);
	free(kit->skills);
	*kit = (struct kit){ 0 };
}

/* A skill goes by its folder's name or its own, and in a plugin with or without the plugin's. */
static bool goes_by(const struct skill *skill, const char *word, size_t len)
{
	const char *colon = strchr(skill->name, ':');
	size_t prefix = colon ? (size_t)(colon + 1 - skill->name) : 0;
	const char *names[] = { skill->name + prefix, skill->about.name };

	if (len > prefix && strncmp(word, skill->name, prefix) == 0) {
		word += prefix;
		len -= prefix;
	}
	for (size_t i = 0; i < COUNT(names); i++)
		if (names[i] && strlen(names[i]) == len && strncmp(word, names[i], len) == 0)
			return true;
	return false;
}

static const struct skill *skill_named(const struct kit *kit, const char *word)
{
	for (size_t i = 0; i < kit->skill_count; i++)
		if (goes_by(&kit->skills[i], word, strcspn(word, " \t\n")))
			return &kit->skills[i];
	return NULL;
}

static bool is_of_plugin(const struct kit *kit, const char *word)
{
	for (size_t i = 0; i < kit->plugin_count; i++)
		if (text_starts(word, kit->plugins[i].name) &&
		    word[strlen(kit->plugins[i].name)] == ':')
			return true;
	return false;
}

const struct skill *kit_skill_asked(const struct kit *kit, const char *prompt)
{
	return *prompt == '/' ? skill_named(kit, prompt + 1) : NULL;
}

bool kit_is_asked(const struct kit *kit, const char *prompt)
{
	return *prompt == '/' && (skill_named(kit, prompt + 1) || is_of_plugin(kit, prompt + 1));
}

/* An agent with no tool for skills reads the file. */
static bool reads_skill(const struct kit *kit, const char *arguments)
{
	bool found = false;

	for (size_t i = 0; !found && i < kit->folder_count; i++) {
		char *path = xformat("skills/%s/SKILL.md", kit->skill_folders[i].name);

		found = strstr(arguments, path) != NULL;
		free(path);
	}
	return found;
}

bool kit_is_called(const struct kit *kit, const char *tool, const char *arguments)
{
	cJSON *input;
	const char *name;
	bool found;

	if (!list_has(LIST("Skill", "Agent", "Task"), tool))
		return reads_skill(kit, arguments);
	input = json_parse(arguments, strlen(arguments));
	name = json_text_or(input, "skill", json_text_or(input, "subagent_type", ""));
	name += *name == '/';
	found = is_of_plugin(kit, name) || (text_same(tool, "Skill") && skill_named(kit, name));
	cJSON_Delete(input);
	return found;
}
