/* power.h: how many questions a study needs for the paired test of accuracy to find a given
 * difference between two set-ups. The counts come from a normal approximation. */
#ifndef REPORT_STATS_POWER_H
#define REPORT_STATS_POWER_H

#include <stddef.h>

struct power_plan {
	double baseline;    /* the first set-up's share fully right */
	double correlation; /* between two runs of one question under one set-up, from 0 to 1 */
	double repeats;
	double alpha, power;
};

/* To detect a difference in the share fully right: a gain, or a loss where no such gain fits.
 * NAN if neither fits. */
double power_questions(const struct power_plan *plan, double difference);

/* The smallest whole-point difference that so many questions detect, or NAN. */
double power_detectable(const struct power_plan *plan, size_t questions);

/* The other set-up's share at that difference, or NAN. */
double power_other_share(const struct power_plan *plan, double difference);

#endif
