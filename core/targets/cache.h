/* cache.h: runs/targets/, where built targets are kept.
 *
 *   ID/ or ID@PROFILE/    target, build.json, out/, and `stamp`, which says what it was built from
 *   .seed                 the user's seed
 *   .lock                 held while a target is made, so that two commands do not both make it */
#ifndef CORE_TARGETS_CACHE_H
#define CORE_TARGETS_CACHE_H

#include "core/targets/recipe.h"

#define PUBLIC_SEED 0

/* What a target's folder holds. */
struct shelved {
	cJSON *record;      /* NULL unless both the binary and its record are there */
	struct buf bytes;   /* the binary */
	struct hash sha256; /* of those bytes */
	bool altered;       /* they are not the bytes that the record describes */
};

/* A target's folder, which the caller frees. `profile` may be NULL. */
char *shelf_dir(const struct study *study, const char *id, const char *profile);

/* The caller owes shelved_release even on -1. */
int shelf_read(const char *dir, struct shelved *shelved, struct err *err);
void shelved_release(struct shelved *shelved);

/* True if the folder was made from just these inputs. */
bool shelf_is_current(const char *dir, const struct build_job *job);

/* Replaces the folder with what a job left in `scratch`. */
int shelf_write(const char *dir, const struct build_job *job, const char *scratch,
		bool private_seed, struct err *err);

/* Waits for the lock. Returns a descriptor to close, or -1. */
int shelf_lock(const struct study *study, struct err *err);

/* Gives PUBLIC_SEED if the user has set none. */
int shelf_read_seed(const struct study *study, long long *seed, struct err *err);
int shelf_write_seed(const struct study *study, long long seed, struct err *err);

/* True if runs may rest on a binary. The studies of a folder share the shelf, so it asks each
 * database there for a run that started since the build, or that is on one of `questions`. */
bool shelf_in_use(const struct study *study, const cJSON *record, const char *const *questions);

/* Adds {"name", "version", "licence", "source"} to an array, and returns it. */
cJSON *licence_json(cJSON *list, const struct licence *licence);

#endif
