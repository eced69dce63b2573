#include "report/power.h"

#include <math.h>

#include "report/distribution.h"

double power_other_share(const struct power_plan *plan, double difference)
{
	if (plan->baseline + difference <= 1 + 1e-9)
		return fmin(1, plan->baseline + difference);
	return plan->baseline - difference >= -1e-9 ? fmax(0, plan->baseline - difference) : NAN;
}

/* Connor's formula for paired shares, with a correction for continuity. It takes the two set-ups'
 * results on a question as unrelated; questions that are hard for both need fewer. */
double power_questions(const struct power_plan *plan, double difference)
{
	double a = plan->baseline, b = power_other_share(plan, difference);
	double shrink = plan->correlation + (1 - plan->correlation) / plan->repeats;
	double variance = (a * (1 - a) + b * (1 - b)) * shrink;
	double root = (normal_above(plan->alpha / 2) * sqrt(variance + difference * difference) +
		       normal_above(1 - plan->power) * sqrt(variance)) /
		      difference;
	/* With fewer, even all of them pointing one way would not be significant. */
	double fewest = log2(2 / plan->alpha);

	return isnan(b) ? NAN : ceil(fmax(fewest, root * root + 2 * shrink / difference));
}

double power_detectable(const struct power_plan *plan, size_t questions)
{
	for (int points = 1; points <= 100; points++)
		if (power_questions(plan, points / 100.0) <= (double)questions)
			return points / 100.0;
	return NAN;
}
