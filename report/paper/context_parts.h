/* context_parts.h: the members of context_new's object that have files of their own. */
#ifndef REPORT_PAPER_CONTEXT_PARTS_H
#define REPORT_PAPER_CONTEXT_PARTS_H

#include "core/util/json.h"
#include "report/analysis/analysis.h"

/* "report": the study file's mapping of that name, checked, with every field present. */
int context_add_author(cJSON *context, const struct study *study, struct err *err);

/* "setups": what each was given, and what its runs say of that. Needs "report". */
void context_add_setups(cJSON *context, const struct analysis *analysis);

/* context_prompts.c: "prompts", and each set-up's "prompt_add" and "own_prompt". */
void context_add_prompts(cJSON *context, const struct analysis *analysis);
void context_add_lines(cJSON *parent, const char *name, const char *text); /* NULL has none */

/* context_conditions.c: "tools" and "conditions". */
int context_add_conditions(cJSON *context, struct db *db, const struct analysis *analysis,
			   struct err *err);

#endif
