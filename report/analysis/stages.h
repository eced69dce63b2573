/* stages.h: the steps of analysis_new, in order. Each lives in a file of its own, and adds its part
 * to the analysis. Nothing outside report/analysis/ calls them. */
#ifndef REPORT_ANALYSIS_STAGES_H
#define REPORT_ANALYSIS_STAGES_H

#include "report/analysis/analysis.h"

/* as_run.c: first, the study that all the rest speaks of. */
int analysis_as_run(struct analysis *analysis, struct db *db, struct err *err);

/* shapes.c: `asked` and `conditions`, of the scored runs. */
int analysis_shapes(struct analysis *analysis, struct db *db, struct err *err);

/* tally.c: each split's questions, tiers and set-ups, from the scored runs. */
void analysis_tally(struct analysis *analysis, struct split_result *split);

/* compare.c: the pairs, from the tallies. */
void analysis_compare(struct analysis *analysis, struct split_result *split);

/* verdicts.c: their corrected p-values and verdicts. */
void analysis_judge(const struct rules *rules, struct split_result *split);

/* unscored.c: each set-up's facts that are in no grade. */
int analysis_unscored(struct analysis *analysis, struct db *db, struct err *err);
int analysis_tool_use(struct analysis *analysis, struct db *db, struct err *err);

/* changes.c: for a caveat, a phrase for each thing that is no longer as it was run. */
void analysis_changes(struct analysis *analysis, struct strvec *changes);

/* caveats.c: last, since it reads everything else. */
int analysis_caveats(struct analysis *analysis, struct db *db, struct err *err);

void analysis_headline(struct analysis *analysis); /* after all the others */

#endif
