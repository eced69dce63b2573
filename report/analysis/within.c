/* Effort as a curve, which tells set-ups apart even when all their answers are right. */
#include <math.h>
#include <stdlib.h>

#include "report/analysis/analysis.h"

static int ascending(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

struct within within_measure(const struct tally *tally, enum metric metric, struct arena *arena)
{
	double *spent = arena_alloc(arena, tally->n + 1, sizeof(*spent));
	struct within within = { spent };

	for (size_t i = 0; tally->metric[metric].n && i < tally->n; i++) {
		const struct scored_run *run = tally->runs[i];

		if (run->grade[BY_SCRIPT] != GRADE_RIGHT) {
			within.n++;
		} else if (!isnan(run->metric[metric])) {
			spent[within.right++] = run->metric[metric];
			within.n++;
		}
	}
	qsort(spent, within.right, sizeof(*spent), ascending);
	return within;
}

double within_share(const struct within *within, double budget)
{
	size_t low = 0, high = within->right;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (within->spent[middle] <= budget)
			low = middle + 1;
		else
			high = middle;
	}
	return within->n ? (double)low / (double)within->n : NAN;
}
