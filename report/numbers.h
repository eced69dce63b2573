/* numbers.h: all that a template may name, as one JSON object. It is the data of `results --json`
 * and what else a report needs; docs/templates.md lists the members. It holds nothing of the
 * clock, the locale or the folder that it is made in. */
#ifndef REPORT_NUMBERS_H
#define REPORT_NUMBERS_H

#include "core/json.h"
#include "report/analysis.h"

/* `version` is this program's. The caller frees the result with cJSON_Delete. */
cJSON *numbers_new(struct db *db, const struct analysis *analysis, const char *version,
		   struct err *err);

#endif
