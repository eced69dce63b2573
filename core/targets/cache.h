/* cache.h: runs/targets/, where built targets are kept.
 *
 *   ID/ or ID@PROFILE/    target, build.json, out/, and `stamp`, which says what it was built from
 *   .seed, .old-seeds     see seed.h
 *   .lock                 held while a target is made, so that two commands do not both make it */
#ifndef CORE_TARGETS_CACHE_H
#define CORE_TARGETS_CACHE_H

#include "core/targets/recipe.h"

/* What a target's folder holds. */
struct cached_target {
	cJSON *record;      /* NULL unless both the binary and its record are there */
	struct buf bytes;   /* the binary */
	struct hash sha256; /* of those bytes */
	bool altered;       /* they are not the bytes that the record describes */
};

/* A target's folder, which the caller frees. `profile` may be NULL. */
char *cache_dir(const struct study *study, const char *id, const char *profile);

/* The caller owes cached_target_release even on -1. */
int cache_read(const char *dir, struct cached_target *cached, struct err *err);
void cached_target_release(struct cached_target *cached);

/* True if the folder was made from just these inputs. */
bool cache_is_current(const char *dir, const struct recipe_plan *plan);

/* Replaces the folder with what a recipe left in `scratch`. */
int cache_write(const char *dir, const struct recipe_plan *plan, const char *scratch,
		bool private_seed, struct err *err);

/* Waits for the lock. Returns a descriptor to close, or -1. */
int cache_lock(const struct study *study, struct err *err);

/* True if stored runs may refer to a binary. The studies of a folder share the cache, so it asks
 * each database there for a run that started since the build, or that is on one of `questions`. */
bool cache_in_use(const struct study *study, const cJSON *record, const char *const *questions);

/* Adds {"name", "version", "licence", "source"} to an array, and returns it. */
cJSON *licence_json(cJSON *list, const struct licence *licence);

#endif
