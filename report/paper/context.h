/* context.h: the context is the one JSON object whose members a template may name. It holds the
 * data of `results --json` and whatever else a report needs; docs/report.md lists the members.
 * It holds nothing of the clock, the locale or the folder that it is made in. */
#ifndef REPORT_PAPER_CONTEXT_H
#define REPORT_PAPER_CONTEXT_H

#include "core/util/json.h"
#include "report/analysis/analysis.h"

/* `version` is this program's. The caller frees the result with cJSON_Delete. */
cJSON *context_new(struct db *db, const struct analysis *analysis, const char *version,
		   struct err *err);

/* Adds to an array the licences of the study's targets, from its catalog or as published. */
int context_licences(const struct study *study, cJSON *list, struct err *err);

#endif
