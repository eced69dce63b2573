/* stages.h: the stages of analysis_new, in order. Each adds to the analysis. */
#ifndef REPORT_ANALYSIS_STAGES_H
#define REPORT_ANALYSIS_STAGES_H

#include "report/analysis/analysis.h"

/* analysis_tally.c: each split's questions, tiers and set-ups, from the scored runs. */
void analysis_tally(struct analysis *analysis, struct split_result *split);

/* analysis_compare.c: comparisons and verdicts, from the tallies. */
void analysis_compare(struct analysis *analysis, struct split_result *split);

/* analysis_caveats.c: last, since it reads everything else. */
int analysis_caveats(struct analysis *analysis, struct db *db, struct err *err);

#endif
