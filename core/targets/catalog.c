#include "core/targets/catalog.h"

#include <ctype.h>
#include <strings.h>

#include "core/os/fs.h"
#include "core/util/text.h"

/* The items of one top-level field, over all the files. */
struct section {
	const struct yaml **v;
	size_t n;
};

struct reader {
	struct arena *arena;
	struct catalog *catalog;
	struct section files, recipes, profiles, targets;
};

/* A mapping's member goes by its own name, and a target by its id. */
static const char *item_name(const struct yaml *item)
{
	const struct yaml *id = yaml_get(item, "id");

	if (item->name)
		return item->name;
	return id && id->text ? id->text : "";
}

/* Names that differ only in case would share a folder on some file systems. */
static int add_items(struct section *section, const char *what, const struct yaml *items,
		     struct err *err)
{
	for (size_t i = 0; items && i < items->count; i++) {
		const struct yaml *item = &items->items[i];
		const char *name = item_name(item);

		for (size_t j = 0; *name && j < section->n; j++)
			if (strcasecmp(item_name(section->v[j]), name) == 0)
				return yaml_fail(
					item, err, "the %s '%s' is repeated; it is also at %s:%d",
					what, name, section->v[j]->file, section->v[j]->line);
		*PUSH(section->v, section->n) = item;
	}
	return 0;
}

static int not_found(const struct yaml *node, const char *what, const char *name,
		     const struct section *section, struct err *err)
{
	struct strvec names = STRVEC_INIT;

	for (size_t i = 0; i < section->n; i++)
		strvec_push(&names, item_name(section->v[i]));
	if (names.n)
		yaml_fail(node, err, "the catalog has no %s '%.80s'; the nearest is '%s'", what,
			  name, text_nearest(name, names.v));
	else
		yaml_fail(node, err, "the catalog has no %s '%.80s', nor any other", what, name);
	strvec_release(&names);
	return -1;
}

static int read_file(struct reader *reader, const char *dir, struct err *err)
{
	const char *path = arena_take(reader->arena, path_join(dir, "catalog.yaml"));
	const struct yaml *root, *recipes = NULL, *profiles = NULL, *targets = NULL;
	const struct field fields[] = {
		{ "format", FIELD_FORMAT, NULL, true },
		{ "recipes", FIELD_MAP, &recipes },
		{ "profiles", FIELD_MAP, &profiles },
		{ "targets", FIELD_LIST, &targets },
		{ 0 },
	};

	if (!fs_exists(path))
		return 0;
	root = yaml_load(reader->arena, path, err);
	if (!root)
		return -1;
	for (size_t i = 0; i < reader->files.n; i++)
		if (strcmp(reader->files.v[i]->dir, root->dir) == 0)
			return 0;
	*PUSH(reader->files.v, reader->files.n) = root;
	if (yaml_fields(reader->arena, root, "the catalog", fields, err) < 0 ||
	    add_items(&reader->recipes, "recipe", recipes, err) < 0 ||
	    add_items(&reader->profiles, "profile", profiles, err) < 0)
		return -1;
	return add_items(&reader->targets, "target", targets, err);
}

static int read_files(struct reader *reader, const char *study_dir, struct err *err)
{
	const char *dir = arena_take(reader->arena, path_join(study_dir, "targets"));
	struct strvec names = STRVEC_INIT;
	int rc;

	if (!fs_is_dir(dir))
		return 0;
	rc = read_file(reader, dir, err) < 0 ? -1 : fs_list(dir, &names, err);
	for (size_t i = 0; rc == 0 && i < names.n; i++)
		rc = read_file(reader, arena_take(reader->arena, path_join(dir, names.v[i])), err);
	strvec_release(&names);
	return rc;
}

static int check_argv(const struct texts *argv, struct err *err)
{
	if (argv->v && (!argv->n || !*argv->v[0]))
		return yaml_fail(argv->node, err, "'%s' names no program", argv->node->name);
	if (argv->v && argv->node->type == YAML_SCALAR && strchr(argv->v[0], ' '))
		return yaml_fail(argv->node, err,
				 "'%s' is a list of words; for a shell line, write [sh, -c, '...']",
				 argv->node->name);
	return 0;
}

static int check_env(const struct yaml *env, struct err *err)
{
	for (size_t i = 0; env && i < env->count; i++) {
		const struct yaml *pair = &env->items[i];

		if (!*pair->name || strchr(pair->name, '='))
			return yaml_fail(pair, err, "'%.80s' cannot name a variable", pair->name);
		if (list_has(LIST("SEED", "TARGET_ID"), pair->name))
			return yaml_fail(pair, err, "%s is set by the build itself", pair->name);
	}
	return 0;
}

static int check_recipe(const struct recipe *recipe, struct err *err)
{
	if (check_argv(&recipe->command, err) < 0 || check_argv(&recipe->compiler, err) < 0)
		return -1;
	return check_env(recipe->env, err);
}

static int read_recipe(struct arena *arena, const struct yaml *node, struct recipe *recipe,
		       struct err *err)
{
	const struct field fields[] = {
		{ "command", FIELD_TEXTS, &recipe->command, true },
		{ "compiler", FIELD_TEXTS, &recipe->compiler },
		{ "env", FIELD_PAIRS, &recipe->env },
		{ "sources", FIELD_TEXTS, &recipe->sources },
		{ 0 },
	};

	if (yaml_fields(arena, node, "a recipe", fields, err) < 0)
		return -1;
	return check_recipe(recipe, err);
}

static int read_profile(struct arena *arena, const struct yaml *node, struct profile *profile,
			struct err *err)
{
	const struct field fields[] = {
		{ "env", FIELD_PAIRS, &profile->recipe.env },
		{ "about", FIELD_TEXT, &profile->about },
		{ "command", FIELD_TEXTS, &profile->recipe.command },
		{ "compiler", FIELD_TEXTS, &profile->recipe.compiler },
		{ "sources", FIELD_TEXTS, &profile->recipe.sources },
		{ "after", FIELD_TEXTS, &profile->after },
		{ "reveals", FIELD_BOOL, &profile->reveals },
		{ 0 },
	};

	profile->name = node->name;
	if (!yaml_is_name(node->name))
		return yaml_fail(node, err,
				 "a profile's name takes only letters, digits and _ . + -");
	if (yaml_fields(arena, node, "a profile", fields, err) < 0 ||
	    check_recipe(&profile->recipe, err) < 0)
		return -1;
	return check_argv(&profile->after, err);
}

/* Leaves room for one licence more: a pinned file's own. */
static int read_licences(struct arena *arena, const struct yaml *list, struct catalog_entry *entry,
			 struct err *err)
{
	entry->licence_count = list ? list->count : 0;
	entry->licences = arena_alloc(arena, entry->licence_count + 1, sizeof(*entry->licences));
	for (size_t i = 0; list && i < list->count; i++) {
		struct licence *licence = &entry->licences[i];
		const struct field fields[] = {
			{ "name", FIELD_TEXT, &licence->name, true },
			{ "licence", FIELD_TEXT, &licence->licence, true },
			{ "version", FIELD_TEXT, &licence->version },
			{ "source", FIELD_TEXT, &licence->source },
			{ 0 },
		};

		if (yaml_fields(arena, &list->items[i], "third-party code", fields, err) < 0)
			return -1;
	}
	return 0;
}

/* Fails on the first of these fields that the target has, or on the first that it lacks. */
static int expect_fields(const struct yaml *node, const char *const *names, bool wanted,
			 const char *kind, struct err *err)
{
	for (; *names; names++) {
		const struct yaml *field = yaml_get(node, *names);

		if (wanted && !field)
			return yaml_fail(node, err, "a target %s lacks '%s'", kind, *names);
		if (!wanted && field)
			return yaml_fail(field, err, "a target %s takes no '%s'", kind, *names);
	}
	return 0;
}

static int finish_pinned(struct arena *arena, struct catalog_entry *entry, struct err *err)
{
	const char *kind = "with 'file' or 'url'";
	const struct yaml *node = entry->node;
	char *sha256;

	if (entry->file && entry->url)
		return yaml_fail(node, err, "a target takes 'file' or 'url', not both");
	if (expect_fields(node, LIST("sha256", "source", "licence"), true, kind, err) < 0 ||
	    expect_fields(node, LIST("recipe", "sources", "env", "seeded"), false, kind, err) < 0)
		return -1;
	if (entry->url && !text_starts(entry->url, "https://") &&
	    !text_starts(entry->url, "http://"))
		return yaml_fail(yaml_get(node, "url"), err,
				 "'url' must start with https:// or http://");
	sha256 = arena_strdup(arena, entry->sha256);
	for (char *digit = sha256; *digit; digit++)
		*digit = (char)tolower((unsigned char)*digit);
	if (strlen(sha256) != 64 || strspn(sha256, "0123456789abcdef") != 64)
		return yaml_fail(yaml_get(node, "sha256"), err, "'sha256' must be 64 hex digits");
	entry->sha256 = sha256;
	if (entry->file)
		entry->file = arena_take(arena, path_join(node->dir, entry->file));
	return 0;
}

static int finish_built(struct reader *reader, struct catalog_entry *entry, struct err *err)
{
	const struct yaml *node = entry->node, *recipe = yaml_get(node, "recipe");

	if (!recipe)
		return yaml_fail(node, err, "a target needs one of 'recipe', 'file' and 'url'");
	if (expect_fields(node, LIST("sha256", "source", "licence"), false, "with a recipe", err) <
		    0 ||
	    check_env(entry->env, err) < 0)
		return -1;
	if (!entry->sources.v) {
		const char **own = arena_alloc(reader->arena, 2, sizeof(*own));

		own[0] = entry->id;
		entry->sources = (struct texts){ own, 1, node };
	}
	if (recipe->type != YAML_SCALAR)
		return read_recipe(reader->arena, recipe, &entry->recipe, err);
	for (size_t i = 0; i < reader->recipes.n; i++)
		if (strcmp(reader->recipes.v[i]->name, recipe->text) == 0)
			return read_recipe(reader->arena, reader->recipes.v[i], &entry->recipe,
					   err);
	return not_found(recipe, "recipe", recipe->text, &reader->recipes, err);
}

static int read_entry(struct reader *reader, const struct yaml *node, struct catalog_entry *entry,
		      struct err *err)
{
	const struct yaml *recipe, *third_party = NULL;
	struct licence own = { 0 };
	const struct field fields[] = {
		{ "id", FIELD_NAME, &entry->id, true },
		{ "about", FIELD_TEXT, &entry->about },
		{ "tier", FIELD_TEXT, &entry->tier },
		{ "recipe", FIELD_ANY, &recipe },
		{ "sources", FIELD_TEXTS, &entry->sources },
		{ "env", FIELD_PAIRS, &entry->env },
		{ "seeded", FIELD_BOOL, &entry->seeded },
		{ "reveals", FIELD_BOOL, &entry->reveals },
		{ "third_party", FIELD_LIST, &third_party },
		{ "file", FIELD_TEXT, &entry->file },
		{ "url", FIELD_TEXT, &entry->url },
		{ "sha256", FIELD_TEXT, &entry->sha256 },
		{ "source", FIELD_TEXT, &own.source },
		{ "licence", FIELD_TEXT, &own.licence },
		{ 0 },
	};

	entry->node = node;
	if (yaml_fields(reader->arena, node, "a target", fields, err) < 0 ||
	    read_licences(reader->arena, third_party, entry, err) < 0)
		return -1;
	if (!entry->file && !entry->url)
		return finish_built(reader, entry, err);
	own.name = entry->id;
	entry->licences[entry->licence_count++] = own;
	return finish_pinned(reader->arena, entry, err);
}

static int read_sections(struct reader *reader, struct err *err)
{
	struct catalog *catalog = reader->catalog;
	struct arena *arena = reader->arena;

	catalog->files = arena_alloc(arena, reader->files.n, sizeof(const struct yaml *));
	for (size_t i = 0; i < reader->files.n; i++)
		catalog->files[catalog->file_count++] = reader->files.v[i];
	catalog->shared = arena_alloc(arena, reader->recipes.n + reader->profiles.n,
				      sizeof(*catalog->shared));
	for (size_t i = 0; i < reader->recipes.n; i++) {
		struct recipe recipe = { 0 };

		if (read_recipe(arena, reader->recipes.v[i], &recipe, err) < 0)
			return -1;
		catalog->shared[catalog->shared_count++] = recipe.sources;
	}
	catalog->profile_count = reader->profiles.n;
	catalog->profiles = arena_alloc(arena, reader->profiles.n, sizeof(*catalog->profiles));
	for (size_t i = 0; i < reader->profiles.n; i++) {
		if (read_profile(arena, reader->profiles.v[i], &catalog->profiles[i], err) < 0)
			return -1;
		catalog->shared[catalog->shared_count++] = catalog->profiles[i].recipe.sources;
	}
	catalog->entry_count = reader->targets.n;
	catalog->entries = arena_alloc(arena, reader->targets.n, sizeof(*catalog->entries));
	for (size_t i = 0; i < reader->targets.n; i++)
		if (read_entry(reader, reader->targets.v[i], &catalog->entries[i], err) < 0)
			return -1;
	return 0;
}

static int check_study(const struct reader *reader, const struct study *study, struct err *err)
{
	for (size_t i = 0; i < study->question_count; i++) {
		const struct question *question = &study->questions[i];

		if (question->target && !catalog_entry(reader->catalog, question->target))
			return not_found(yaml_get(question->node, "target"), "target",
					 question->target, &reader->targets, err);
	}
	for (size_t i = 0; i < study->setup_count; i++) {
		const struct setup *setup = &study->setups[i];
		const struct yaml *field = yaml_get(setup->node, "build");

		if (field && setup->build && !catalog_profile(reader->catalog, setup->build))
			return not_found(field, "profile", setup->build, &reader->profiles, err);
	}
	return 0;
}

int catalog_load(struct arena *arena, const struct study *study, struct catalog *catalog,
		 struct err *err)
{
	struct reader reader = { .arena = arena, .catalog = catalog };
	int rc = 0;

	for (const char **dir = study->dirs; rc == 0 && *dir; dir++)
		rc = read_files(&reader, *dir, err);
	if (rc == 0 && reader.files.n)
		rc = read_sections(&reader, err) < 0 ? -1 : check_study(&reader, study, err);
	free(reader.files.v);
	free(reader.recipes.v);
	free(reader.profiles.v);
	free(reader.targets.v);
	return rc;
}

const struct catalog_entry *catalog_entry(const struct catalog *catalog, const char *id)
{
	for (size_t i = 0; i < catalog->entry_count; i++)
		if (text_same(catalog->entries[i].id, id))
			return &catalog->entries[i];
	return NULL;
}

const struct profile *catalog_profile(const struct catalog *catalog, const char *name)
{
	for (size_t i = 0; i < catalog->profile_count; i++)
		if (text_same(catalog->profiles[i].name, name))
			return &catalog->profiles[i];
	return NULL;
}
