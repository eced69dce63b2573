/* judge_runs.h: puts questions to the study's `judge` agent, each in a fresh sandbox with no
 * target, no MCP server and no skill. Nothing is added to the study's store. */
#ifndef HARNESS_JUDGE_RUNS_H
#define HARNESS_JUDGE_RUNS_H

#include "harness/run/runner.h"

#define JUDGE_MAX_PROMPT 120000 /* bytes: a prompt is one argument of a command */

struct judge_runner;

/* `options.max_usd` caps all its questions together. The agent's program and login are sought at
 * the first question, so that a finished job needs neither. */
struct judge_runner *judge_runner_open(const struct study *study, struct runner_options options,
				       bool unconfined, struct err *err);
void judge_runner_close(struct judge_runner *judge); /* NULL is harmless */

/* Returns how the agent ended, with a counted outcome; `answer` may be NULL. It lasts until the
 * next call. A usage limit, the cap, a failed login and Ctrl-C fail as runner_run does. */
const struct ending *judge_runner_ask(struct judge_runner *judge, const char *prompt,
				      struct err *err);

#endif
