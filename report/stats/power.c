#include "report/stats/power.h"

#include <math.h>

#include "report/stats/distribution.h"

double power_other_share(const struct power_plan *plan, double difference)
{
	if (plan->baseline + difference <= 1 + 1e-9)
		return fmin(1, plan->baseline + difference);
	return plan->baseline - difference >= -1e-9 ? fmax(0, plan->baseline - difference) : NAN;
}

/* Of the difference between a question's mean scores. What the set-ups share of its difficulty
 * cancels, and only the runs' own noise shrinks with repeats. */
static double difference_variance(const struct power_plan *plan, double other, double repeats)
{
	double a = plan->baseline * (1 - plan->baseline), b = other * (1 - other);
	double noise = (1 - plan->correlation) * (a + b), gap = fabs(other - plan->baseline);
	double between = plan->correlation * (a + b - 2 * plan->pairing * sqrt(a * b));

	/* However well they pair, that share of the runs must differ. */
	return plan->spread * (fmax(between, gap * (1 - gap) - noise) + noise / repeats);
}

/* The test nearly compares sum(d) / sqrt(sum(d^2)) with a normal quantile. The delta method gives
 * that ratio's spread, and the last term corrects for continuity, which repeats smooth. */
double power_questions(const struct power_plan *plan, double difference)
{
	double other = power_other_share(plan, difference), square = difference * difference;
	double variance = difference_variance(plan, other, plan->repeats), m2 = variance + square;
	double spread = variance * variance * (variance + square / 2) / (m2 * m2);
	double root = (normal_above(plan->alpha / 2) * sqrt(m2) +
		       normal_above(1 - plan->power) * sqrt(spread)) /
		      difference;
	double step = plan->spread * variance / fmax(1e-9, difference_variance(plan, other, 1));
	/* With fewer, even all of them pointing one way would not be significant. */
	double fewest = log2(2 / plan->alpha);

	return isnan(other) ? NAN : ceil(fmax(fewest, root * root + 2 * step / difference));
}

double power_repeats(const struct power_plan *plan, double difference, size_t questions)
{
	struct power_plan tried = *plan;

	for (int repeats = 1; repeats <= POWER_MAX_REPEATS; repeats++) {
		tried.repeats = repeats;
		if (power_questions(&tried, difference) <= (double)questions)
			return repeats;
	}
	return NAN;
}

double power_detectable(const struct power_plan *plan, size_t questions)
{
	for (int points = 1; points <= 100; points++)
		if (power_questions(plan, points / 100.0) <= (double)questions)
			return points / 100.0;
	return NAN;
}
