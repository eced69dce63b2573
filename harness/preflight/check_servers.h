/* check_servers.h: proves that a set-up's MCP servers work, by running setup/probe.h in the place
 * of its agent. */
#ifndef HARNESS_PREFLIGHT_CHECK_SERVERS_H
#define HARNESS_PREFLIGHT_CHECK_SERVERS_H

#include "core/task/task.h"
#include "harness/setup/prepared_setup.h"

/* True unless the first run can be left to show that the servers start. */
bool servers_need_check(const struct prepared_setup *prepared, bool heldout);

/* Starts each server beside `target`, and makes its probe calls. A fault is ERR_MISSING. *verdict
 * is what probe.h describes, or NULL, and the caller frees it in any case. */
int check_servers(const struct prepared_setup *prepared, const struct task *task, cJSON **verdict,
		  struct err *err);

#endif
