#include "core/targets/targets.h"

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/targets/cache.h"
#include "core/targets/leak.h"
#include "core/targets/seed.h"
#include "core/targets/verify.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"

/* One answer of targets_get. */
struct slot {
	struct slot *next;
	const char *name; /* the folder in the cache, or the question's file */
	enum build_mode mode;
	cJSON *record;
	struct binary binary;
};

struct targets {
	const struct study *study;
	struct catalog catalog;
	struct slot *slots;
	struct tasks tasks;
	struct arena arena;
};

struct targets *targets_open(const struct study *study, struct err *err)
{
	struct targets *targets = xcalloc(1, sizeof(*targets));

	targets->study = study;
	if (catalog_load(&targets->arena, study, &targets->catalog, err) < 0) {
		targets_close(targets);
		return NULL;
	}
	return targets;
}

void targets_close(struct targets *targets)
{
	if (!targets)
		return;
	for (struct slot *slot = targets->slots; slot; slot = slot->next)
		cJSON_Delete(slot->record);
	tasks_release(&targets->tasks);
	arena_release(&targets->arena);
	free(targets);
}

/* The target's id, and those of the questions on it. */
static void add_ids(const struct study *study, const char *target, struct strvec *ids)
{
	strvec_push(ids, target);
	for (size_t i = 0; i < study->question_count; i++)
		if (text_same(study->questions[i].target, target))
			strvec_push_new(ids, study->questions[i].id);
}

static bool in_use(const struct targets *targets, const char *target, const cJSON *record)
{
	struct strvec ids = STRVEC_INIT;
	bool used;

	add_ids(targets->study, target, &ids);
	used = cache_in_use(targets->study, record, ids.v);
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
static void find_leak(const struct study *study, const struct recipe_plan *plan,
		      const char *scratch, const struct buf *bytes, struct buf *out)
{
	const char *symbols = leak_symbols(bytes);
	struct strvec names = STRVEC_INIT;

	add_ids(study, plan->entry->id, &names);
	for (size_t i = 0; i < plan->names.n; i++)
		if (is_telling_source(path_base(plan->names.v[i])))
			strvec_push(&names, path_base(plan->names.v[i]));
	if (plan->entry->file)
		strvec_push(&names, path_base(plan->entry->file));
	strvec_push(&names, plan->entry->node->dir);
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
static int check_leaks(const struct study *study, const struct recipe_plan *plan,
		       const char *scratch, const struct buf *bytes, struct err *err)
{
	struct buf leak = BUF_INIT;
	int rc = 0;

	if (!plan->entry->reveals && !plan->profile->reveals)
		find_leak(study, plan, scratch, bytes, &leak);
	if (leak.len && !plan->entry->sha256)
		rc = err_set(
			err, ERR_FAULT,
			"the binary holds %s, which an agent could read; remove that, or allow "
			"it with `reveals: true` in the catalog",
			leak.data);
	else if (leak.len && scratch)
		log_warn("%s holds %s, which an agent can read", plan->entry->id, leak.data);
	buf_release(&leak);
	return rc;
}

/* Runs the recipe and caches its binary, unless the target is left out. */
static int make(const struct study *study, struct recipe_plan *plan, const char *dir,
		long long seed, struct err *err)
{
	char *scratch = scratch_new(err), *target = NULL;
	struct buf bytes = BUF_INIT;
	int rc = -1;

	log_note("%s %s", plan->entry->sha256 ? "Fetching" : "Building", path_base(dir));
	if (!scratch || recipe_run(plan, scratch, err) < 0)
		goto out;
	target = path_join(scratch, "target");
	if (!plan->left_out.len && (fs_read(target, RECIPE_MAX_BINARY, &bytes, err) < 0 ||
				    check_leaks(study, plan, scratch, &bytes, err) < 0 ||
				    cache_write(dir, plan, scratch, seed != SEED_PUBLIC, err) < 0))
		goto out;
	rc = 0;
out:
	buf_release(&bytes);
	free(target);
	scratch_free(scratch);
	return rc;
}

/* Builds the target, unless the cached build is current or stored runs depend on it. */
static int make_if_needed(struct targets *targets, struct recipe_plan *plan, long long seed,
			  struct slot *slot, struct err *err)
{
	struct cached_target old;
	bool keep;
	int rc = cache_read(slot->name, &old, err);

	keep = old.record && slot->mode != BUILD_AGAIN;
	/* Without the seed, nothing can tell whether the build is current, or make it again. */
	if (keep && seed != SEED_LOST && (old.altered || !cache_is_current(slot->name, plan))) {
		keep = in_use(targets, plan->entry->id, old.record);
		slot->binary.outdated = keep && !old.altered;
	}
	if (rc == 0 && keep && !slot->binary.outdated && !old.altered)
		rc = check_leaks(targets->study, plan, NULL, &old.bytes, err);
	if (rc == 0 && !keep && seed == SEED_LOST)
		rc = err_set(
			err, ERR_REFUSED,
			"runs/targets/.seed is missing, and the study was built or frozen with "
			"it. Restore that file, or name the seed with `build --seed N` or `build "
			"--seed public`");
	if (rc == 0 && !keep) {
		rc = make(targets->study, plan, slot->name, seed, err);
		slot->binary.built = !plan->left_out.len;
		if (plan->left_out.len)
			slot->binary.left_out = arena_strdup(&targets->arena, plan->left_out.data);
	}
	cached_target_release(&old);
	return rc;
}

static int update(struct targets *targets, const struct catalog_entry *entry, const char *profile,
		  struct slot *slot, struct err *err)
{
	struct recipe_plan plan = { 0 };
	long long seed = SEED_PUBLIC;
	int lock = cache_lock(targets->study, err), rc = -1;

	if (lock < 0 ||
	    (entry->seeded && seed_get(targets->study, &targets->catalog, &seed, err) < 0) ||
	    recipe_plan_init(&plan, entry, catalog_profile(&targets->catalog, profile), seed, err) <
		    0)
		goto out;
	rc = make_if_needed(targets, &plan, seed, slot, err);
	if (rc < 0)
		err_wrap(err, "cannot build %s", path_base(slot->name));
	else if (slot->binary.outdated)
		log_warn("the sources, recipe or seed of %s have changed. It is not rebuilt, since "
			 "stored runs refer to it; `build --rebuild %s` replaces it",
			 path_base(slot->name), entry->id);
out:
	recipe_plan_release(&plan);
	fs_close(&lock);
	return rc;
}

static int take_from_cache(struct targets *targets, struct slot *slot, struct err *err)
{
	struct binary *binary = &slot->binary;
	struct cached_target cached;
	int rc = cache_read(slot->name, &cached, err);

	if (rc == 0 && !cached.record) {
		binary->left_out = targets->catalog.file_count ? "it is not built yet"
							       : "its binary is not in this folder";
	} else if (rc == 0 && cached.altered) {
		rc = err_set(err, ERR_REFUSED,
			     "%s/target is not the file that its build.json describes; %s",
			     path_shown(slot->name),
			     targets->catalog.file_count ? "`build --rebuild` replaces it"
							 : "copy it again from where it was built");
	} else if (rc == 0) {
		binary->dir = slot->name;
		binary->path = arena_take(&targets->arena, path_join(slot->name, "target"));
		binary->sha256 = cached.sha256;
		binary->record = slot->record = cached.record;
		cached.record = NULL;
	}
	cached_target_release(&cached);
	return rc;
}

static int find_target(struct targets *targets, const struct question *question,
		       const char *profile, struct slot *slot, struct err *err)
{
	const struct catalog_entry *entry = catalog_entry(&targets->catalog, question->target);
	const char *cache = arena_take(&targets->arena, path_dir(slot->name));

	if (!entry && !fs_is_dir(cache))
		return yaml_fail(
			question->node, err,
			"there is no targets/catalog.yaml to hold the target '%s'; a program "
			"of your own is named with 'file'",
			question->target);
	if (entry && slot->mode != BUILD_NEVER && update(targets, entry, profile, slot, err) < 0)
		return -1;
	return slot->binary.left_out ? 0 : take_from_cache(targets, slot, err);
}

static int find_file(const struct question *question, struct binary *binary, struct err *err)
{
	if (!fs_is_file(question->file))
		return yaml_fail(yaml_get(question->node, "file"), err, "'file' names no file: %s",
				 path_shown(question->file));
	binary->path = question->file;
	return hash_path(question->file, &binary->sha256, err);
}

/* A profile that sets C flags does nothing to a Go target, say, and the study would not show it. */
static void warn_if_unchanged(const struct targets *targets, const struct slot *fresh)
{
	const char *id = json_text(fresh->record, "id");

	for (const struct slot *other = targets->slots; other; other = other->next)
		if (other->record && json_is(other->record, "id", id) &&
		    strcmp(other->name, fresh->name) != 0 &&
		    strcmp(other->binary.sha256.hex, fresh->binary.sha256.hex) == 0)
			log_warn("%s has the same bytes as %s, so its profile changes nothing",
				 path_base(fresh->name), path_base(other->name));
}

static const struct binary *get(struct targets *targets, const struct question *question,
				const char *profile, enum build_mode mode, struct err *err)
{
	char *name = question->file ? xstrdup(question->file)
				    : cache_dir(targets->study, question->target, profile);
	struct slot *slot = targets->slots;

	while (slot && (strcmp(slot->name, name) != 0 || slot->mode < mode))
		slot = slot->next;
	if (slot) {
		free(name);
		return &slot->binary;
	}
	slot = arena_alloc(&targets->arena, 1, sizeof(*slot));
	slot->next = targets->slots;
	slot->name = arena_take(&targets->arena, name);
	slot->mode = mode;
	if (question->file && find_file(question, &slot->binary, err) < 0)
		return NULL;
	if (!question->file && find_target(targets, question, profile, slot, err) < 0)
		return NULL;
	if (slot->binary.built)
		warn_if_unchanged(targets, slot);
	targets->slots = slot;
	return &slot->binary;
}

const struct binary *targets_get(struct targets *targets, const struct question *question,
				 const char *profile, enum build_mode mode, struct err *err)
{
	static const struct binary none;

	if (question->left_out) {
		struct binary *binary = arena_alloc(&targets->arena, 1, sizeof(*binary));

		binary->left_out = question->left_out;
		return binary;
	}
	if (!question->target && !question->file && !profile)
		return &none;
	if (!question->target && profile) {
		yaml_fail(question->node, err,
			  "the build profile '%s' needs a catalog target, but '%s' has %s", profile,
			  question->id, question->file ? "a 'file'" : "none");
		return NULL;
	}
	/* Generated keys come from the plain build, whichever binary the agent gets. */
	if (profile && targets->catalog.file_count) {
		const struct binary *plain = get(targets, question, NULL, mode, err);

		if (!plain || plain->left_out)
			return plain;
	}
	return get(targets, question, profile, mode, err);
}

struct task *targets_task(struct targets *targets, const struct question *question,
			  const struct binary *binary, struct err *err)
{
	return tasks_get(&targets->tasks, targets->study, question, binary->path, err);
}

static bool sources_changed(struct targets *targets, const struct catalog_entry *entry,
			    const char *profile, const char *dir)
{
	struct recipe_plan plan = { 0 };
	long long seed = SEED_PUBLIC;
	struct err ignored;
	bool changed = (!entry->seeded ||
			seed_get(targets->study, &targets->catalog, &seed, &ignored) == 0) &&
		       seed != SEED_LOST &&
		       recipe_plan_init(&plan, entry, catalog_profile(&targets->catalog, profile),
					seed, &ignored) == 0 &&
		       !cache_is_current(dir, &plan);

	recipe_plan_release(&plan);
	return changed;
}

enum likeness targets_compare(struct targets *targets, const struct question *question,
			      const char *profile, const char *sha256)
{
	const struct catalog_entry *entry = catalog_entry(&targets->catalog, question->target);
	const struct binary *binary = NULL;
	const struct task *task = NULL;
	struct err ignored;

	if (!profile || !entry || catalog_profile(&targets->catalog, profile))
		binary = targets_get(targets, question, profile, BUILD_NEVER, &ignored);
	if (binary && !binary->left_out)
		task = targets_task(targets, question, binary, &ignored);
	if (!task)
		return TARGET_UNKNOWN;
	if (!text_same(task->digest.hex, sha256) ||
	    (entry && sources_changed(targets, entry, profile, binary->dir)))
		return TARGET_CHANGED;
	return TARGET_SAME;
}

const char *targets_tier(struct targets *targets, const struct question *question)
{
	const struct catalog_entry *entry = catalog_entry(&targets->catalog, question->target);
	const struct binary *packed = NULL;
	struct err ignored;

	if (question->tier || !question->target)
		return question->tier;
	if (entry)
		return entry->tier;
	for (size_t i = 0; (!packed || !packed->record) && i < targets->study->setup_count; i++)
		packed = get(targets, question, targets->study->setups[i].build, BUILD_NEVER,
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

void targets_licences(struct targets *targets, cJSON *list)
{
	for (size_t i = 0; i < targets->catalog.entry_count; i++) {
		const struct catalog_entry *entry = &targets->catalog.entries[i];

		for (size_t j = 0; j < entry->licence_count && is_asked(targets->study, entry); j++)
			add_licence(list, &entry->licences[j], entry->id);
	}
}

/* Fails if stored runs or a freeze refer to the entry's binary, which a new seed would replace. */
static int check_reseeding(const struct targets *targets, const struct catalog_entry *entry,
			   struct err *err)
{
	char *dir = cache_dir(targets->study, entry->id, NULL), *freeze = NULL;
	struct cached_target old;
	int rc = cache_read(dir, &old, err);

	if (rc == 0 && old.record)
		freeze = seed_frozen_in(targets->study, old.sha256.hex);
	if (rc == 0 && old.record && (freeze || in_use(targets, entry->id, old.record)))
		rc = err_set(err, ERR_REFUSED,
			     "%s refer%s to %s as it is, and a new seed would replace its key; use "
			     "a fresh copy of the study, or add --rebuild",
			     freeze ? freeze : "stored runs", freeze ? "s" : "", entry->id);
	cached_target_release(&old);
	free(freeze);
	free(dir);
	return rc;
}

int targets_set_seed(struct targets *targets, long long seed, enum build_mode mode, struct err *err)
{
	const struct catalog *catalog = &targets->catalog;
	struct err unreadable;
	bool any = false, changes;
	long long old;

	changes = seed_read(targets->study, &old, &unreadable) < 0 || old != seed;
	for (const struct catalog_entry *entry = catalog->entries;
	     entry && entry < catalog->entries + catalog->entry_count; entry++) {
		any |= entry->seeded && is_asked(targets->study, entry);
		if (entry->seeded && changes && mode != BUILD_AGAIN &&
		    check_reseeding(targets, entry, err) < 0)
			return -1;
	}
	if (!any)
		return err_set(err, ERR_INPUT,
			       "a seed changes only targets with `seeded: true`, and "
			       "this study has none");
	return changes ? seed_write(targets->study, seed, err) : 0;
}

int targets_check(struct targets *targets, cJSON *findings, struct err *err)
{
	return verify_targets(targets->study, &targets->catalog, findings, err);
}

char *targets_out_dir(const struct study *study, const struct question *question)
{
	char *dir, *out;

	if (!question->target)
		return NULL;
	dir = cache_dir(study, question->target, NULL);
	out = path_join(dir, "out");
	free(dir);
	if (fs_is_dir(out))
		return out;
	free(out);
	return NULL;
}

char *targets_key_path(const struct study *study, const struct question *question)
{
	char *name = xformat("keys/%s.yaml", question->id), *out = targets_out_dir(study, question);
	char *path = out ? path_join(out, name) : NULL;

	if (question->table) {
		free(path);
		path = NULL;
	} else if (!path || !fs_is_file(path)) {
		free(path);
		path = question->key ? xstrdup(question->key) : study_find(study, name);
	}
	free(out);
	free(name);
	return path;
}
