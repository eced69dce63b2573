/* audit.h: compares the catalog with the files that are there. */
#ifndef CORE_AUDIT_H
#define CORE_AUDIT_H

#include "core/catalog.h"

/* What builds_audit does. */
int audit_catalog(const struct study *study, const struct catalog *catalog, cJSON *findings,
		  struct err *err);

#endif
