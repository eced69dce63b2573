/* audit_runs.h: the harness's part of `paper --check`; see core/store/audit.h. */
#ifndef HARNESS_AUDIT_AUDIT_RUNS_H
#define HARNESS_AUDIT_AUDIT_RUNS_H

#include "core/store/audit.h"
#include "core/study/study.h"

/* Derives each run's ending from its messages. */
int audit_runs(struct audit *audit, struct db *db, struct err *err);

/* Compares the store's freeze and its held-out runs with the study's freeze file. */
int audit_freeze(struct audit *audit, struct db *db, const struct study *study, struct err *err);

#endif
