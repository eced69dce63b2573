#include "report/stats/power.h"

#include <math.h>

#include "report/stats/distribution.h"

double power_other_share(const struct power_plan *plan, double difference)
{
	if (plan->baseline + difference <= 1 + 1e-9)
		return fmin(1, plan->baseline + difference);
	return plan->baseline - difference >= -1e-9 ? fmax(0, plan->baseline - difference) : NAN;
}

/* The mean of the `order`th power of a question's share right. With the chance `correlation` its
 * repeats all go one way, and otherwise they are binomial. */
static double share_moment(const struct power_plan *plan, double chance, int order)
{
	static const double stirling[5][5] = {
		{ 1 }, { 0, 1 }, { 0, 1, 1 }, { 0, 1, 3, 1 }, { 0, 1, 7, 6, 1 }
	};
	double binomial = 0, falling = 1;

	for (int i = 0; i <= order; i++) {
		binomial += stirling[order][i] * falling / pow(plan->repeats, order);
		falling *= (plan->repeats - i) * chance;
	}
	return order ? plan->correlation * chance + (1 - plan->correlation) * binomial : 1;
}

/* Likewise of the difference. The two set-ups' results on a question are taken as unrelated;
 * questions that are hard for both need fewer. */
static double difference_moment(const struct power_plan *plan, double other, int order)
{
	double sum = 0, factor = 1;

	for (int i = 0; i <= order; i++) {
		sum += factor * share_moment(plan, plan->baseline, i) *
		       share_moment(plan, other, order - i);
		factor *= -(double)(order - i) / (i + 1);
	}
	return sum;
}

/* The test nearly compares sum(d) / sqrt(sum(d^2)) with a normal quantile. The delta method gives
 * that ratio's spread, and the last term corrects for continuity. */
double power_questions(const struct power_plan *plan, double difference)
{
	double other = power_other_share(plan, difference), mean = other - plan->baseline;
	double m2 = difference_moment(plan, other, 2), m3 = difference_moment(plan, other, 3);
	double m4 = difference_moment(plan, other, 4);
	double variance = m2 - mean * m3 / m2 + mean * mean * (m4 / (m2 * m2) - 1) / 4;
	double root = (normal_above(plan->alpha / 2) * sqrt(m2) +
		       normal_above(1 - plan->power) * sqrt(fmax(0, variance))) /
		      difference;
	double step = plan->correlation + (1 - plan->correlation) / plan->repeats;
	/* With fewer, even all of them pointing one way would not be significant. */
	double fewest = log2(2 / plan->alpha);

	return isnan(other) ? NAN : ceil(fmax(fewest, root * root + 2 * step / difference));
}

double power_detectable(const struct power_plan *plan, size_t questions)
{
	for (int points = 1; points <= 100; points++)
		if (power_questions(plan, points / 100.0) <= (double)questions)
			return points / 100.0;
	return NAN;
}
