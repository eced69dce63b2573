/* recheck.h: the scorer's part of `paper --check`; see core/store/audit.h. */
#ifndef SCORER_STORE_RECHECK_H
#define SCORER_STORE_RECHECK_H

#include "core/store/audit.h"
#include "core/study/study.h"

/* Derives each stored mark from its answer and key, and each reading's grade from its verdicts.
 * Unless it finds a fault, it then brings the marks up to date as marks_update does, and a key file
 * that the store did not know is a fault too. Give it a copy of the store. */
int marks_recheck(struct audit *audit, struct db *db, const struct study *study, struct err *err);

#endif
