/* recover.h: ends the runs that a dead harness left in flight. */
#ifndef HARNESS_RUN_RECOVER_H
#define HARNESS_RUN_RECOVER_H

#include "core/store/store.h"

/* Reads each such run's messages again. One whose agent had given its result gets the outcome that
 * it would have had; any other is `interrupted`. With STORE_READ it leaves alone the runs of a
 * writer that is alive. */
int recover_runs(struct db *db, enum store_mode mode, struct err *err);

#endif
