/* estimate.h: what the free cells of a plan may take, going by earlier runs. */
#ifndef HARNESS_SWEEP_ESTIMATE_H
#define HARNESS_SWEEP_ESTIMATE_H

#include "harness/sweep/plan.h"

struct estimate {
	size_t cells, free;
	size_t guides;                 /* the runs that it goes by */
	double seconds, usd;           /* one run after another; NAN with no run to go by */
	double most_seconds, most_usd; /* by the limits; NAN without one */
};

/* For one set-up, or with NULL for all. A cell is taken to cost the mean of the counted runs of its
 * question and set-up; failing those, of its set-up; failing those, of all. */
struct estimate estimate_plan(const struct study *study, const struct plan *plan,
			      const struct runs *runs, const struct setup *only);

#endif
