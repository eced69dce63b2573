/* live_run.h: one run, from its row in the store to its ending.
 *
 * Call attempt_new, which commits the row, and attempt_start. Then poll the descriptors and call
 * attempt_pump until it says that the run is over, and attempt_free. An agent's failure is an
 * outcome; these functions fail only when the store does. */
#ifndef HARNESS_RUN_LIVE_RUN_H
#define HARNESS_RUN_LIVE_RUN_H

#include <poll.h>
#include <stdint.h>

#include "core/store/store.h"
#include "harness/setup/prepared_setup.h"

#define ATTEMPT_MAX_FILE ((size_t)1 << 20)

/* Judges a submitted file, which is NULL if there is none. If it needs repair, appends what the
 * agent may be told; otherwise nothing. */
typedef int feedback_fn(const struct study *study, const struct question *question,
			const char *target, const struct buf *file, struct buf *feedback,
			struct err *err);

struct job {
	const struct kit *kit;
	const struct question *question;
	const char *tier;
	const char *target;      /* the file; may be NULL */
	const char *fingerprint; /* of a stored shape; may be NULL */
	uint64_t stamp;          /* fs_stamp of the target when that was taken, or 0 */
	int repeat;
	feedback_fn *feedback; /* for a question with repair rounds */
	long long run;         /* 0 until the runner sets it to its counted run */
};

/* How a run ended. Its texts last until attempt_free. */
struct attempt_result {
	long long run;
	struct ending end;
	double resets_at; /* for OUTCOME_USAGE_LIMIT; NAN if unknown */
};

struct attempt;

struct attempt *attempt_new(struct db *db, const struct job *job, int beside, struct err *err);
void attempt_start(struct attempt *attempt);

/* Kills what still runs. A run without an ending is left for recover.h. NULL is harmless. */
void attempt_free(struct attempt *attempt);

/* Fills two entries. */
void attempt_fds(const struct attempt *attempt, struct pollfd *fds);

/* Stores what has arrived and keeps the limits; call it at least ten times a second. Returns 1
 * once the ending is stored, else 0. */
int attempt_pump(struct attempt *attempt, struct err *err);

/* Asks the agent to stop, and kills it after a short grace, or at once if asked twice. */
void attempt_interrupt(struct attempt *attempt);

/* Tells it that the harness was away for so many seconds of clock_awake, which then do not count
 * against its limits. With `slept` > 0, the length by the wall clock, the run is flagged. */
void attempt_paused(struct attempt *attempt, double seconds, double slept);

const struct attempt_result *attempt_result(const struct attempt *attempt);

#endif
