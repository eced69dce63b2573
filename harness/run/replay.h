/* replay.h: derives a run's ending again from its stored messages.
 *
 * That settles a run which a dead harness left in flight, and lets `paper --check` show that a
 * stored ending is what its messages give. */
#ifndef HARNESS_RUN_REPLAY_H
#define HARNESS_RUN_REPLAY_H

#include "harness/run/finish.h"

struct replay {
	struct transcript transcript; /* of the last round; `end` is the whole run's */
	struct round_record last;
	bool recorded; /* the store has a record of that round; else `last` is worked out */
};

/* A run that has not ended is `interrupted`, unless its agent had given its result. One that ended
 * with no record of its rounds is taken to have its stored outcome. The caller owes replay_release,
 * also on failure. */
int replay_run(struct db *db, const struct run *run, struct replay *replay, struct err *err);
void replay_release(struct replay *replay);

#endif
