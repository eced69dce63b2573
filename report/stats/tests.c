/* Summaries, tests and corrections. The intervals are in report/stats/intervals.c. */
#include "report/stats/stats.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"

#define ROUNDING 1e-9
#define MAX_ENUMERATED 20
#define PERMUTATIONS 19999

static int by_value(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void stats_sort(double *values, size_t n)
{
	if (n)
		qsort(values, n, sizeof(*values), by_value);
}

double stats_mean(const double *values, size_t n)
{
	double sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += values[i];
	return n ? sum / (double)n : NAN;
}

struct summary stats_summary(double *values, size_t n)
{
	size_t kept = 0;
	double total = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(values[i]))
			values[kept++] = values[i];
	if (!kept)
		return (struct summary){
			.mean = NAN, .median = NAN, .total = NAN, .min = NAN, .max = NAN
		};
	stats_sort(values, kept);
	for (size_t i = 0; i < kept; i++)
		total += values[i];
	return (struct summary){ .n = kept,
				 .mean = total / (double)kept,
				 .median = (values[(kept - 1) / 2] + values[kept / 2]) / 2,
				 .total = total,
				 .min = values[0],
				 .max = values[kept - 1] };
}

int stats_direction(double a, double b)
{
	if (fabs(b - a) <= ROUNDING * fmax(fabs(a), fabs(b)))
		return 0;
	return b > a ? 1 : -1;
}

double stats_sign_p(size_t higher, size_t lower)
{
	size_t n = higher + lower, fewer = higher < lower ? higher : lower;
	double term = 1, tail = 0;
	int exponent = -(int)n; /* of term and tail, kept apart so that neither overflows */

	for (size_t k = 0; k <= fewer; k++) {
		int shift;

		tail += term;
		term = frexp(term * (double)(n - k) / (double)(k + 1), &shift);
		tail = ldexp(tail, -shift);
		exponent += shift;
	}
	return fmin(1, ldexp(2 * tail, exponent));
}

/* The share of the ways to sign the values that carry `sum` at least `reach` from zero.
 * `remaining` is the values' own sum, which settles most branches early. */
static double share_reaching(const double *sizes, size_t n, double remaining, double sum,
			     double reach)
{
	if (fabs(sum) - remaining >= reach)
		return 1;
	if (!n || fabs(sum) + remaining < reach)
		return 0;
	n--;
	remaining -= sizes[n];
	return (share_reaching(sizes, n, remaining, sum + sizes[n], reach) +
		share_reaching(sizes, n, remaining, sum - sizes[n], reach)) /
	       2;
}

/* Eight values at a time: their sum under each of the 256 ways to sign them is worked out once, and
 * every round then draws a byte. */
static double sampled_share_reaching(const double *sizes, size_t n, double reach, struct rng *rng)
{
	double *sums = xcalloc(PERMUTATIONS, sizeof(*sums));
	size_t hits = 1; /* the signs that were observed */

	for (size_t at = 0; at < n; at += 8) {
		double ways[256] = { 0 };
		uint64_t bits = 0;

		for (size_t way = 0; way < COUNT(ways); way++)
			for (size_t i = 0; i < 8 && at + i < n; i++)
				ways[way] += way >> i & 1 ? -sizes[at + i] : sizes[at + i];
		for (int round = 0; round < PERMUTATIONS; round++) {
			bits = round % 8 ? bits >> 8 : rng_next(rng);
			sums[round] += ways[bits & 255];
		}
	}
	for (int round = 0; round < PERMUTATIONS; round++)
		hits += fabs(sums[round]) >= reach ? 1 : 0;
	free(sums);
	return (double)hits / (PERMUTATIONS + 1);
}

double stats_permutation_p(const double *differences, size_t n, struct rng rng)
{
	double *sizes = xcalloc(n + 1, sizeof(*sizes)), sum = 0, total = 0, reach, p;
	size_t count = 0, higher = 0;

	for (size_t i = 0; i < n; i++) {
		if (differences[i] == 0)
			continue;
		sizes[count++] = fabs(differences[i]);
		if (differences[i] > 0)
			higher++;
		sum += differences[i];
		total += fabs(differences[i]);
	}
	stats_sort(sizes, count);
	reach = fabs(sum) - ROUNDING * total;
	if (!count || stats_direction(sizes[0], sizes[count - 1]) == 0)
		p = stats_sign_p(higher, count - higher);
	else if (count <= MAX_ENUMERATED)
		p = share_reaching(sizes, count, total, 0, reach);
	else
		p = sampled_share_reaching(sizes, count, reach, &rng);
	free(sizes);
	return n ? p : NAN;
}

static double log_choose(size_t n, size_t k)
{
	return lgamma((double)n + 1) - lgamma((double)k + 1) - lgamma((double)(n - k) + 1);
}

/* Each question's count is hypergeometric, and is taken from the least that it could be, so one
 * that was always right or never adds nothing. Sums above the one seen are not followed. */
double stats_fixed_questions_p(const size_t *a, const size_t *b, size_t n, size_t repeats)
{
	double *chances, *shares = xcalloc(repeats + 1, sizeof(*shares)), p = 0;
	size_t seen = 0;

	for (size_t i = 0; i < n; i++)
		seen += a[i] + b[i] > repeats ? repeats - a[i] : b[i];
	chances = xcalloc(seen + 1, sizeof(*chances));
	chances[0] = 1;
	for (size_t i = 0; i < n; i++) {
		size_t right = a[i] + b[i], least = right > repeats ? right - repeats : 0;
		size_t range = right - 2 * least;

		for (size_t k = 0; k <= range; k++)
			shares[k] = exp(log_choose(repeats, least + k) +
					log_choose(repeats, right - least - k) -
					log_choose(2 * repeats, right));
		for (size_t sum = seen + 1; range && sum--;) {
			double chance = 0;

			for (size_t k = 0; k <= range && k <= sum; k++)
				chance += shares[k] * chances[sum - k];
			chances[sum] = chance < 1e-280 ? 0 : chance; /* subnormals are slow */
		}
	}
	for (size_t sum = 0; sum <= seen; sum++)
		p += chances[sum];
	free(chances);
	free(shares);
	return fmin(1, p);
}

static int by_target(const void *a, const void *b)
{
	return by_value(*(double *const *)a, *(double *const *)b);
}

void stats_holm(double *p, size_t n)
{
	double **order = xcalloc(n + 1, sizeof(*order)), least = 0;
	size_t count = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(p[i]))
			order[count++] = &p[i];
	qsort(order, count, sizeof(*order), by_target);
	for (size_t i = 0; i < count; i++) {
		least = fmax(least, fmin(1, *order[i] * (double)(count - i)));
		*order[i] = least;
	}
	free(order);
}

double stats_pass_k(size_t right, size_t n, size_t k)
{
	double chance = 1;

	if (k > n)
		return NAN;
	if (k > right)
		return 0;
	for (size_t i = 0; i < k; i++)
		chance *= (double)(right - i) / (double)(n - i);
	return chance;
}
