/* The intervals of report/stats/stats.h. */
#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"
#include "report/stats/distribution.h"
#include "report/stats/stats.h"

#define TAIL (STATS_ALPHA / 2)

struct interval stats_wilson(size_t hits, size_t n)
{
	double z = normal_above(TAIL), k = (double)hits, count = (double)n, centre, half;

	if (!n)
		return NO_INTERVAL;
	centre = (k + z * z / 2) / (count + z * z);
	half = z * sqrt(k * (count - k) / count + z * z / 4) / (count + z * z);
	return (struct interval){ .low = hits ? centre - half : 0,
				  .high = hits < n ? centre + half : 1 };
}

/* Gaffke's upper bound for a mean adds one unseen value, the greatest possible, and takes the upper
 * quantile of the mean under flat Dirichlet weights. That mean is above t when the sum of
 * (value - t) times independent exponential variables is above zero. */
struct sample {
	double *values; /* the last is the unseen one */
	size_t n;
};

/* Where the slope of that sum's cumulant function is zero, by Newton's steps within a bracket. */
static double saddlepoint(const struct sample *sample, double t, double *curvature)
{
	double low = 0, high = 1 / (sample->values[sample->n - 1] - t), s = 0;

	for (int step = 0; step < 100; step++) {
		double slope = 0, next;

		*curvature = 0;
		for (size_t i = 0; i < sample->n; i++) {
			double term = (sample->values[i] - t) / (1 - s * (sample->values[i] - t));

			slope += term;
			*curvature += term * term;
		}
		if (slope * slope < 1e-18 * *curvature)
			break;
		if (slope < 0)
			low = s;
		else
			high = s;
		next = s - slope / *curvature;
		s = next > low && next < high ? next : (low + high) / 2;
	}
	return s;
}

/* The chance that the weighted mean is above t, by Lugannani and Rice's formula. */
static double weighted_mean_tail(double t, const void *context)
{
	const struct sample *sample = context;
	double curvature, s = saddlepoint(sample, t, &curvature), deviance = 0, w;

	for (size_t i = 0; i < sample->n; i++)
		deviance += 2 * log1p(-s * (sample->values[i] - t));
	if (deviance < 1e-6)
		return 0.5; /* the formula is singular at the centre, far from any tail */
	w = sqrt(deviance);
	return normal_tail(w) +
	       exp(-deviance / 2) / sqrt(2 * M_PI) * (1 / (s * sqrt(curvature)) - 1 / w);
}

/* With a `sign` of -1 it gives the lower bound, as the upper one of the values' negatives. */
static double bound(const double *values, size_t n, double limit, double sign)
{
	struct sample sample = { xcalloc(n + 1, sizeof(double)), n + 1 };
	double mean, most = sign * limit;

	for (size_t i = 0; i < n; i++)
		sample.values[i] = sign * values[i];
	sample.values[n] = most;
	mean = stats_mean(sample.values, sample.n);
	if (most - mean > 1e-12)
		most = solve_falling(weighted_mean_tail, &sample, TAIL, mean, most);
	free(sample.values);
	return sign * most;
}

struct interval stats_bounded_mean(const double *values, size_t n, double least, double most)
{
	if (!n)
		return NO_INTERVAL;
	return (struct interval){ bound(values, n, least, -1), bound(values, n, most, 1) };
}

/* Values whose sum stands above or below the line of a ratio. */
struct factor {
	const double *values;
	double power; /* 1 or -1 */
	double sum;
};

static double log_ratio_without(const struct factor *factors, size_t unit)
{
	double total = 0;

	for (; factors->values; factors++)
		total += factors->power * log(factors->sum - factors->values[unit]);
	return total;
}

/* The factors end with one that has no values. */
static struct ratio jackknife(struct factor *factors, size_t n)
{
	struct ratio ratio = NO_RATIO;
	double mean = 0, squares = 0, value = 1, error, reach;

	for (struct factor *factor = factors; factor->values; factor++) {
		for (size_t i = 0; i < n; i++)
			factor->sum += factor->values[i];
		value = factor->power > 0 ? value * factor->sum : value / factor->sum;
	}
	if (!isfinite(value))
		return ratio;
	ratio.value = value;
	for (size_t i = 0; i < n; i++) {
		double without = log_ratio_without(factors, i), step = without - mean;

		mean += step / (double)(i + 1);
		squares += step * (without - mean);
	}
	error = sqrt(squares * (double)(n - 1) / (double)n);
	if (n < 2 || !isfinite(error))
		return ratio;
	if (stats_direction(1, exp(error)) == 0) {
		ratio.p = stats_direction(1, value) ? stats_sign_p(n, 0) : 1;
		return ratio;
	}
	reach = exp(student_above(TAIL, n - 1) * error);
	ratio.interval = (struct interval){ value / reach, value * reach };
	ratio.p = 2 * student_tail(fabs(log(value)) / error, n - 1);
	return ratio;
}

struct ratio stats_ratio(const double *a, const double *b, size_t n)
{
	return jackknife((struct factor[]){ { b, 1 }, { a, -1 }, { 0 } }, n);
}

struct ratio stats_ratio_of_rates(const double *a, const double *per_a, const double *b,
				  const double *per_b, size_t n)
{
	return jackknife(
		(struct factor[]){ { b, 1 }, { per_b, -1 }, { a, -1 }, { per_a, 1 }, { 0 } }, n);
}

double stats_round_down(double value, int decimals)
{
	double unit = pow(10, decimals);

	return floor(value * unit + 1e-9) / unit;
}

double stats_round_up(double value, int decimals)
{
	return 0 - stats_round_down(-value, decimals); /* never minus zero */
}

int stats_decimals(double value, int fewest)
{
	while (fewest < 9 && fabs(value) > 0 && fabs(value) * pow(10, fewest) < 9.5)
		fewest++;
	return fewest;
}
