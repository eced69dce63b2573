#include "core/audit.h"

#include "core/fs.h"
#include "core/json.h"
#include "core/shelf.h"
#include "core/text.h"

struct audit {
	const struct study *study;
	const struct catalog *catalog;
	struct strvec listed; /* the real paths of all that the catalog or a question names */
	long long seed;
	cJSON *findings;
};

static void report(struct audit *audit, const char *kind, const char *path, const char *detail)
{
	cJSON *finding = json_add_object(audit->findings, NULL);

	json_add_text(finding, "kind", kind);
	json_add_text(finding, "path", path_shown(path));
	json_add_text(finding, "detail", detail);
}

/* Notes that `node` names a path. */
static void list(struct audit *audit, const char *path, const struct doc *node)
{
	char *real = path_real(path), *detail = xformat("%s:%d names it", node->file, node->line);

	if (!list_has(audit->listed.v, real) && !fs_exists(real))
		report(audit, "missing", path, detail);
	strvec_push_new(&audit->listed, real);
	free(detail);
	free(real);
}

static void list_sources(struct audit *audit, const struct texts *sources)
{
	for (size_t i = 0; i < sources->n; i++) {
		char *path = path_join(sources->node->dir, sources->v[i]);

		list(audit, path, sources->node);
		free(path);
	}
}

static int check_entry(struct audit *audit, const struct entry *entry, struct err *err)
{
	struct hash found;

	list_sources(audit, &entry->sources);
	list_sources(audit, &entry->recipe.sources);
	if (entry->file)
		list(audit, entry->file, entry->node);
	if (!entry->file || !fs_exists(entry->file))
		return 0;
	if (hash_path(entry->file, &found, err) < 0)
		return -1;
	if (strcmp(found.hex, entry->sha256) != 0)
		report(audit, "changed", entry->file, "its SHA-256 is not the one in the catalog");
	return 0;
}

static bool is_listed(const struct audit *audit, const char *path)
{
	const char *name = path_base(path);
	char *real = path_real(path);
	bool listed =
		name[0] == '.' || text_starts(name, "README") || text_same(name, "catalog.yaml");

	for (size_t i = 0; !listed && i < audit->listed.n; i++)
		listed = path_within(real, audit->listed.v[i]);
	free(real);
	return listed;
}

static int find_unlisted(struct audit *audit, const char *dir, struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc = fs_walk(dir, &files, err);

	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		char *path = path_join(dir, files.v[i]);

		if (!is_listed(audit, path))
			report(audit, "unlisted", path, "no target uses it");
		free(path);
	}
	strvec_push(&audit->listed, dir); /* a catalog within it need not report the same */
	strvec_release(&files);
	return rc;
}

/* A target whose sources are missing has been reported for that. */
static bool is_outdated(const struct audit *audit, const char *dir, const struct entry *entry,
			const struct profile *profile)
{
	struct err ignored;
	struct job job;
	bool outdated = job_init(&job, entry, profile, audit->seed, &ignored) == 0 &&
			!shelf_is_current(dir, &job);

	job_release(&job);
	return outdated;
}

/* `name` is ID or ID@PROFILE. */
static int check_built(struct audit *audit, const char *name, struct err *err)
{
	const char *at = strchr(name, '@');
	char *id = xmemdup(name, strcspn(name, "@")), *dir = shelf_dir(audit->study, name, NULL);
	const struct entry *entry = catalog_entry(audit->catalog, id);
	const struct profile *profile = at ? catalog_profile(audit->catalog, at + 1) : NULL;
	struct shelved shelved;
	int rc = shelf_read(dir, &shelved, err);

	if (audit->catalog->file_count && (!entry || (at && !profile)))
		report(audit, "unlisted", dir, "the catalog has no such target or profile");
	else if (rc == 0 && !shelved.record)
		report(audit, "missing", dir, "it lacks `target` or build.json");
	else if (rc == 0 && shelved.altered)
		report(audit, "changed", dir, "`target` is not the file that build.json describes");
	else if (rc == 0 && entry && is_outdated(audit, dir, entry, profile))
		report(audit, "changed", dir,
		       "its sources, recipe or seed differ from when it was built");
	shelved_release(&shelved);
	free(dir);
	free(id);
	return rc;
}

static int check_shelf(struct audit *audit, struct err *err)
{
	char *shelf = shelf_dir(audit->study, "", NULL);
	struct strvec names = STRVEC_INIT;
	int rc = fs_is_dir(shelf) ? fs_list(shelf, &names, err) : 0;

	for (size_t i = 0; rc == 0 && i < names.n; i++)
		if (names.v[i][0] != '.')
			rc = check_built(audit, names.v[i], err);
	strvec_release(&names);
	free(shelf);
	return rc;
}

int audit_catalog(const struct study *study, const struct catalog *catalog, cJSON *findings,
		  struct err *err)
{
	struct audit audit = { study, catalog, STRVEC_INIT, PUBLIC_SEED, findings };
	int rc = shelf_read_seed(study, &audit.seed, err);

	for (size_t i = 0; i < study->question_count; i++)
		if (study->questions[i].file)
			list(&audit, study->questions[i].file, study->questions[i].node);
	for (size_t i = 0; i < catalog->shared_count; i++)
		list_sources(&audit, &catalog->shared[i]);
	for (size_t i = 0; rc == 0 && i < catalog->entry_count; i++)
		rc = check_entry(&audit, &catalog->entries[i], err);
	for (size_t i = 0; rc == 0 && i < catalog->file_count; i++)
		rc = find_unlisted(&audit, catalog->files[i]->dir, err);
	if (rc == 0)
		rc = check_shelf(&audit, err);
	strvec_release(&audit.listed);
	return rc;
}
