/* round.h: one start of an agent, kept within its limits. A run has several only if it has repair
 * rounds.
 *
 * Here is the rule for fault or result, where the agent's events do not decide it. What the agent
 * could not have caused is a fault and is not counted: a provider that never answers, a signal that
 * ended the harness too. All else is its result, since trying a failure again would flatter the
 * set-up that fails more.
 *
 * Call round_start, then round_advance until it returns true, round_conclude and round_release. A
 * failure of the store shows in transcript.failure. */
#ifndef HARNESS_RUN_ROUND_H
#define HARNESS_RUN_ROUND_H

#include "harness/run/agent_output.h"
#include "harness/run/finish.h"
#include "harness/run/repair.h"
#include "harness/setup/setup_box.h"

/* What the rounds of one run share. */
struct run_state {
	struct db *db;
	struct job job;
	long long run;
	double began; /* by clock_awake */
	struct agent_output output;
	struct repair repair;
	bool interrupted; /* the harness was */
};

struct round {
	struct run_state *state;
	struct setup_box *box;
	struct proc proc;
	struct limits limits; /* the set-up's, with the question's on top */
	struct transcript transcript;
	bool has_changes; /* after round_conclude */
	struct changes changes;
	enum outcome imposed; /* by the harness */
	unsigned long heard;  /* see relay_model_traffic */
	/* By clock_awake. */
	double began, last_output, last_activity, last_look, finished_at, stopped_at, ended_at;
	/* Seconds that the time limit forgives. */
	double paused, retried;
};

void round_start(struct round *round, struct run_state *state);
void round_release(struct round *round);

/* Stores what has arrived and keeps the limits. Returns true once the agent has gone. */
bool round_advance(struct round *round);

/* Asks the agent to stop, and kills it after a short grace, or at once if asked twice. */
void round_interrupt(struct round *round);

/* Completes transcript.end, and takes any submitted file and what changed in the task folder. */
struct round_record round_conclude(struct round *round);

#endif
