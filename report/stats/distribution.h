/* distribution.h: tails and quantiles of the normal and Student's distributions, and the bisection
 * that turns a tail into a quantile. */
#ifndef REPORT_STATS_DISTRIBUTION_H
#define REPORT_STATS_DISTRIBUTION_H

#include <stddef.h>

/* The chance that a standard normal value is above `z`, and the `z` for a given chance. */
double normal_tail(double z);
double normal_above(double tail);

/* The same for Student's t, where `t` is not negative and `tail` is below a half. */
double student_tail(double t, size_t degrees);
double student_above(double tail, size_t degrees);

/* The `x` between `low` and `high` at which a falling function equals `target`. */
double solve_falling(double (*function)(double x, const void *context), const void *context,
		     double target, double low, double high);

#endif
