#include "harness/run/live_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/run/agent_output.h"
#include "harness/run/finish.h"
#include "harness/run/repair.h"

#define HANG_SECONDS 3       /* for an agent to exit after its result */
#define STOP_SECONDS 2       /* for one to report its cost after SIGINT */
#define KILL_SECONDS 1       /* for a signal that ended an agent to reach the harness too */
#define EXCESS_SECONDS 0.05  /* between looks at its processes and folders */
#define CHECKPOINT_SECONDS 2 /* a run this long is worth forcing onto the disk */

/* One start of the agent. A run has several only when it has repair rounds. */
struct round {
	struct sandbox *box;
	struct proc proc;
	struct relay *relay;
	struct transcript transcript;
	/* By clock_awake. */
	double began, paused, last_output, last_look, finished_at, stopped_at, ended_at;
	double retried; /* seconds lost to the provider's errors, which the time limit forgives */
};

struct live_run {
	struct db *db;
	struct job job;
	double began;
	struct agent_output output;
	struct round round;
	struct repair repair;
	struct err unchecked; /* why a file that was due a check did not get it */
	bool interrupted;
	struct ending earlier; /* the sums of the rounds before this one */
	struct run_result result;
};

struct live_run *live_run_new(struct db *db, const struct job *job, int beside, struct err *err)
{
	const struct prepared_setup *prepared = job->prepared;
	char host[256] = { 0 };
	struct run run = {
		.question = job->question->id,
		.tier = job->tier,
		.setup = prepared->setup->name,
		.heldout = job->question->heldout,
		.repeat = job->repeat,
		.fingerprint = job->fingerprint,
		.source = prepared->agent.control ? "control" : "agent",
		.agent = prepared->agent.kind,
		.model = prepared->agent.model,
		.cli_version = prepared->version,
		.sandbox = sandbox_name(prepared->unconfined),
		.host = host,
		.beside = beside,
		.started_at = clock_now(),
	};
	struct live_run *live;

	gethostname(host, sizeof(host) - 1);
	if (store_add_run(db, &run, err) < 0)
		return NULL;
	live = xmalloc(sizeof(*live));
	*live = (struct live_run){
		.db = db, .job = *job, .output = AGENT_OUTPUT_INIT, .result.run = run.id
	};
	repair_init(&live->repair, &live->job);
	live->round.proc = PROC_INIT;
	return live;
}

static int start_process(struct live_run *live, struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = live->job.prepared;
	const char *secret = prepared->secrets.credential;
	struct proc_spec spec = { 0 };
	int credential = -1, rc;

	if (repair_put_file(&live->repair, launch->box, err) < 0 ||
	    prepared->kind->configure(launch, err) < 0)
		return -1;
	if (secret && !prepared->kind->places_credential) {
		credential = proc_bytes_fd(secret, strlen(secret), err);
		if (credential < 0)
			return -1;
		spec.fds = &credential;
		spec.fd_count = 1;
	}
	strvec_push_all(&launch->env, prepared->env.v);
	spec.argv = launch->argv.v;
	spec.env = launch->env.v;
	rc = setup_start(prepared, launch->box, &spec, &live->round.proc, &live->round.relay, err);
	fs_close(&credential);
	return rc;
}

static int start_agent(struct live_run *live, struct err *err)
{
	const struct prepared_setup *prepared = live->job.prepared;
	struct launch launch = { .prepared = prepared,
				 .box = live->round.box,
				 .argv = STRVEC_INIT,
				 .env = STRVEC_INIT };
	char *target = path_join(sandbox_dir(launch.box, SANDBOX_TASK), "target");
	struct buf prompt = BUF_INIT;
	int rc;

	study_prompt(prepared->study, live->job.question, prepared->setup, target, &prompt);
	repair_add_prompt(&live->repair, &prompt);
	launch.prompt = prompt.data;
	launch.target = target;
	rc = start_process(live, &launch, err);
	transcript_step(&live->round.transcript,
			(struct step){ .kind = "prompt", .text = prompt.data });
	strvec_release(&launch.env);
	strvec_release(&launch.argv);
	buf_release(&prompt);
	free(target);
	return rc;
}

void live_run_start(struct live_run *live)
{
	struct round *round = &live->round;
	double now = clock_awake();
	struct err err;

	if (!live->repair.round)
		live->began = now;
	*round = (struct round){
		.proc = PROC_INIT, .began = now, .last_output = now, .last_look = now
	};
	transcript_init(&round->transcript, live->job.prepared, live->db, live->result.run);
	round->transcript.at_ms = floor((now - live->began) * 1000);
	round->box = setup_sandbox(live->job.prepared, live->job.target,
				   live->job.question->submit != NULL, &err);
	if (round->box && start_agent(live, &err) == 0)
		return;
	transcript_set_outcome(&round->transcript,
			       err.code == ERR_MISSING ? OUTCOME_SETUP_BROKEN
						       : OUTCOME_HARNESS_ERROR,
			       "%s", err.msg);
	round->proc.ended = true;
}

static void round_release(struct round *round)
{
	proc_finish(&round->proc);
	relay_stop(round->relay, NULL);
	sandbox_free(round->box);
	transcript_release(&round->transcript);
}

void live_run_free(struct live_run *live)
{
	if (!live)
		return;
	round_release(&live->round);
	agent_output_release(&live->output);
	repair_release(&live->repair);
	free(live);
}

void live_run_fds(const struct live_run *live, struct pollfd *fds)
{
	fds[0] = (struct pollfd){ .fd = live->round.proc.out, .events = POLLIN };
	fds[1] = (struct pollfd){ .fd = live->round.proc.err, .events = POLLIN };
}

const struct run_result *live_run_result(const struct live_run *live)
{
	return &live->result;
}

/* Ends the round with this outcome, unless the agent has already given its result. A gentle stop
 * gives an agent that writes events a moment to report what it spent. */
static void stop(struct live_run *live, bool gently, enum outcome outcome, const char *detail)
{
	struct round *round = &live->round;
	bool finished = round->transcript.phase == PHASE_FINISHED;

	if (!finished)
		transcript_set_outcome(&round->transcript, outcome, "%s", detail);
	/* If the harness dies here, the flag keeps recover.c from trusting the agent's result. */
	if (!round->stopped_at && (!finished || outcome == OUTCOME_SETUP_BROKEN))
		transcript_flag(&round->transcript, "stopped", "the harness ended the run");
	if (gently && !round->stopped_at && !finished && agent_reader(&live->job.prepared->agent))
		sandbox_interrupt(round->box);
	else
		proc_kill(&round->proc);
	if (!round->stopped_at)
		round->stopped_at = clock_awake();
}

void live_run_interrupt(struct live_run *live)
{
	live->interrupted = true;
	if (!proc_ended(&live->round.proc))
		stop(live, true, OUTCOME_INTERRUPTED, "the harness was interrupted");
}

void live_run_paused(struct live_run *live, double seconds, double slept)
{
	live->round.paused += seconds;
	live->round.last_output += seconds;
	if (slept > 0)
		transcript_flag(&live->round.transcript, "slept",
				"the machine slept, or the harness was stopped, for %s",
				clock_duration(slept).text);
}

static void stop_for_time(struct live_run *live, const char *what, double seconds)
{
	/* Time that runs out while the provider is failing is not the agent's doing. */
	bool waiting = live->round.transcript.phase == PHASE_RETRYING;
	char *detail = xformat("%s %s%s", what, clock_duration(seconds).text,
			       waiting ? ", waiting for the provider" : "");

	stop(live, true, waiting ? OUTCOME_PROVIDER_ERROR : OUTCOME_TIME_LIMIT, detail);
	free(detail);
}

static void stop_for_excess(struct live_run *live, enum outcome outcome, const char *detail)
{
	transcript_flag(&live->round.transcript, "limit", "%s", detail);
	stop(live, false, outcome, detail);
}

static void keep_limits(struct live_run *live, double now)
{
	const struct limits *limits = &live->job.prepared->limits;
	struct round *round = &live->round;
	struct transcript *t = &round->transcript;
	const char *excess = NULL;

	if (now - round->last_look >= EXCESS_SECONDS) {
		excess = sandbox_excess(round->box);
		round->last_look = now;
	}
	if (excess) {
		stop_for_excess(live, OUTCOME_CRASHED,
				text_same(excess, "disk") ? "it filled a folder to limits.disk_mib"
							  : "it had more than limits.processes");
	} else if (round->stopped_at) {
		if (now - round->stopped_at > STOP_SECONDS)
			proc_kill(&round->proc);
	} else if (t->outcome == OUTCOME_SETUP_BROKEN) {
		stop(live, false, t->outcome, "");
	} else if (t->phase == PHASE_FINISHED) {
		if (now - round->finished_at > HANG_SECONDS) {
			transcript_flag(t, "hung", "the agent did not exit after its result");
			stop(live, false, t->outcome, "");
		}
	} else if (now - round->began - round->paused - fmin(round->retried, limits->seconds) >
		   limits->seconds) {
		stop_for_time(live, "it ran for over", limits->seconds);
	} else if (now - round->last_output > limits->idle_seconds) {
		stop_for_time(live, "it was silent for", limits->idle_seconds);
	} else if (t->outcome == OUTCOME_TURN_LIMIT) {
		stop(live, true, t->outcome, "");
	}
}

/* For an agent that ended with no result of its own. */
static void judge_exit(struct live_run *live)
{
	struct transcript *t = &live->round.transcript;
	const char *said = live->output.last_error.data, *colon = *said ? ": " : "";
	int status = live->round.proc.status;
	/* Only a command may work without a word; a shell says 126 or 127 for what it cannot run.
	 */
	bool cannot_run = !text_same(live->job.prepared->agent.kind, "command") ||
			  ((status == 126 || status == 127) && !t->answer.last.text.len);

	if (live->interrupted && status)
		transcript_set_outcome(t, OUTCOME_INTERRUPTED,
				       "it was ended along with the harness");
	else if (!sandbox_launched(live->round.box))
		transcript_set_outcome(t, OUTCOME_HARNESS_ERROR,
				       "the sandbox failed or was killed%s%s", colon, said);
	else if (t->phase == PHASE_STARTING && cannot_run)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the agent exited with %d before it began%s%s", status,
				       colon, said);
	else if (status)
		transcript_set_outcome(t, OUTCOME_CRASHED, "it exited with %d%s%s", status, colon,
				       said);
	else if (t->answer.last.calls)
		transcript_set_outcome(t, OUTCOME_NO_ANSWER, "it exited in the middle of its work");
	else
		transcript_set_outcome(t, OUTCOME_ANSWERED, "answered");
}

static void note_refusals(struct live_run *live)
{
	struct strvec refused = STRVEC_INIT;
	struct buf host = BUF_INIT;

	relay_stop(live->round.relay, &refused);
	live->round.relay = NULL;
	for (size_t i = 0; i < refused.n; i++) {
		buf_adds(&host, refused.v[i]);
		secrets_mask(&live->job.prepared->secrets, &host);
		transcript_flag(&live->round.transcript, "network_refused", "%s", host.data);
		buf_release(&host);
	}
	strvec_release(&refused);
}

static void conclude_round(struct live_run *live)
{
	struct round *round = &live->round;
	struct transcript *t = &round->transcript;
	double until = round->finished_at ? round->finished_at : round->ended_at;

	if (round->stopped_at)
		until = fmin(until, round->stopped_at);
	agent_output_flush(&live->output, t);
	if (!t->outcome)
		judge_exit(live);
	note_refusals(live);
	finish_transcript(t);
	t->end.seconds = rint((until - round->began) * 1000) / 1000;
	t->end.ended_at = clock_now();
	finish_estimate_cost(&t->end, &live->job.prepared->agent.price);
	finish_add_rounds(&t->end, &live->earlier);
	live->result.end = t->end;
	live->result.resets_at = t->resets_at;
}

/* A run that is due a repair round and cannot have it would be marked unfairly, so is uncounted. */
static bool wants_repair(struct live_run *live)
{
	struct ending *end = &live->result.end;
	struct err *err = &live->unchecked;
	int rc;

	if (!repair_is_due(&live->repair, end->outcome))
		return false;
	rc = live->interrupted ? signals_check(err) : repair_check(&live->repair, err);
	if (rc >= 0)
		return rc > 0;
	(void)err_wrap(err, "the submitted file was not checked for repair");
	end->outcome = err->code == ERR_INTERRUPTED ? OUTCOME_INTERRUPTED : OUTCOME_HARNESS_ERROR;
	end->detail = err->msg;
	end->answer = NULL;
	return false;
}

static int end_round(struct live_run *live, struct err *err)
{
	bool again;

	conclude_round(live);
	repair_take_file(&live->repair, live->round.box, &live->round.transcript);
	again = wants_repair(live);
	if (repair_store_file(&live->repair, !again, live->db, live->result.run, err) < 0)
		return -1;
	if (!again)
		return store_end_run(live->db, live->result.run, &live->result.end, err) < 0 ? -1
											     : 1;
	live->earlier = live->result.end;
	live->repair.round++;
	round_release(&live->round);
	live_run_start(live);
	return 0;
}

/* A scheduler or a shutdown signals every process, in any order. An agent that is first to go has
 * not crashed, so its ending waits to see whether the harness is next. */
static bool may_be_shutdown(const struct live_run *live, double now)
{
	const struct round *round = &live->round;

	return round->proc.status > 128 && !round->transcript.outcome && !live->interrupted &&
	       now - round->ended_at < KILL_SECONDS;
}

static int advance(struct live_run *live, struct err *err)
{
	struct round *round = &live->round;
	struct transcript *t = &round->transcript;
	bool ended = proc_ended(&round->proc); /* asked first, so that no last output is missed */
	bool was_retrying = t->phase == PHASE_RETRYING;
	double now = clock_awake();
	int rc = 0;

	t->at_ms = floor((now - live->began) * 1000);
	while (agent_output_read(&live->output, &round->proc, t) && !t->failure.code) {
		if (was_retrying || t->phase == PHASE_RETRYING)
			round->retried += now - round->last_output;
		round->last_output = now;
		if (t->phase != PHASE_FINISHED)
			round->finished_at = 0;
		else if (!round->finished_at)
			round->finished_at = now;
		if (!ended)
			break;
	}
	if (live->output.overflow) {
		stop_for_excess(live, OUTCOME_NO_ANSWER, live->output.overflow);
		ended = true;
	}
	if (ended && !round->ended_at)
		round->ended_at = now;
	if (!ended)
		keep_limits(live, now);
	else if (!t->failure.code && !may_be_shutdown(live, now))
		rc = end_round(live, err);
	if (!t->failure.code)
		return rc;
	*err = t->failure;
	return -1;
}

int live_run_pump(struct live_run *live, struct err *err)
{
	int rc;

	if (db_begin(live->db, err) < 0)
		return -1;
	rc = db_end(live->db, advance(live, err), err);
	if (rc > 0 &&
	    (live->result.end.seconds > CHECKPOINT_SECONDS || live->job.question->heldout) &&
	    db_exec(live->db, "db/checkpoint", NULL, err) < 0)
		return -1;
	return rc;
}
