#include "core/targets/seed.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/targets/cache.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/rng.h"
#include "core/util/text.h"

long long seed_random(void)
{
	char digits[16];

	rng_token(digits, sizeof(digits));
	return strtoll(digits, NULL, 16);
}

int seed_read(const struct study *study, long long *seed, struct err *err)
{
	char *path = cache_dir(study, ".seed", NULL);
	struct buf text = BUF_INIT;
	int rc = 0;

	*seed = SEED_LOST;
	if (fs_exists(path)) {
		rc = fs_read_text(path, MIB, &text, err);
		buf_trim(&text);
		if (rc == 0 && (!text_integer(text.data, seed) || *seed < 0))
			rc = err_set(err, ERR_INPUT,
				     "%s holds no number; set it again with `build --seed N`",
				     path_shown(path));
	}
	buf_release(&text);
	free(path);
	return rc;
}

static int keep_old_seed(const struct study *study, const char *path, struct err *err)
{
	char *kept = cache_dir(study, ".old-seeds", NULL);
	struct buf text = BUF_INIT;
	int rc = fs_exists(kept) ? fs_read(kept, MIB, &text, err) : 0;

	if (rc == 0)
		rc = fs_read(path, MIB, &text, err);
	if (rc == 0)
		rc = fs_write_mode(kept, text.data, text.len, 0600, err);
	buf_release(&text);
	free(kept);
	return rc;
}

int seed_write(const struct study *study, long long seed, struct err *err)
{
	char *path = cache_dir(study, ".seed", NULL), *text = xformat("%lld\n", seed);
	int rc = fs_exists(path) ? keep_old_seed(study, path, err) : 0;

	if (rc == 0)
		rc = fs_write_mode(path, text, strlen(text), 0600, err);
	free(text);
	free(path);
	return rc;
}

/* True if a seeded target was built from a seed of this kind, "public" or "private". */
static bool was_built(const struct study *study, const struct catalog *catalog, const char *kind)
{
	bool found = false;

	for (size_t i = 0; !found && i < catalog->entry_count; i++) {
		char *dir = cache_dir(study, catalog->entries[i].id, NULL);
		char *path = path_join(dir, "build.json");
		cJSON *record = json_load(path);

		found = json_is(record, "seed", kind);
		cJSON_Delete(record);
		free(path);
		free(dir);
	}
	return found;
}

static bool was_frozen(const struct study *study, const struct catalog *catalog)
{
	cJSON *freeze = json_load(study->freeze_path);
	bool found = false;

	for (size_t i = 0; freeze && i < study->question_count; i++) {
		const struct question *question = &study->questions[i];
		const struct catalog_entry *entry = catalog_entry(catalog, question->target);

		found |= entry && entry->seeded &&
			 json_get(json_get(json_get(freeze, "frozen"), "key"), question->id);
	}
	cJSON_Delete(freeze);
	return found;
}

int seed_get(const struct study *study, const struct catalog *catalog, long long *seed,
	     struct err *err)
{
	if (seed_read(study, seed, err) < 0)
		return -1;
	if (*seed != SEED_LOST || was_built(study, catalog, "private"))
		return 0;
	if (was_built(study, catalog, "public")) {
		*seed = SEED_PUBLIC;
		return 0;
	}
	if (was_frozen(study, catalog))
		return 0;
	*seed = seed_random();
	log_note("Drawing a private seed. Keep runs/targets/.seed: the keys come from it");
	return seed_write(study, *seed, err);
}

char *seed_frozen_in(const struct study *study, const char *sha256)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;
	char *found = NULL;

	fs_list(study->dir, &names, &ignored);
	for (const char **name = names.v; *name && !found; name++) {
		char *path = path_join(study->dir, *name);
		struct buf text = BUF_INIT;

		if (text_ends(*name, ".freeze.json") &&
		    fs_read(path, 256 * MIB, &text, &ignored) == 0 && strstr(text.data, sha256))
			found = xstrdup(*name);
		buf_release(&text);
		free(path);
	}
	strvec_release(&names);
	return found;
}
