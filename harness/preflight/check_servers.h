/* check_servers.h: makes sure, before any run, that a set-up's MCP servers work. */
#ifndef HARNESS_PREFLIGHT_CHECK_SERVERS_H
#define HARNESS_PREFLIGHT_CHECK_SERVERS_H

#include "harness/workspace.h"

/* Probes the servers of the job's set-up on the job's target. A fault is ERR_MISSING. */
int check_servers(struct workspace *workspace, const struct job *job, bool heldout,
		  struct err *err);

#endif
