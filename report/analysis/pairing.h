/* pairing.h: lines up the runs of two set-ups for one measure, as docs/statistics.md describes:
 * runs into pairs, pairs into questions, and questions into the units that the tests count. */
#ifndef REPORT_ANALYSIS_PAIRING_H
#define REPORT_ANALYSIS_PAIRING_H

#include "report/analysis/analysis.h"

/* What is taken from each run. A pair in which either run lacks it is dropped. */
struct measure {
	enum metric metric; /* or METRIC_COUNT for a score */
	bool answered_only; /* a failed run lacks the metric */
	enum score score;
	enum basis basis;
};

/* Means under the first set-up and under the second. */
struct paired_means {
	double *a, *b;
	size_t n;
};

struct pairing {
	struct paired_means questions, units; /* those that have a pair */
	size_t *places;                       /* of `questions`, in split->questions */
	size_t *pairs_of;                     /* each of `questions` */
	size_t pairs, dropped;
	size_t higher, lower; /* questions on which the second set-up's mean is so */
	struct arena arena;
};

/* `a` and `b` are places in split->setups. */
struct pairing pairing_new(const struct split_result *split, size_t a, size_t b,
			   struct measure measure);
void pairing_release(struct pairing *pairing);

#endif
