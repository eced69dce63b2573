/* variance.h: how the scores of a model's runs have varied so far, to plan more runs by. */
#ifndef REPORT_ANALYSIS_VARIANCE_H
#define REPORT_ANALYSIS_VARIANCE_H

#include "report/analysis/analysis.h"

#define VARIANCE_MIN_QUESTIONS 8

/* What the runs cannot tell is NAN. Control and scripted runs tell nothing. */
struct variance_seen {
	double mean;   /* of the first set-up, over questions */
	double spread; /* as in struct power_plan */
	double within; /* the correlation of two runs of a question under one set-up */
	double across; /* and of one run under each */
};

/* `a` and `b` are places in split->setups, and may be the same if there is only one. */
struct variance_seen variance_measure(const struct split_result *split, size_t a, size_t b,
				      enum score score);

#endif
