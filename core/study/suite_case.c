#include "core/study/suite_case.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/front_matter.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define DEFAULT_TURNS 10
#define DEFAULT_SECONDS 300

/* Reads whichever of a case's fields a mapping has. Like the command, it passes over others. */
static int read_fields(struct arena *arena, const struct yaml *map, struct suite_case *found,
		       struct err *err)
{
	const struct field fields[] = {
		{ "name", FIELD_TEXT, &found->name },
		{ "tags", FIELD_TEXTS, &found->tags },
		{ "plugins", FIELD_TEXTS, &found->plugins },
		{ "prompt", FIELD_TEXT, &found->prompt },
		{ "max_turns", FIELD_INTEGER, &found->turns, false, 1, 200 },
		{ "timeout_seconds", FIELD_NUMBER, &found->seconds, false, 1, 3600 },
		{ "allowed_tools", FIELD_TEXTS, &found->tools },
		{ "append_system_prompt", FIELD_TEXT, &found->system_prompt_add },
		{ "env", FIELD_PAIRS, &found->env },
		{ "scaffold_script", FIELD_TEXT, &found->scaffold },
		{ "history_file", FIELD_TEXT, &found->history },
		{ "add_dirs", FIELD_TEXTS, &found->add_dirs },
		{ 0 },
	};

	for (const struct field *field = fields; field->name; field++) {
		struct yaml only = *map;

		only.items = yaml_get(map, field->name);
		only.count = 1;
		if (only.items && yaml_fields(arena, &only, "a case", fields, err) < 0)
			return -1;
	}
	return 0;
}

/* The members of `map` that have these names. */
static const struct yaml *part_of(struct arena *arena, const struct yaml *map,
				  const char *const *names)
{
	struct yaml *part = yaml_overlay(arena, map, NULL, NULL),
		    *items = (struct yaml *)part->items;

	part->count = 0;
	for (size_t i = 0; i < map->count; i++)
		if (list_has(names, map->items[i].name))
			items[part->count++] = map->items[i];
	return part;
}

static int read_yaml(struct arena *arena, const char *path, struct suite_case *found,
		     struct err *err)
{
	const struct {
		const char *level;
		const char *const *fields;
	} levels[] = {
		{ NULL, LIST("name", "tags", "plugins") },
		{ "execution", LIST("prompt", "max_turns", "timeout_seconds", "allowed_tools",
				    "append_system_prompt", "env") },
		{ "context", LIST("scaffold_script", "history_file", "add_dirs") },
	};
	const struct yaml *root = yaml_load(arena, path, err), *graders = yaml_get(root, "graders");
	const char *version = yaml_text(root, "schema_version");

	if (!root)
		return -1;
	found->place = *root;
	if (!version || !text_starts(version, "1."))
		return yaml_fail(root, err, "a case needs 'schema_version', such as \"1.1\"");
	for (size_t i = 0; i < COUNT(levels); i++) {
		const struct yaml *map = levels[i].level ? yaml_get(root, levels[i].level) : root;

		if (map &&
		    read_fields(arena, part_of(arena, map, levels[i].fields), found, err) < 0)
			return -1;
	}
	if (graders && graders->type != YAML_LIST)
		return yaml_fail(graders, err, "'graders' must be a list");
	for (size_t i = 0; graders && i < graders->count; i++)
		PUSH(found->graders, found->grader_count)->node = &graders->items[i];
	return 0;
}

static int read_prompt(struct arena *arena, const char *path, struct suite_case *found,
		       struct err *err)
{
	const char *const *known =
		LIST("schema_version", "name", "description", "expected_outcome", "tags", "plugins",
		     "runs", "model", "max_turns", "timeout_seconds", "allowed_tools",
		     "append_system_prompt", "env", "artifact_publish", "growthbook_overrides");
	struct front_matter file;

	if (front_matter_load(arena, path, &file, err) < 0)
		return -1;
	if (!found->place.file)
		found->place = file.place;
	if (*file.body)
		found->prompt = file.body;
	for (size_t i = 0; file.head && i < file.head->count; i++)
		if (!list_has(known, file.head->items[i].name))
			return yaml_fail(&file.head->items[i], err,
					 "a case has no field '%s'; the nearest known is '%s'",
					 file.head->items[i].name,
					 text_nearest(file.head->items[i].name, known));
	return file.head ? read_fields(arena, file.head, found, err) : 0;
}

static int read_grader(struct arena *arena, const char *path, struct suite_case *found,
		       struct err *err)
{
	const char *name = path_base(path);
	struct front_matter file;

	if (!text_ends(name, ".md") || !fs_is_file(path))
		return 0;
	if (front_matter_load(arena, path, &file, err) < 0)
		return -1;
	if (!file.head)
		return 0;
	strvec_push(&found->files, path);
	*PUSH(found->graders, found->grader_count) =
		(struct grader){ file.head, arena_memdup(arena, name, strlen(name) - strlen(".md")),
				 file.body };
	return 0;
}

static int read_graders(struct arena *arena, struct suite_case *found, struct err *err)
{
	const char *dir = arena_format(arena, "%s/graders", found->dir);
	struct strvec names = STRVEC_INIT;
	int rc = fs_is_dir(dir) ? fs_list(dir, &names, err) : 0;

	for (size_t i = 0; rc == 0 && i < names.n; i++)
		rc = read_grader(arena, arena_take(arena, path_join(dir, names.v[i])), found, err);
	strvec_release(&names);
	return rc;
}

int suite_case_read(struct arena *arena, struct suite_case *found, struct err *err)
{
	static const struct {
		const char *name;
		int (*read)(struct arena *, const char *, struct suite_case *, struct err *);
	} forms[] = { { "case.yaml", read_yaml }, { "prompt.md", read_prompt } };

	found->name = path_base(found->dir);
	found->turns = DEFAULT_TURNS;
	found->seconds = DEFAULT_SECONDS;
	for (size_t i = 0; i < COUNT(forms); i++) {
		const char *path = arena_take(arena, path_join(found->dir, forms[i].name));

		if (!fs_is_file(path))
			continue;
		strvec_push(&found->files, path);
		if (forms[i].read(arena, path, found, err) < 0)
			return -1;
	}
	if (read_graders(arena, found, err) < 0)
		return -1;
	if (!found->prompt || !found->grader_count)
		return yaml_fail(&found->place, err, "the case has no %s",
				 found->prompt ? "grader" : "prompt");
	return 0;
}

void suite_case_release(struct suite_case *found)
{
	strvec_release(&found->files);
	free(found->graders);
}
