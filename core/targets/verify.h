/* verify.h: compares the catalog with the files that are there. */
#ifndef CORE_TARGETS_VERIFY_H
#define CORE_TARGETS_VERIFY_H

#include "core/targets/catalog.h"

/* What targets_check does. */
int verify_targets(const struct study *study, const struct catalog *catalog, cJSON *findings,
		   struct err *err);

#endif
