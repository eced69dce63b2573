/* power.h: how many questions and repeats the paired test of accuracy needs to find a given
 * difference between two set-ups. The counts come from a normal approximation. */
#ifndef REPORT_STATS_POWER_H
#define REPORT_STATS_POWER_H

#include <stddef.h>

#define POWER_MAX_REPEATS 30

struct power_plan {
	double baseline;    /* the first set-up's score */
	double correlation; /* between two runs of one question under one set-up, from 0 to 1 */
	double pairing;     /* between a question's true scores under the two set-ups, likewise */
	double spread;      /* a run's variance, as a share of that of a score of 0 or 1 */
	double repeats;
	double alpha, power;
};

/* To detect a difference in the score: a gain, or a loss where no such gain fits. NAN if neither
 * fits. */
double power_questions(const struct power_plan *plan, double difference);

/* The fewest repeats with which so many questions detect it, or NAN if no number does. */
double power_repeats(const struct power_plan *plan, double difference, size_t questions);

/* The smallest whole-point difference that so many questions detect, or NAN. */
double power_detectable(const struct power_plan *plan, size_t questions);

/* The other set-up's score at that difference, or NAN. */
double power_other_share(const struct power_plan *plan, double difference);

#endif
