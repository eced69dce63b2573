#include "core/targets/targets.h"

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/targets/cache.h"
#include "core/targets/leak.h"
#include "core/targets/verify.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"

/* One answer of builds_get. */
struct slot {
	struct slot *next;
	const char *name; /* the folder on the shelf, or the question's file */
	enum build_mode mode;
	cJSON *record;
	struct binary binary;
};

struct builds {
	const struct study *study;
	struct catalog catalog;
	struct slot *slots;
	struct arena arena;
};

struct builds *builds_open(const struct study *study, struct err *err)
{
	struct builds *builds = xcalloc(1, sizeof(*builds));

	builds->study = study;
	if (catalog_load(&builds->arena, study, &builds->catalog, err) < 0) {
		builds_close(builds);
		return NULL;
	}
	return builds;
}

void builds_close(struct builds *builds)
{
	if (!builds)
		return;
	for (struct slot *slot = builds->slots; slot; slot = slot->next)
		cJSON_Delete(slot->record);
	arena_release(&builds->arena);
	free(builds);
}

/* The target's id, and those of the questions on it. */
static void add_ids(const struct study *study, const char *target, struct strvec *ids)
{
	strvec_push(ids, target);
	for (size_t i = 0; i < study->question_count; i++)
		if (text_same(study->questions[i].target, target))
			strvec_push_new(ids, study->questions[i].id);
}

static bool in_use(const struct builds *builds, const char *target, const cJSON *record)
{
	struct strvec ids = STRVEC_INIT;
	bool used;

	add_ids(builds->study, target, &ids);
	used = shelf_in_use(builds->study, record, ids.v);
	strvec_release(&ids);
	return used;
}

/* Go and Rust always keep the name of the main file, which says nothing. */
static bool is_telling_source(const char *name)
{
	const char *type = strrchr(name, '.');

	return type && !text_starts(name, "main.") &&
	       list_has(LIST(".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".s", ".S", ".rs",
			     ".go", ".zig", ".swift"),
			type);
}

/* Says in `out` what a binary gives away, if anything. `scratch` may be NULL. */
static void find_leak(const struct study *study, const struct build_job *job, const char *scratch,
		      const struct buf *bytes, struct buf *out)
{
	const char *symbols = leak_symbols(bytes);
	struct strvec names = STRVEC_INIT;

	add_ids(study, job->entry->id, &names);
	for (size_t i = 0; i < job->names.n; i++)
		if (is_telling_source(path_base(job->names.v[i])))
			strvec_push(&names, path_base(job->names.v[i]));
	if (job->entry->file)
		strvec_push(&names, path_base(job->entry->file));
	strvec_push(&names, job->entry->node->dir);
	/* A folder at the top, such as /tmp, is named by many a program. */
	if (strchr(study->dir + 1, '/'))
		strvec_push(&names, study->dir);
	if (scratch)
		strvec_push(&names, scratch);
	if (symbols)
		buf_adds(out, symbols);
	for (size_t i = 0; !out->len && i < names.n; i++)
		if (leak_name(bytes, names.v[i]))
			buf_addf(out, "the text '%s'", names.v[i]);
	strvec_release(&names);
}

/* A pinned file is not the user's to change, so it earns one warning, when it is fetched. */
static int check_leaks(const struct study *study, const struct build_job *job, const char *scratch,
		       const struct buf *bytes, struct err *err)
{
	struct buf leak = BUF_INIT;
	int rc = 0;

	if (!job->entry->reveals && !job->profile->reveals)
		find_leak(study, job, scratch, bytes, &leak);
	if (leak.len && !job->entry->sha256)
		rc = err_set(
			err, ERR_FAULT,
			"the binary holds %s, which an agent could read; remove that, or allow "
			"it with `reveals: true` in the catalog",
			leak.data);
	else if (leak.len && scratch)
		log_warn("%s holds %s, which an agent can read", job->entry->id, leak.data);
	buf_release(&leak);
	return rc;
}

/* Runs the job and shelves its binary, unless it is left out. */
static int make(const struct study *study, struct build_job *job, const char *dir, long long seed,
		struct err *err)
{
	char *scratch = scratch_new(err), *target = NULL;
	struct buf bytes = BUF_INIT;
	int rc = -1;

	log_note("%s %s", job->entry->sha256 ? "Fetching" : "Building", path_base(dir));
	if (!scratch || build_job_run(job, scratch, err) < 0)
		goto out;
	target = path_join(scratch, "target");
	if (!job->left_out.len && (fs_read(target, JOB_MAX_BINARY, &bytes, err) < 0 ||
				   check_leaks(study, job, scratch, &bytes, err) < 0 ||
				   shelf_write(dir, job, scratch, seed != PUBLIC_SEED, err) < 0))
		goto out;
	rc = 0;
out:
	buf_release(&bytes);
	free(target);
	scratch_free(scratch);
	return rc;
}

/* Makes the target unless the one on the shelf will do, or must. */
static int make_if_needed(struct builds *builds, struct build_job *job, long long seed,
			  struct slot *slot, struct err *err)
{
	struct shelved old;
	bool keep;
	int rc = shelf_read(slot->name, &old, err);

	keep = old.record && slot->mode != BUILD_AGAIN;
	if (keep && (old.altered || !shelf_is_current(slot->name, job))) {
		keep = in_use(builds, job->entry->id, old.record);
		slot->binary.outdated = keep && !old.altered;
	}
	if (rc == 0 && keep && !slot->binary.outdated && !old.altered)
		rc = check_leaks(builds->study, job, NULL, &old.bytes, err);
	if (rc == 0 && !keep) {
		rc = make(builds->study, job, slot->name, seed, err);
		slot->binary.built = !job->left_out.len;
		if (job->left_out.len)
			slot->binary.left_out = arena_strdup(&builds->arena, job->left_out.data);
	}
	shelved_release(&old);
	return rc;
}

static int update(struct builds *builds, const struct catalog_entry *entry, const char *profile,
		  struct slot *slot, struct err *err)
{
	struct build_job job = { 0 };
	long long seed = PUBLIC_SEED;
	int lock = shelf_lock(builds->study, err), rc = -1;

	if (lock < 0 || (entry->seeded && shelf_read_seed(builds->study, &seed, err) < 0) ||
	    build_job_init(&job, entry, catalog_profile(&builds->catalog, profile), seed, err) < 0)
		goto out;
	rc = make_if_needed(builds, &job, seed, slot, err);
	if (rc < 0)
		err_wrap(err, "cannot build %s", path_base(slot->name));
	else if (slot->binary.outdated)
		log_warn("the sources, recipe or seed of %s have changed, but runs may rest on the "
			 "old "
			 "binary, so it stays; `build --rebuild %s` replaces it",
			 path_base(slot->name), entry->id);
out:
	build_job_release(&job);
	fs_close(&lock);
	return rc;
}

static int take_from_shelf(struct builds *builds, struct slot *slot, struct err *err)
{
	struct binary *binary = &slot->binary;
	struct shelved shelved;
	int rc = shelf_read(slot->name, &shelved, err);

	if (rc == 0 && !shelved.record) {
		binary->left_out = builds->catalog.file_count ? "it is not built yet"
							      : "its binary is not in this folder";
	} else if (rc == 0 && shelved.altered) {
		rc = err_set(err, ERR_REFUSED,
			     "%s/target is not the file that its build.json describes; %s",
			     path_shown(slot->name),
			     builds->catalog.file_count ? "`build --rebuild` replaces it"
							: "copy it again from where it was built");
	} else if (rc == 0) {
		binary->dir = slot->name;
		binary->path = arena_take(&builds->arena, path_join(slot->name, "target"));
		binary->sha256 = shelved.sha256;
		binary->record = slot->record = shelved.record;
		shelved.record = NULL;
	}
	shelved_release(&shelved);
	return rc;
}

static int find_target(struct builds *builds, const struct question *question, const char *profile,
		       struct slot *slot, struct err *err)
{
	const struct catalog_entry *entry = catalog_entry(&builds->catalog, question->target);
	const char *shelf = arena_take(&builds->arena, path_dir(slot->name));

	if (!entry && !fs_is_dir(shelf))
		return doc_fail(
			question->node, err,
			"there is no targets/catalog.yaml to hold the target '%s'; a program "
			"of your own is named with 'file'",
			question->target);
	if (entry && slot->mode != BUILD_NEVER && update(builds, entry, profile, slot, err) < 0)
		return -1;
	return slot->binary.left_out ? 0 : take_from_shelf(builds, slot, err);
}

static int find_file(const struct question *question, struct binary *binary, struct err *err)
{
	if (!fs_is_file(question->file))
		return doc_fail(doc_get(question->node, "file"), err, "'file' names no file: %s",
				path_shown(question->file));
	binary->path = question->file;
	return hash_path(question->file, &binary->sha256, err);
}

/* A profile that sets C flags does nothing to a Go target, say, and the study would not show it. */
static void warn_if_unchanged(const struct builds *builds, const struct slot *fresh)
{
	const char *id = json_text(fresh->record, "id");

	for (const struct slot *other = builds->slots; other; other = other->next)
		if (other->record && json_is(other->record, "id", id) &&
		    strcmp(other->name, fresh->name) != 0 &&
		    strcmp(other->binary.sha256.hex, fresh->binary.sha256.hex) == 0)
			log_warn("%s has the same bytes as %s, so its profile changes nothing",
				 path_base(fresh->name), path_base(other->name));
}

static const struct binary *get(struct builds *builds, const struct question *question,
				const char *profile, enum build_mode mode, struct err *err)
{
	char *name = question->file ? xstrdup(question->file)
				    : shelf_dir(builds->study, question->target, profile);
	struct slot *slot = builds->slots;

	while (slot && (strcmp(slot->name, name) != 0 || slot->mode < mode))
		slot = slot->next;
	if (slot) {
		free(name);
		return &slot->binary;
	}
	slot = arena_alloc(&builds->arena, 1, sizeof(*slot));
	*slot = (struct slot){ builds->slots, arena_take(&builds->arena, name), mode };
	if ((question->file ? find_file(question, &slot->binary, err)
			    : find_target(builds, question, profile, slot, err)) < 0)
		return NULL;
	if (slot->binary.built)
		warn_if_unchanged(builds, slot);
	builds->slots = slot;
	return &slot->binary;
}

const struct binary *builds_get(struct builds *builds, const struct question *question,
				const char *profile, enum build_mode mode, struct err *err)
{
	if (!question->target && !question->file) {
		doc_fail(question->node, err,
			 "the question '%s' has no 'target' or 'file' to run on", question->id);
		return NULL;
	}
	if (question->file && profile) {
		doc_fail(question->node, err,
			 "the build profile '%s' needs a catalog target, but '%s' has a 'file'",
			 profile, question->id);
		return NULL;
	}
	/* Generated keys come from the plain build, whichever binary the agent gets. */
	if (profile && builds->catalog.file_count) {
		const struct binary *plain = get(builds, question, NULL, mode, err);

		if (!plain || plain->left_out)
			return plain;
	}
	return get(builds, question, profile, mode, err);
}

const char *builds_tier(struct builds *builds, const struct question *question)
{
	const struct catalog_entry *entry = catalog_entry(&builds->catalog, question->target);
	const struct binary *packed = NULL;
	struct err ignored;

	if (question->tier || !question->target || entry)
		return question->tier || !entry ? question->tier : entry->tier;
	for (size_t i = 0; (!packed || !packed->record) && i < builds->study->setup_count; i++)
		packed = get(builds, question, builds->study->setups[i].build, BUILD_NEVER,
			     &ignored);
	return packed ? json_text(packed->record, "tier") : NULL;
}

static bool is_asked(const struct study *study, const struct catalog_entry *entry)
{
	for (size_t i = 0; i < study->question_count; i++)
		if (text_same(study->questions[i].target, entry->id))
			return true;
	return false;
}

static void add_licence(cJSON *list, const struct licence *licence, const char *target)
{
	cJSON *item;

	cJSON_ArrayForEach (item, list)
		if (json_is(item, "name", licence->name) &&
		    json_is(item, "licence", licence->licence) &&
		    text_same(json_text(item, "version"), licence->version))
			break;
	if (!item) {
		item = licence_json(list, licence);
		json_add_array(item, "targets");
	}
	json_add_text(cJSON_GetObjectItemCaseSensitive(item, "targets"), NULL, target);
}

void builds_licences(struct builds *builds, cJSON *list)
{
	for (size_t i = 0; i < builds->catalog.entry_count; i++) {
		const struct catalog_entry *entry = &builds->catalog.entries[i];

		for (size_t j = 0; j < entry->licence_count && is_asked(builds->study, entry); j++)
			add_licence(list, &entry->licences[j], entry->id);
	}
}

/* Fails if runs may rest on a binary of the entry that was built from another seed. */
static int check_reseeding(const struct builds *builds, const struct catalog_entry *entry,
			   struct err *err)
{
	char *dir = shelf_dir(builds->study, entry->id, NULL);
	struct shelved old;
	int rc = shelf_read(dir, &old, err);

	if (rc == 0 && old.record && in_use(builds, entry->id, old.record))
		rc = err_set(
			err, ERR_REFUSED,
			"runs may rest on %s as it is, and a new seed would replace its key; use "
			"a fresh copy of the study, or add --rebuild",
			entry->id);
	shelved_release(&old);
	free(dir);
	return rc;
}

int builds_set_seed(struct builds *builds, long long seed, enum build_mode mode, struct err *err)
{
	const struct catalog *catalog = &builds->catalog;
	struct err unreadable;
	bool any = false, changes;
	long long old;

	changes = shelf_read_seed(builds->study, &old, &unreadable) < 0 || old != seed;
	for (const struct catalog_entry *entry = catalog->entries;
	     entry && entry < catalog->entries + catalog->entry_count; entry++) {
		any |= entry->seeded && is_asked(builds->study, entry);
		if (entry->seeded && changes && mode != BUILD_AGAIN &&
		    check_reseeding(builds, entry, err) < 0)
			return -1;
	}
	if (!any)
		return err_set(err, ERR_INPUT,
			       "a seed changes only targets with `seeded: true`, and "
			       "this study has none");
	return shelf_write_seed(builds->study, seed, err);
}

int builds_check(struct builds *builds, cJSON *findings, struct err *err)
{
	return inventory_take(builds->study, &builds->catalog, findings, err);
}

char *build_out_dir(const struct study *study, const struct question *question)
{
	char *dir, *out;

	if (!question->target)
		return NULL;
	dir = shelf_dir(study, question->target, NULL);
	out = path_join(dir, "out");
	free(dir);
	if (fs_is_dir(out))
		return out;
	free(out);
	return NULL;
}

char *build_key_path(const struct study *study, const struct question *question)
{
	char *name = xformat("keys/%s.yaml", question->id), *out = build_out_dir(study, question);
	char *path = out ? path_join(out, name) : NULL;

	if (!path || !fs_is_file(path)) {
		free(path);
		path = question->key ? xstrdup(question->key) : study_find(study, name);
	}
	free(out);
	free(name);
	return path;
}
