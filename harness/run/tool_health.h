/* tool_health.h: notices an MCP server whose every call fails.
 *
 * Its runs would count, and make a broken tool look like a useless one. */
#ifndef HARNESS_RUN_TOOL_HEALTH_H
#define HARNESS_RUN_TOOL_HEALTH_H

#include "core/store/db.h"
#include "harness/run/job.h"

/* Call it after a counted run. Returns 1, with ERR_MISSING in `verdict`, each time that another
 * STREAK_LENGTH counted runs of the set-up have called a server that has never worked. */
int tool_health_check(struct db *db, const struct job *job, struct err *verdict, struct err *err);

#endif
