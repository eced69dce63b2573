/* recipe.h: builds one target of the catalog, under one profile, in a folder that the caller gives.
 *
 * recipe_plan_init lists the build's inputs and hashes them into a stamp. Call recipe_run if that
 * differs from the stamp of the cached build, and then recipe_plan_release. */
#ifndef CORE_TARGETS_RECIPE_H
#define CORE_TARGETS_RECIPE_H

#include "core/targets/catalog.h"
#include "core/util/hash.h"
#include "core/util/strvec.h"

#define RECIPE_MAX_BINARY ((size_t)1 << 30)

struct recipe_plan {
	const struct catalog_entry *entry;
	const struct profile *profile; /* one that changes nothing, if none was given */
	const char *const *command;    /* NULL for a pinned file */
	const struct yaml *flags[3];   /* the env of recipe, target and profile, or NULL */
	struct strvec paths, names;    /* each source file, and what its copy is called */
	unsigned long long seed;       /* the target's own, if it is seeded */
	struct hash stamp; /* of all the above. Secret, since it would confirm a seed. */

	/* Set by recipe_run: */
	struct buf compiler; /* its version */
	struct buf left_out; /* why there is no binary; otherwise empty */
};

/* Borrows entry and profile, which may be NULL. The caller owes recipe_plan_release even on -1. */
int recipe_plan_init(struct recipe_plan *plan, const struct catalog_entry *entry,
		     const struct profile *profile, long long seed, struct err *err);
void recipe_plan_release(struct recipe_plan *plan);

/* Leaves `target` and `out/` in an empty folder, or else sets `left_out`. */
int recipe_run(struct recipe_plan *plan, const char *dir, struct err *err);

/* Adds the variables that the catalog sets to an object. */
void recipe_plan_flags(const struct recipe_plan *plan, cJSON *object);

#endif
