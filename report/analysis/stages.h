/* stages.h: the steps of analysis_new, in order. Each lives in a file of its own, and adds its part
 * to the analysis. Nothing outside report/analysis/ calls them. */
#ifndef REPORT_ANALYSIS_STAGES_H
#define REPORT_ANALYSIS_STAGES_H

#include "report/analysis/analysis.h"

/* tally.c: each split's questions, tiers and set-ups, from the scored runs. */
void analysis_tally(struct analysis *analysis, struct split_result *split);

/* compare.c: comparisons and verdicts, from the tallies. */
void analysis_compare(struct analysis *analysis, struct split_result *split);

/* caveats.c: last, since it reads everything else. */
int analysis_caveats(struct analysis *analysis, struct db *db, struct err *err);

#endif
