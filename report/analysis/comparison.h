/* comparison.h: how two set-ups differ, and what may be claimed of it. docs/statistics.md has the
 * method. Everything is of set-up `b` against `a`. */
#ifndef REPORT_ANALYSIS_COMPARISON_H
#define REPORT_ANALYSIS_COMPARISON_H

#include "core/study/study.h"
#include "report/stats/stats.h"

#define MAX_WIDEST 5

enum metric {
	METRIC_SECONDS,
	METRIC_TURNS,
	METRIC_COST,           /* as the agent reported it */
	METRIC_COST_ESTIMATED, /* from the study's price; never mixed with the above */
	METRIC_COUNT
};

enum verdict {
	VERDICT_NONE,    /* the pair is not declared, or the study's rule does not speak of it */
	VERDICT_NO_DATA, /* no question has the measure under both */
	VERDICT_UNCLEAR,
	VERDICT_HIGHER,
	VERDICT_LOWER,
	VERDICT_EQUIVALENT, /* accuracy only: within the frozen margin */
};

struct judgement {
	enum verdict test;
	const char *qualifier; /* of the test, or NULL */
	enum verdict verdict;  /* the study's rule's if it has one, else the test's */
	bool by_rule;
};

/* What an effect was measured on. */
struct paired {
	size_t questions, units;
	size_t pairs, dropped; /* of runs; those dropped lack the measure */
	size_t higher, lower;  /* questions */
	double sign_p;         /* of those two; descriptive */
	double mean_a, mean_b; /* over units */
};

/* A difference in a score. */
struct accuracy_effect {
	struct paired paired;
	double difference;
	struct interval interval; /* never of zero width: what the data can exclude */
	double permutation_p;
	double holm_p; /* among the tests on the same grades; NAN if this score is not tested */
	double gap;    /* the sum over pairs of runs */
};

struct effort_effect {
	struct paired paired;
	struct ratio ratio;
	double permutation_p; /* NAN unless it is needed to confirm ratio.p */
};

struct effort_comparison {
	struct effort_effect all, answered; /* the second leaves out pairs with a failed run */
	double holm_p;
	struct judgement judgement;
};

/* The mean scores of one question's pairs. */
struct question_gap {
	const struct question *question;
	size_t pairs;
	double a, b;
};

struct pair_result {
	size_t a, b; /* places in study->setups */
	enum standing standing;
	enum score score; /* the one that is tested */
	struct accuracy_effect script[SCORE_COUNT], reviewed[SCORE_COUNT];
	size_t unread; /* answers not fully right by script that no person has read */
	struct judgement accuracy;
	struct effort_comparison effort[METRIC_COUNT];
	struct ratio cost_per_right;
	struct question_gap widest[MAX_WIDEST]; /* where `score` differs most, by script */
	size_t widest_count;
};

/* "seconds", "turns", "cost_usd" or "cost_estimated_usd". */
const char *metric_name(enum metric metric);

/* NULL, "no data", "no clear difference", "higher", "lower" or "equivalent". */
const char *verdict_name(enum verdict verdict);

#endif
