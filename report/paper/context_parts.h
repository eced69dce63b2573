/* context_parts.h: the members of numbers_new's object that have files of their own. */
#ifndef REPORT_PAPER_CONTEXT_PARTS_H
#define REPORT_PAPER_CONTEXT_PARTS_H

#include "core/util/json.h"
#include "report/analysis/analysis.h"

/* "report": the study file's mapping of that name, checked, with every field present. */
int numbers_add_report(cJSON *numbers, const struct study *study, struct err *err);

/* "setups": what each was given, and what its runs say of that. Needs "report". */
void numbers_add_setups(cJSON *numbers, const struct analysis *analysis);

#endif
