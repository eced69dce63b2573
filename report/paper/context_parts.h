/* context_parts.h: the members of context_new's object that have files of their own. */
#ifndef REPORT_PAPER_CONTEXT_PARTS_H
#define REPORT_PAPER_CONTEXT_PARTS_H

#include "core/util/json.h"
#include "report/analysis/analysis.h"

/* "report": the study file's mapping of that name, checked, with every field present. */
int context_add_author(cJSON *context, const struct study *study, struct err *err);

/* "setups": what each was given, and what its runs say of that. Needs "report". */
void context_add_setups(cJSON *context, const struct analysis *analysis);

#endif
