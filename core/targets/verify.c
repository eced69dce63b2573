#include "core/targets/verify.h"

#include "core/os/fs.h"
#include "core/targets/cache.h"
#include "core/targets/seed.h"
#include "core/util/json.h"
#include "core/util/text.h"

struct check {
	const struct study *study;
	const struct catalog *catalog;
	struct strvec listed; /* the real paths of all that the catalog or a question names */
	long long seed;
	cJSON *findings;
};

static void report(struct check *check, const char *kind, const char *path, const char *detail)
{
	cJSON *finding = json_add_object(check->findings, NULL);

	json_add_text(finding, "kind", kind);
	json_add_text(finding, "path", path_shown(path));
	json_add_text(finding, "detail", detail);
}

/* Notes that `node` names a path. */
static void list(struct check *check, const char *path, const struct yaml *node)
{
	char *real = path_real(path), *detail = xformat("%s:%d names it", node->file, node->line);

	if (!list_has(check->listed.v, real) && !fs_exists(real))
		report(check, "missing", path, detail);
	strvec_push_new(&check->listed, real);
	free(detail);
	free(real);
}

static void list_sources(struct check *check, const struct texts *sources)
{
	for (size_t i = 0; i < sources->n; i++) {
		char *path = path_join(sources->node->dir, sources->v[i]);

		list(check, path, sources->node);
		free(path);
	}
}

static void list_question(struct check *check, const struct question *question)
{
	if (question->file)
		list(check, question->file, question->node);
	if (question->scaffold)
		list(check, question->scaffold, question->node);
	list_sources(check, &question->files);
}

static int check_entry(struct check *check, const struct catalog_entry *entry, struct err *err)
{
	struct hash found;

	list_sources(check, &entry->sources);
	list_sources(check, &entry->recipe.sources);
	if (entry->file)
		list(check, entry->file, entry->node);
	if (!entry->file || !fs_exists(entry->file))
		return 0;
	if (hash_path(entry->file, &found, err) < 0)
		return -1;
	if (strcmp(found.hex, entry->sha256) != 0)
		report(check, "changed", entry->file, "its SHA-256 is not the one in the catalog");
	return 0;
}

static bool is_listed(const struct check *check, const char *path)
{
	const char *name = path_base(path);
	char *real = path_real(path);
	bool listed =
		name[0] == '.' || text_starts(name, "README") || text_same(name, "catalog.yaml");

	for (size_t i = 0; !listed && i < check->listed.n; i++)
		listed = path_within(real, check->listed.v[i]);
	free(real);
	return listed;
}

static int find_unlisted(struct check *check, const char *dir, struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc = fs_walk(dir, &files, err);

	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		char *path = path_join(dir, files.v[i]);

		if (!is_listed(check, path))
			report(check, "unlisted", path, "no target uses it");
		free(path);
	}
	strvec_push(&check->listed, dir); /* a catalog within it need not report the same */
	strvec_release(&files);
	return rc;
}

/* A target whose sources are missing has been reported for that. */
static bool is_outdated(const struct check *check, const char *dir,
			const struct catalog_entry *entry, const struct profile *profile)
{
	struct err ignored;
	struct recipe_plan plan;
	bool outdated = recipe_plan_init(&plan, entry, profile, check->seed, &ignored) == 0 &&
			!cache_is_current(dir, &plan);

	recipe_plan_release(&plan);
	return outdated;
}

/* `name` is ID or ID@PROFILE. */
static int check_built(struct check *check, const char *name, struct err *err)
{
	const char *at = strchr(name, '@');
	char *id = xmemdup(name, strcspn(name, "@")), *dir = cache_dir(check->study, name, NULL);
	const struct catalog_entry *entry = catalog_entry(check->catalog, id);
	const struct profile *profile = at ? catalog_profile(check->catalog, at + 1) : NULL;
	struct cached_target cached;
	int rc = cache_read(dir, &cached, err);

	if (check->catalog->file_count && (!entry || (at && !profile)))
		report(check, "unlisted", dir, "the catalog has no such target or profile");
	else if (rc == 0 && !cached.record)
		report(check, "missing", dir, "it lacks `target` or build.json");
	else if (rc == 0 && cached.altered)
		report(check, "changed", dir, "`target` is not the file that build.json describes");
	else if (rc == 0 && entry && is_outdated(check, dir, entry, profile))
		report(check, "changed", dir,
		       "its sources, recipe or seed differ from when it was built");
	cached_target_release(&cached);
	free(dir);
	free(id);
	return rc;
}

static int check_cache(struct check *check, struct err *err)
{
	char *cache = cache_dir(check->study, "", NULL);
	struct strvec names = STRVEC_INIT;
	int rc = fs_is_dir(cache) ? fs_list(cache, &names, err) : 0;

	for (size_t i = 0; rc == 0 && i < names.n; i++)
		if (names.v[i][0] != '.')
			rc = check_built(check, names.v[i], err);
	strvec_release(&names);
	free(cache);
	return rc;
}

int verify_targets(const struct study *study, const struct catalog *catalog, cJSON *findings,
		   struct err *err)
{
	struct check check = {
		.study = study, .catalog = catalog, .listed = STRVEC_INIT, .findings = findings
	};
	int rc = seed_read(study, &check.seed, err);

	for (size_t i = 0; i < study->question_count; i++)
		list_question(&check, &study->questions[i]);
	for (size_t i = 0; i < catalog->shared_count; i++)
		list_sources(&check, &catalog->shared[i]);
	for (size_t i = 0; rc == 0 && i < catalog->entry_count; i++)
		rc = check_entry(&check, &catalog->entries[i], err);
	for (size_t i = 0; rc == 0 && i < catalog->file_count; i++)
		rc = find_unlisted(&check, catalog->files[i]->dir, err);
	if (rc == 0)
		rc = check_cache(&check, err);
	strvec_release(&check.listed);
	return rc;
}
