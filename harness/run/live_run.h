/* live_run.h: one run, from its row in the store to its ending.
 *
 * Call live_run_new, which commits the row, and live_run_start. Then poll the descriptors and call
 * live_run_pump until it says that the run is over, and live_run_free. An agent's failure is an
 * outcome; these functions fail only when the store does. */
#ifndef HARNESS_RUN_LIVE_RUN_H
#define HARNESS_RUN_LIVE_RUN_H

#include <poll.h>

#include "core/store/store.h"
#include "harness/run/job.h"

/* How a run ended. Its texts last until live_run_free. */
struct run_result {
	long long run;
	struct ending end;
	bool extra_usage; /* it went on past its plan's limit */
	double resets_at; /* of that limit, or of the one that stopped it; NAN if unknown */
};

struct live_run;

struct live_run *live_run_new(struct db *db, const struct job *job, int beside, struct err *err);
void live_run_start(struct live_run *live);

/* Kills what still runs. A run without an ending is left for recover.h. NULL is harmless. */
void live_run_free(struct live_run *live);

/* True while its sandbox is being built. Ask again within a millisecond or so. */
bool live_run_is_starting(struct live_run *live);

/* Fills two entries. */
void live_run_fds(const struct live_run *live, struct pollfd *fds);

/* Stores what has arrived and keeps the limits; call it at least ten times a second. Returns 1
 * once the ending is stored, else 0. */
int live_run_pump(struct live_run *live, struct err *err);

/* Asks the agent to stop, and kills it after a short grace, or at once if asked twice. */
void live_run_interrupt(struct live_run *live);

/* Tells it that the harness was away for so many seconds of clock_awake, which then do not count
 * against its limits. `slept` is the length by the wall clock, for the run's flag. */
void live_run_paused(struct live_run *live, double seconds, double slept);

const struct run_result *live_run_result(const struct live_run *live);

#endif
