/* stats.h: summaries, intervals and tests, as functions of plain numbers. They know nothing of runs
 * or studies; docs/statistics.md says where each is used, and why.
 *
 * Every interval is two-sided at 95%, and a test two-sided unless it says otherwise. What cannot be
 * computed is NAN. */
#ifndef REPORT_STATS_STATS_H
#define REPORT_STATS_STATS_H

#include <stdbool.h>

#include "core/util/rng.h"

#define STATS_ALPHA 0.05

struct interval {
	double low, high;
};

#define NO_INTERVAL ((struct interval){ NAN, NAN })

struct ratio {
	double value;
	struct interval interval;
	double p; /* against a ratio of 1 */
};

#define NO_RATIO ((struct ratio){ NAN, NO_INTERVAL, NAN })

struct summary {
	size_t n;
	double mean, median, total, min, max;
};

void stats_sort(double *values, size_t n);
double stats_mean(const double *values, size_t n);

/* Leaves out NANs, and reorders the values. */
struct summary stats_summary(double *values, size_t n);

/* -1, 0 or 1 as `b` is below, equal to or above `a`. Rounding error makes no difference. */
int stats_direction(double a, double b);

/* For the ends of an interval, which is always shown rounded outwards. Rounding error in the value
 * makes no difference. */
double stats_round_down(double value, int decimals);
double stats_round_up(double value, int decimals);

/* Wilson's score interval for `hits` of `n` independent trials. */
struct interval stats_wilson(size_t hits, size_t n);

/* For the mean of independent values that must lie between `least` and `most`, whatever their
 * distribution. It has width even when all are equal; on 0s and 1s it is Clopper and Pearson's. */
struct interval stats_bounded_mean(const double *values, size_t n, double least, double most);

/* The exact sign test; ties are not passed. */
double stats_sign_p(size_t higher, size_t lower);

/* The paired permutation test of a mean difference. It is exact for up to 20 differences that are
 * not zero, or for any number that are all one size, and otherwise sampled. */
double stats_permutation_p(const double *differences, size_t n, struct rng rng);

/* One-sided: the chance that `b` has as few right runs as it has, if each question's right runs
 * fell at random among the `repeats` of `a` and the `repeats` of `b`. */
double stats_fixed_questions_p(const size_t *a, const size_t *b, size_t n, size_t repeats);

/* sum(b) / sum(a) over pairs of values, by the jackknife of its logarithm and Student's t. Where
 * all pairs have one ratio there is no interval, and the p is the sign test's. */
struct ratio stats_ratio(const double *a, const double *b, size_t n);

/* Likewise (sum(b) / sum(per_b)) / (sum(a) / sum(per_a)). */
struct ratio stats_ratio_of_rates(const double *a, const double *per_a, const double *b,
				  const double *per_b, size_t n);

/* Replaces p-values by Holm's adjusted ones. A NAN stays, and is not counted. */
void stats_holm(double *p, size_t n);

/* The chance that `k` of a question's `n` runs, drawn without replacement, are all right. */
double stats_pass_k(size_t right, size_t n, size_t k);

/* At least `fewest` decimals, and enough for two significant digits. */
int stats_decimals(double value, int fewest);

#endif
