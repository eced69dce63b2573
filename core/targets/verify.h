/* verify.h: `build --check`, which finds the files that the catalog does not list, and those that
 * it lists but that are missing or changed. */
#ifndef CORE_TARGETS_VERIFY_H
#define CORE_TARGETS_VERIFY_H

#include "core/targets/catalog.h"

/* Adds to `findings` as targets_check describes. */
int verify_targets(const struct study *study, const struct catalog *catalog, cJSON *findings,
		   struct err *err);

#endif
