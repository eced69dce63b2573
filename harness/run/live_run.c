#include "harness/run/live_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/run/agent_output.h"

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
	int repairs;
	struct buf file, feedback; /* from the last round */
	bool has_file, interrupted;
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
	*live = (struct live_run){ db, *job, .output = AGENT_OUTPUT_INIT, .result.run = run.id };
	live->file = live->feedback = BUF_INIT;
	live->round.proc = PROC_INIT;
	return live;
}

static void make_prompt(const struct live_run *a, const char *target, struct buf *prompt)
{
	study_prompt(a->job.prepared->study, a->job.question, a->job.prepared->setup, target,
		     prompt);
	if (a->repairs) {
		buf_addf(
			prompt,
			"\n\nThis is repair round %d of %lld. Your last attempt at %s, if you left "
			"one, is in the working folder. It was checked, with this result:\n\n",
			a->repairs, a->job.question->repair_rounds, a->job.question->submit);
		text_clean(prompt, a->feedback.data,
			   text_cut(a->feedback.data, a->feedback.len, 20000));
	}
}

static int start_process(struct live_run *a, struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = a->job.prepared;
	struct proc_spec spec = { 0 };
	int credential = -1, rc;

	if (a->has_file && !sandbox_put(launch->box, SANDBOX_TASK, a->job.question->submit,
					a->file.data, a->file.len, false, err))
		return -1;
	if (prepared->kind->configure(launch, err) < 0 ||
	    (prepared->secrets.credential && !prepared->kind->places_credential &&
	     (credential = proc_bytes_fd(prepared->secrets.credential,
					 strlen(prepared->secrets.credential), err)) < 0))
		return -1;
	strvec_push_all(&launch->env, prepared->env.v);
	spec.argv = launch->argv.v;
	spec.env = launch->env.v;
	spec.fds = &credential;
	spec.fd_count = credential >= 0;
	rc = setup_start(prepared, launch->box, &spec, &a->round.proc, &a->round.relay, err);
	fs_close(&credential);
	return rc;
}

static int start_agent(struct live_run *a, struct err *err)
{
	struct launch launch = { a->job.prepared, a->round.box, .argv = STRVEC_INIT,
				 .env = STRVEC_INIT };
	char *target = path_join(sandbox_dir(launch.box, SANDBOX_TASK), "target");
	struct buf prompt = BUF_INIT;
	int rc;

	make_prompt(a, target, &prompt);
	launch.prompt = prompt.data;
	launch.target = target;
	rc = start_process(a, &launch, err);
	transcript_step(&a->round.transcript,
			(struct step){ .kind = "prompt", .text = prompt.data });
	strvec_release(&launch.env);
	strvec_release(&launch.argv);
	buf_release(&prompt);
	free(target);
	return rc;
}

void live_run_start(struct live_run *a)
{
	struct round *round = &a->round;
	double now = clock_awake();
	struct err err;

	if (!a->repairs)
		a->began = now;
	*round = (struct round){
		.proc = PROC_INIT, .began = now, .last_output = now, .last_look = now
	};
	transcript_init(&round->transcript, a->job.prepared, a->db, a->result.run);
	round->transcript.at_ms = floor((now - a->began) * 1000);
	round->box = setup_sandbox(a->job.prepared, a->job.target, a->job.question->submit != NULL,
				   &err);
	if (round->box && start_agent(a, &err) == 0)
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

void live_run_free(struct live_run *a)
{
	if (!a)
		return;
	round_release(&a->round);
	agent_output_release(&a->output);
	buf_release(&a->file);
	buf_release(&a->feedback);
	free(a);
}

void live_run_fds(const struct live_run *a, struct pollfd *fds)
{
	fds[0] = (struct pollfd){ .fd = a->round.proc.out, .events = POLLIN };
	fds[1] = (struct pollfd){ .fd = a->round.proc.err, .events = POLLIN };
}

const struct run_result *live_run_result(const struct live_run *a)
{
	return &a->result;
}

/* Ends the round with this outcome, unless the agent has already given its result. An agent with
 * events may be let report what it spent. */
static void stop(struct live_run *a, bool gently, enum outcome outcome, const char *detail)
{
	struct round *round = &a->round;

	if (!round->transcript.finished)
		transcript_set_outcome(&round->transcript, outcome, "%s", detail);
	/* Should the harness die now, this keeps recover.c from believing the agent's own result.
	 */
	if (!round->stopped_at && (!round->transcript.finished || outcome == OUTCOME_SETUP_BROKEN))
		transcript_flag(&round->transcript, "stopped", "the harness ended the run");
	if (gently && !round->stopped_at && agent_reader(&a->job.prepared->agent) &&
	    !round->transcript.finished)
		sandbox_interrupt(round->box);
	else
		proc_kill(&round->proc);
	if (!round->stopped_at)
		round->stopped_at = clock_awake();
}

void live_run_interrupt(struct live_run *a)
{
	a->interrupted = true;
	if (!proc_ended(&a->round.proc))
		stop(a, true, OUTCOME_INTERRUPTED, "the harness was interrupted");
}

void live_run_paused(struct live_run *a, double seconds, double slept)
{
	a->round.paused += seconds;
	a->round.last_output += seconds;
	if (slept > 0)
		transcript_flag(&a->round.transcript, "slept",
				"the machine slept, or the harness was stopped, for %s",
				clock_duration(slept).text);
}

static void stop_for_time(struct live_run *a, const char *what, double seconds)
{
	/* Time that runs out while the provider is failing is not the agent's doing. */
	bool waiting = a->round.transcript.retrying;
	char *detail = xformat("%s %s%s", what, clock_duration(seconds).text,
			       waiting ? ", waiting for the provider" : "");

	stop(a, true, waiting ? OUTCOME_PROVIDER_ERROR : OUTCOME_TIME_LIMIT, detail);
	free(detail);
}

static void stop_for_excess(struct live_run *a, enum outcome outcome, const char *detail)
{
	transcript_flag(&a->round.transcript, "limit", "%s", detail);
	stop(a, false, outcome, detail);
}

static void keep_limits(struct live_run *a, double now)
{
	const struct limits *limits = &a->job.prepared->limits;
	struct round *round = &a->round;
	struct transcript *t = &round->transcript;
	const char *excess = NULL;

	if (now - round->last_look >= EXCESS_SECONDS) {
		excess = sandbox_excess(round->box);
		round->last_look = now;
	}
	if (excess) {
		stop_for_excess(a, OUTCOME_CRASHED,
				text_same(excess, "disk") ? "it filled a folder to limits.disk_mib"
							  : "it had more than limits.processes");
	} else if (round->stopped_at) {
		if (now - round->stopped_at > STOP_SECONDS)
			proc_kill(&round->proc);
	} else if (t->outcome == OUTCOME_SETUP_BROKEN) {
		stop(a, false, t->outcome, "");
	} else if (t->finished) {
		if (now - round->finished_at > HANG_SECONDS) {
			transcript_flag(t, "hung", "the agent did not exit after its result");
			stop(a, false, t->outcome, "");
		}
	} else if (now - round->began - round->paused - fmin(round->retried, limits->seconds) >
		   limits->seconds) {
		stop_for_time(a, "it ran for over", limits->seconds);
	} else if (now - round->last_output > limits->idle_seconds) {
		stop_for_time(a, "it was silent for", limits->idle_seconds);
	} else if (t->outcome == OUTCOME_TURN_LIMIT) {
		stop(a, true, t->outcome, "");
	}
}

/* For an agent that ended with no result of its own. */
static void judge_exit(struct live_run *a)
{
	struct transcript *t = &a->round.transcript;
	const char *said = a->output.last_error.data, *colon = *said ? ": " : "";
	int status = a->round.proc.status;
	/* Only a command may work without a word; a shell says 126 or 127 for what it cannot run.
	 */
	bool cannot_run = !text_same(a->job.prepared->agent.kind, "command") ||
			  ((status == 126 || status == 127) && !t->reply.len);

	if (a->interrupted && status)
		transcript_set_outcome(t, OUTCOME_INTERRUPTED,
				       "it was ended along with the harness");
	else if (!sandbox_launched(a->round.box))
		transcript_set_outcome(t, OUTCOME_HARNESS_ERROR,
				       "the sandbox failed or was killed%s%s", colon, said);
	else if (!t->began && cannot_run)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the agent exited with %d before it began%s%s", status,
				       colon, said);
	else if (status)
		transcript_set_outcome(t, OUTCOME_CRASHED, "it exited with %d%s%s", status, colon,
				       said);
	else if (t->reply_calls)
		transcript_set_outcome(t, OUTCOME_NO_ANSWER, "it exited in the middle of its work");
	else
		transcript_set_outcome(t, OUTCOME_ANSWERED, "answered");
}

static void note_refusals(struct live_run *a)
{
	struct strvec refused = STRVEC_INIT;
	struct buf host = BUF_INIT;

	relay_stop(a->round.relay, &refused);
	a->round.relay = NULL;
	for (size_t i = 0; i < refused.n; i++) {
		buf_adds(&host, refused.v[i]);
		secrets_mask(&a->job.prepared->secrets, &host);
		transcript_flag(&a->round.transcript, "network_refused", "%s", host.data);
		buf_release(&host);
	}
	strvec_release(&refused);
}

static void estimate_cost(const struct price *price, struct ending *end)
{
	if (!price->given || isnan(end->input_tokens) || isnan(end->output_tokens))
		return;
	end->cost_estimated = true;
	end->cost_usd = (end->input_tokens * price->input + end->output_tokens * price->output +
			 fmax(end->cache_read_tokens, 0) * price->cache_read +
			 fmax(end->cache_write_tokens, 0) * price->cache_write) /
			1e6;
}

static void add_earlier(struct ending *end, const struct ending *earlier)
{
	end->seconds += earlier->seconds;
	end->turns += earlier->turns;
	end->cost_usd += earlier->cost_usd;
	end->input_tokens += earlier->input_tokens;
	end->output_tokens += earlier->output_tokens;
	end->cache_read_tokens += earlier->cache_read_tokens;
	end->cache_write_tokens += earlier->cache_write_tokens;
	end->used_tool |= earlier->used_tool;
}

static void conclude_round(struct live_run *a, double now)
{
	struct round *round = &a->round;
	struct transcript *t = &round->transcript;
	double worked_until = t->finished && round->finished_at ? round->finished_at : now;

	agent_output_flush(&a->output, t);
	if (!t->outcome)
		judge_exit(a);
	note_refusals(a);
	transcript_conclude(t);
	t->end.seconds = rint((fmin(worked_until, round->stopped_at ? round->stopped_at : now) -
			       round->began) *
			      1000) /
			 1000;
	t->end.ended_at = clock_now();
	if (isnan(t->end.cost_usd))
		estimate_cost(&a->job.prepared->agent.price, &t->end);
	add_earlier(&t->end, &a->earlier);
	a->result.end = t->end;
	a->result.resets_at = t->resets_at;
}

static void take_file(struct live_run *a)
{
	struct err err;
	int rc;

	buf_set_len(&a->file, 0);
	rc = sandbox_take(a->round.box, a->job.question->submit, LIVE_RUN_MAX_FILE, &a->file, &err);
	a->has_file = rc > 0;
	secrets_mask(&a->job.prepared->secrets, &a->file);
	if (rc < 0)
		transcript_flag(&a->round.transcript, "limit", "%s", err.msg);
}

static int store_file(struct live_run *a, bool final, struct err *err)
{
	const char *submit = a->job.question->submit;
	char *name = final ? xstrdup(submit) : xformat("round-%d/%s", a->repairs, submit);
	int rc = db_exec(a->db, "messages/add_file",
			 ARGS(DB_INT("run", a->result.run), DB_TEXT("name", name),
			      DB_BLOB("content", a->file.data, a->file.len)),
			 err);

	free(name);
	return rc;
}

/* A run that is due a repair round and cannot have it would be judged unfairly, so is not counted.
 */
static bool wants_repair(struct live_run *a)
{
	const struct job *job = &a->job;
	struct err err = { ERR_INTERRUPTED };

	buf_set_len(&a->feedback, 0);
	if (a->result.end.outcome != OUTCOME_ANSWERED || !job->feedback ||
	    a->repairs >= job->question->repair_rounds)
		return false;
	if (!a->interrupted &&
	    job->feedback(job->prepared->study, job->question, job->target,
			  a->has_file ? &a->file : NULL, &a->feedback, &err) == 0)
		return a->feedback.len > 0;
	buf_set_len(&a->feedback, 0);
	buf_addf(&a->feedback, "the submitted file was not checked for repair. %s", err.msg);
	a->result.end.outcome =
		err.code == ERR_INTERRUPTED ? OUTCOME_INTERRUPTED : OUTCOME_HARNESS_ERROR;
	a->result.end.detail = a->feedback.data;
	a->result.end.answer = NULL;
	return false;
}

static int end_round(struct live_run *a, double now, struct err *err)
{
	bool again;

	conclude_round(a, now);
	a->has_file = false;
	if (a->job.question->submit && outcome_counts(a->result.end.outcome))
		take_file(a);
	again = wants_repair(a);
	if (a->has_file && store_file(a, !again, err) < 0)
		return -1;
	if (!again)
		return store_end_run(a->db, a->result.run, &a->result.end, err) < 0 ? -1 : 1;
	a->earlier = a->result.end;
	a->repairs++;
	round_release(&a->round);
	live_run_start(a);
	return 0;
}

/* A scheduler or a shutdown signals every process, in any order. An agent that is first to go has
 * not crashed, so its ending waits to see whether the harness is next. */
static bool may_be_shutdown(const struct live_run *a, double now)
{
	const struct round *round = &a->round;

	return round->proc.status > 128 && !round->transcript.outcome && !a->interrupted &&
	       now - round->ended_at < KILL_SECONDS;
}

static int advance(struct live_run *a, struct err *err)
{
	struct round *round = &a->round;
	struct transcript *t = &round->transcript;
	bool ended = proc_ended(&round->proc); /* asked first, so that no last output is missed */
	bool was_retrying = t->retrying;
	double now = clock_awake();
	int rc = 0;

	t->at_ms = floor((now - a->began) * 1000);
	while (agent_output_read(&a->output, &round->proc, t) && !t->failure.code) {
		if (was_retrying || t->retrying)
			round->retried += now - round->last_output;
		round->last_output = now;
		round->finished_at = !t->finished         ? 0
				     : round->finished_at ? round->finished_at
							  : now;
		if (!ended)
			break;
	}
	if (a->output.overflow) {
		stop_for_excess(a, OUTCOME_NO_ANSWER, a->output.overflow);
		ended = true;
	}
	if (ended && !round->ended_at)
		round->ended_at = now;
	if (!ended)
		keep_limits(a, now);
	else if (!t->failure.code && !may_be_shutdown(a, now))
		rc = end_round(a, round->ended_at, err);
	if (!t->failure.code)
		return rc;
	*err = t->failure;
	return -1;
}

int live_run_pump(struct live_run *a, struct err *err)
{
	int rc;

	if (db_begin(a->db, err) < 0)
		return -1;
	rc = db_end(a->db, advance(a, err), err);
	if (rc > 0 && (a->result.end.seconds > CHECKPOINT_SECONDS || a->job.question->heldout) &&
	    db_exec(a->db, "db/checkpoint", NULL, err) < 0)
		return -1;
	return rc;
}
