/* paper.h: the report and its ledger of claims, filled from the templates in paper/. */
#ifndef REPORT_PAPER_PAPER_H
#define REPORT_PAPER_PAPER_H

#include "core/study/study.h"
#include "core/util/json.h"
#include "report/paper/outputs.h"

/* Adds the files of paper/STUDY/ to `outputs`, report.html last; call figures_draw first.
 * `typed` gains a line for each number that is typed into a template. */
int paper_fill(const struct study *study, const cJSON *context, struct outputs *outputs,
	       struct strvec *typed, struct err *err);

#endif
