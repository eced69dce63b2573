/* gate.h: whether one set-up has got worse than another on the study's own development questions.
 * docs/gate.md has the method. */
#ifndef REPORT_GATE_GATE_H
#define REPORT_GATE_GATE_H

#include "report/analysis/analysis.h"

struct gate {
	size_t against, setup; /* places in analysis->study->setups */
	double max_cost_ratio; /* or NAN */
};

/* Adds the members of `gate --json` to an object, "passed" among them. It is ERR_REFUSED if a cell
 * is missing or unmarked, or if a bound on cost has no cost to go by. */
int gate_judge(const struct analysis *analysis, struct gate gate, cJSON *result, struct err *err);

/* Appends the summary of a result, as Markdown. */
int gate_summary(const cJSON *result, struct buf *out, struct err *err);

#endif
