#include "core/targets/verify.h"

#include "core/os/fs.h"
#include "core/targets/cache.h"
#include "core/util/json.h"
#include "core/util/text.h"

struct inventory {
	const struct study *study;
	const struct catalog *catalog;
	struct strvec listed; /* the real paths of all that the catalog or a question names */
	long long seed;
	cJSON *findings;
};

static void report(struct inventory *inventory, const char *kind, const char *path,
		   const char *detail)
{
	cJSON *finding = json_add_object(inventory->findings, NULL);

	json_add_text(finding, "kind", kind);
	json_add_text(finding, "path", path_shown(path));
	json_add_text(finding, "detail", detail);
}

/* Notes that `node` names a path. */
static void list(struct inventory *inventory, const char *path, const struct yaml *node)
{
	char *real = path_real(path), *detail = xformat("%s:%d names it", node->file, node->line);

	if (!list_has(inventory->listed.v, real) && !fs_exists(real))
		report(inventory, "missing", path, detail);
	strvec_push_new(&inventory->listed, real);
	free(detail);
	free(real);
}

static void list_sources(struct inventory *inventory, const struct texts *sources)
{
	for (size_t i = 0; i < sources->n; i++) {
		char *path = path_join(sources->node->dir, sources->v[i]);

		list(inventory, path, sources->node);
		free(path);
	}
}

static int check_entry(struct inventory *inventory, const struct catalog_entry *entry,
		       struct err *err)
{
	struct hash found;

	list_sources(inventory, &entry->sources);
	list_sources(inventory, &entry->recipe.sources);
	if (entry->file)
		list(inventory, entry->file, entry->node);
	if (!entry->file || !fs_exists(entry->file))
		return 0;
	if (hash_path(entry->file, &found, err) < 0)
		return -1;
	if (strcmp(found.hex, entry->sha256) != 0)
		report(inventory, "changed", entry->file,
		       "its SHA-256 is not the one in the catalog");
	return 0;
}

static bool is_listed(const struct inventory *inventory, const char *path)
{
	const char *name = path_base(path);
	char *real = path_real(path);
	bool listed =
		name[0] == '.' || text_starts(name, "README") || text_same(name, "catalog.yaml");

	for (size_t i = 0; !listed && i < inventory->listed.n; i++)
		listed = path_within(real, inventory->listed.v[i]);
	free(real);
	return listed;
}

static int find_unlisted(struct inventory *inventory, const char *dir, struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc = fs_walk(dir, &files, err);

	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		char *path = path_join(dir, files.v[i]);

		if (!is_listed(inventory, path))
			report(inventory, "unlisted", path, "no target uses it");
		free(path);
	}
	strvec_push(&inventory->listed, dir); /* a catalog within it need not report the same */
	strvec_release(&files);
	return rc;
}

/* A target whose sources are missing has been reported for that. */
static bool is_outdated(const struct inventory *inventory, const char *dir,
			const struct catalog_entry *entry, const struct profile *profile)
{
	struct err ignored;
	struct recipe_plan plan;
	bool outdated = recipe_plan_init(&plan, entry, profile, inventory->seed, &ignored) == 0 &&
			!cache_is_current(dir, &plan);

	recipe_plan_release(&plan);
	return outdated;
}

/* `name` is ID or ID@PROFILE. */
static int check_built(struct inventory *inventory, const char *name, struct err *err)
{
	const char *at = strchr(name, '@');
	char *id = xmemdup(name, strcspn(name, "@")),
	     *dir = cache_dir(inventory->study, name, NULL);
	const struct catalog_entry *entry = catalog_entry(inventory->catalog, id);
	const struct profile *profile = at ? catalog_profile(inventory->catalog, at + 1) : NULL;
	struct cached_target cached;
	int rc = cache_read(dir, &cached, err);

	if (inventory->catalog->file_count && (!entry || (at && !profile)))
		report(inventory, "unlisted", dir, "the catalog has no such target or profile");
	else if (rc == 0 && !cached.record)
		report(inventory, "missing", dir, "it lacks `target` or build.json");
	else if (rc == 0 && cached.altered)
		report(inventory, "changed", dir,
		       "`target` is not the file that build.json describes");
	else if (rc == 0 && entry && is_outdated(inventory, dir, entry, profile))
		report(inventory, "changed", dir,
		       "its sources, recipe or seed differ from when it was built");
	cached_target_release(&cached);
	free(dir);
	free(id);
	return rc;
}

static int check_cache(struct inventory *inventory, struct err *err)
{
	char *cache = cache_dir(inventory->study, "", NULL);
	struct strvec names = STRVEC_INIT;
	int rc = fs_is_dir(cache) ? fs_list(cache, &names, err) : 0;

	for (size_t i = 0; rc == 0 && i < names.n; i++)
		if (names.v[i][0] != '.')
			rc = check_built(inventory, names.v[i], err);
	strvec_release(&names);
	free(cache);
	return rc;
}

int verify_targets(const struct study *study, const struct catalog *catalog, cJSON *findings,
		   struct err *err)
{
	struct inventory inventory = { study, catalog, STRVEC_INIT, PUBLIC_SEED, findings };
	int rc = cache_read_seed(study, &inventory.seed, err);

	for (size_t i = 0; i < study->question_count; i++)
		if (study->questions[i].file)
			list(&inventory, study->questions[i].file, study->questions[i].node);
	for (size_t i = 0; i < catalog->shared_count; i++)
		list_sources(&inventory, &catalog->shared[i]);
	for (size_t i = 0; rc == 0 && i < catalog->entry_count; i++)
		rc = check_entry(&inventory, &catalog->entries[i], err);
	for (size_t i = 0; rc == 0 && i < catalog->file_count; i++)
		rc = find_unlisted(&inventory, catalog->files[i]->dir, err);
	if (rc == 0)
		rc = check_cache(&inventory, err);
	strvec_release(&inventory.listed);
	return rc;
}
