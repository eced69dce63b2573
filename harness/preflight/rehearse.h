/* rehearse.h: plays the study against the scripted model, with no login, no cost and no held-out
 * question. Its runs go to scratch stores. */
#ifndef HARNESS_PREFLIGHT_REHEARSE_H
#define HARNESS_PREFLIGHT_REHEARSE_H

#include "harness/workspace.h"

/* Runs a set-up once, with a script that uses its shell, each skill and each server's first probe
 * call. No other tool is called, as nobody knows what it would do. Fills `report` with:
 *
 *   "state": "ok", "failed" or "not run"     "detail": why, or null
 *   "offered": {"tools", "skills", "mcp_servers"}, as far as the agent tells
 *   "servers": as in probe.h                 "calls": [{"tool", "is_error", "result"}]
 *
 * Fails only if the set-up cannot be made ready, or on Ctrl-C. */
int rehearse_setup(struct workspace *workspace, const struct setup *setup, cJSON *report,
		   struct err *err);

/* Starts a set-up's CLI with no target and no question, to see that it has what it should and
 * nothing else. ERR_MISSING if not. An agent that is no known CLI passes. */
int rehearse_start(struct workspace *workspace, const struct setup *setup, struct err *err);

/* Makes the set-up's agent meet a usage limit, a stall and a crash. Adds to an array, for each,
 * {"fault", "agent", "state", "outcome", "detail"}. */
int rehearse_faults(struct workspace *workspace, const struct setup *setup, cJSON *reports,
		    struct err *err);

#endif
