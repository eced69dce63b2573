#include "harness/run/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

#include "core/os/fs.h"
#include "core/util/clock.h"
#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/run/left_files.h"

#define HANG_SECONDS 3      /* for an agent to exit after its result */
#define STOP_SECONDS 2      /* for one to report its cost after SIGINT */
#define KILL_SECONDS 1      /* for a signal that ended an agent to reach the harness too */
#define EXCESS_SECONDS 0.05 /* between looks at its processes, memory and folders */

static void impose(struct round *round, enum outcome outcome, const char *detail)
{
	round->imposed = outcome;
	transcript_set_outcome(&round->transcript, outcome, "%s", detail);
}

static int start_process(struct round *round, struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *secret = prepared->secrets.credential;
	const struct yaml *env = launch->question->env;
	struct proc_spec spec = { 0 };
	int credential = -1, rc;

	if (repair_put_file(&round->state->repair, launch->box, err) < 0 ||
	    prepared->kind->configure(launch, err) < 0)
		return -1;
	if (secret && !launch->has_key_file) {
		credential = proc_bytes_fd(secret, strlen(secret), err);
		if (credential < 0)
			return -1;
		spec.fds = &credential;
		spec.fd_count = 1;
	}
	strvec_push_all(&launch->env, prepared->env.v);
	for (size_t i = 0; env && i < env->count; i++)
		strvec_set(&launch->env, env->items[i].name, env->items[i].text);
	spec.argv = launch->argv.v;
	spec.env = launch->env.v;
	spec.input = launch->input.data;
	spec.input_len = launch->input.len;
	rc = setup_box_start(round->box, &spec, &round->proc, err);
	fs_close(&credential);
	return rc;
}

static int start_agent(struct round *round, struct err *err)
{
	const struct job *job = &round->state->job;
	struct launch launch = { .prepared = job->prepared,
				 .box = round->box->sandbox,
				 .mcp = round->box->mcp,
				 .question = job->question,
				 .limits = round->limits,
				 .input = BUF_INIT,
				 .argv = STRVEC_INIT,
				 .env = STRVEC_INIT };
	char *target = task_target_path(job->task, launch.box);
	const char *additions[] = { job->prepared->setup->system_prompt_add,
				    job->question->system_prompt_add };
	struct buf prompt = BUF_INIT, system = BUF_INIT;
	bool loads_skill;
	int rc;

	study_prompt(job->prepared->study, job->question, job->prepared->setup, target, &prompt);
	repair_add_prompt(&round->state->repair, &prompt);
	for (size_t i = 0; i < COUNT(additions); i++)
		if (additions[i])
			buf_addf(&system, "%s%s", system.len ? "\n\n" : "", additions[i]);
	launch.system_prompt = system.data;
	launch.prompt = prompt.data;
	launch.target = target;
	rc = start_process(round, &launch, err);
	loads_skill = job->prepared->kind->takes_commands &&
		      kit_is_asked(&job->prepared->kit, prompt.data);
	transcript_step(&round->transcript, (struct step){ .kind = "prompt",
							   .tool = loads_skill ? "Skill" : NULL,
							   .text = prompt.data });
	strvec_release(&launch.env);
	strvec_release(&launch.argv);
	buf_release(&launch.input);
	buf_release(&system);
	buf_release(&prompt);
	free(target);
	return rc;
}

void round_start(struct round *round, struct run_state *state)
{
	const struct job *job = &state->job;
	const struct box_contents contents = { job->task, .servers = true, .keep_task = job->task };
	struct err err;

	*round = (struct round){ .state = state,
				 .proc = PROC_INIT,
				 .limits = job->prepared->limits };
	if (job->question->seconds)
		round->limits.seconds = job->question->seconds;
	if (job->question->turns)
		round->limits.turns = job->question->turns;
	round->box = setup_box_new(job->prepared, &contents, &err);
	/* The time that the task's files took to copy is not the agent's. */
	round->began = round->last_output = round->last_activity = round->last_look = clock_awake();
	if (!state->repair.round)
		state->began = round->began;
	transcript_init(&round->transcript, job->prepared, state->db, state->run);
	round->transcript.at_ms = floor((round->began - state->began) * 1000);
	round->transcript.question = job->question;
	if (!job->prepared->kind->limits_turns)
		round->transcript.max_turns = (size_t)round->limits.turns;
	round->transcript.answer.members = job->question->members;
	if (round->box && start_agent(round, &err) == 0)
		return;
	impose(round, err.code == ERR_MISSING ? OUTCOME_SETUP_BROKEN : OUTCOME_HARNESS_ERROR,
	       err.msg);
	round->proc.ended = true;
}

void round_release(struct round *round)
{
	proc_finish(&round->proc);
	setup_box_free(round->box);
	transcript_release(&round->transcript);
	tree_release(&round->changes.tree);
}

/* Ends the round with this outcome, unless the agent has already given its result. A gentle stop
 * gives an agent that writes events a moment to report what it spent. */
static void stop(struct round *round, bool gently, enum outcome outcome, const char *detail)
{
	bool finished = round->transcript.phase == PHASE_FINISHED;

	if (!finished)
		impose(round, outcome, detail);
	/* If the harness dies here, the flag keeps replay.c from trusting the agent's result. */
	if (!round->stopped_at && (!finished || outcome == OUTCOME_SETUP_BROKEN))
		transcript_flag(&round->transcript, "stopped", "the harness ended the run");
	if (gently && !round->stopped_at && !finished &&
	    agent_reader(&round->state->job.prepared->agent))
		sandbox_interrupt(round->box->sandbox);
	else
		proc_kill(&round->proc);
	if (!round->stopped_at)
		round->stopped_at = clock_awake();
}

void round_interrupt(struct round *round)
{
	if (!proc_ended(&round->proc))
		stop(round, true, OUTCOME_INTERRUPTED, "the harness was interrupted");
}

static bool awaits_model(const struct round *round)
{
	const struct transcript *t = &round->transcript;

	if (t->prepared->kind->shows_calls && t->phase == PHASE_WORKING && !t->open_calls)
		return true;
	return relay_model_traffic(round->box->relay).awaited;
}

/* Time that runs out while the provider fails or stays silent is not the agent's doing. */
static void stop_for_time(struct round *round, const char *what, double limit, double now)
{
	bool waiting = round->transcript.phase == PHASE_RETRYING ||
		       (now - round->last_activity > limit / 2 && awaits_model(round));
	char *detail = xformat("%s %s%s", what, clock_duration(limit).text,
			       waiting ? ", waiting for the provider" : "");

	stop(round, true, waiting ? OUTCOME_PROVIDER_ERROR : OUTCOME_TIME_LIMIT, detail);
	free(detail);
}

static void stop_for_excess(struct round *round, enum outcome outcome, const char *detail)
{
	transcript_flag(&round->transcript, "limit", "%s", detail);
	stop(round, false, outcome, detail);
}

static const char *find_excess(struct round *round, double now)
{
	const char *limit;

	if (now - round->last_look < EXCESS_SECONDS)
		return NULL;
	round->last_look = now;
	limit = sandbox_excess(round->box->sandbox);
	if (text_same(limit, "disk"))
		return "it filled a folder to limits.disk_mib";
	if (text_same(limit, "memory"))
		return "it held more than limits.memory_mib";
	return limit ? "it had more than limits.processes" : NULL;
}

/* A reply that calls nothing may be the answer, and is let finish. */
static bool is_over_budget(const struct transcript *t)
{
	const struct prepared_setup *prepared = t->prepared;

	return prepared->kind->needs_cost_limit && prepared->limits.usd && t->answer.last.calls &&
	       finish_cost(t->tokens, &prepared->agent.price) > prepared->limits.usd;
}

static void keep_limits(struct round *round, double now)
{
	struct transcript *t = &round->transcript;
	const struct limits *limits = &round->limits;
	double worked = now - round->began - round->paused - fmin(round->retried, limits->seconds);
	const char *excess = find_excess(round, now);

	if (excess) {
		stop_for_excess(round, OUTCOME_CRASHED, excess);
	} else if (round->stopped_at) {
		if (now - round->stopped_at > STOP_SECONDS)
			proc_kill(&round->proc);
	} else if (t->outcome == OUTCOME_SETUP_BROKEN) {
		stop(round, false, t->outcome, "");
	} else if (t->phase == PHASE_FINISHED) {
		if (now - round->finished_at > HANG_SECONDS) {
			transcript_flag(t, "hung", "the agent did not exit after its result");
			stop(round, false, t->outcome, "");
		}
	} else if (worked > limits->seconds) {
		stop_for_time(round, "it ran for over", limits->seconds, now);
	} else if (now - round->last_activity > limits->idle_seconds) {
		stop_for_time(round, "it was silent for", limits->idle_seconds, now);
	} else if (t->outcome == OUTCOME_TURN_LIMIT) {
		stop(round, true, t->outcome, "");
	} else if (is_over_budget(t)) {
		stop(round, true, OUTCOME_COST_LIMIT, "it spent more than limits.usd");
	}
}

/* A scheduler or a shutdown signals every process, in any order. An agent that is first to go has
 * not crashed, so its ending waits to see whether the harness is next. */
static bool may_be_shutdown(const struct round *round, double now)
{
	enum outcome said = round->transcript.outcome;
	bool signalled = said ? said == OUTCOME_INTERRUPTED : round->proc.status > 128;

	return signalled && !round->state->interrupted && now - round->ended_at < KILL_SECONDS;
}

/* A reply that is still arriving is no silence, even if the agent prints nothing meanwhile. */
static void listen_to_model(struct round *round, double now)
{
	unsigned long heard = relay_model_traffic(round->box->relay).heard;

	if (heard != round->heard && !round->transcript.prepared->kind->shows_streaming &&
	    round->transcript.phase != PHASE_RETRYING)
		round->last_activity = now;
	round->heard = heard;
}

bool round_advance(struct round *round)
{
	struct agent_output *output = &round->state->output;
	struct transcript *t = &round->transcript;
	bool ended = proc_ended(&round->proc); /* asked first, so that no last output is missed */
	bool was_retrying = t->phase == PHASE_RETRYING;
	double now = clock_awake();

	t->at_ms = floor((now - round->state->began) * 1000);
	while (agent_output_read(output, &round->proc, t) && !t->failure.code) {
		if (was_retrying || t->phase == PHASE_RETRYING)
			round->retried += now - round->last_output;
		round->last_activity = round->last_output = now;
		if (t->phase != PHASE_FINISHED)
			round->finished_at = 0;
		else if (!round->finished_at)
			round->finished_at = now;
		if (!ended)
			break;
	}
	if (output->overflow) {
		stop_for_excess(round, OUTCOME_NO_ANSWER, output->overflow);
		ended = true;
	}
	if (!ended) {
		listen_to_model(round, now);
		keep_limits(round, now);
		return false;
	}
	if (!round->ended_at)
		round->ended_at = now;
	return !may_be_shutdown(round, now);
}

static void impose_exit(struct round *round, enum outcome outcome, const char *how)
{
	const char *said = round->state->output.last_error.data;
	char *detail = xformat("it exited with %d%s%s%s", round->proc.status, how,
			       *said ? ": " : "", said);

	impose(round, outcome, detail);
	free(detail);
}

/* For an agent that ended with no result of its own. */
static void judge_exit(struct round *round)
{
	struct transcript *t = &round->transcript;
	bool is_command = t->prepared->kind == &agent_command;
	int status = round->proc.status;
	/* Only a command may work in silence. A shell says 126 or 127 for what it cannot run. */
	bool cannot_run =
		!is_command || ((status == 126 || status == 127) && !t->answer.last.text.len);

	if (round->state->interrupted && status)
		impose(round, OUTCOME_INTERRUPTED, "it was ended along with the harness");
	else if (!sandbox_launched(round->box->sandbox))
		impose_exit(round, OUTCOME_HARNESS_ERROR, ", as the sandbox failed or was killed");
	else if (t->phase == PHASE_STARTING && cannot_run)
		impose_exit(round, OUTCOME_SETUP_BROKEN, " before it began");
	else if (is_command && status == EX_TEMPFAIL)
		impose_exit(round, OUTCOME_PROVIDER_ERROR,
			    ", which means that its provider failed");
	else if (status)
		impose_exit(round, OUTCOME_CRASHED, "");
	else if (t->answer.last.calls)
		impose(round, OUTCOME_NO_ANSWER, "it exited in the middle of its work");
	else
		impose(round, OUTCOME_ANSWERED, "answered");
}

static void note_tool(struct transcript *t, const char *tool, const char *name, const char *version)
{
	if (!t->failure.code)
		db_exec(t->db, "messages/add_server",
			ARGS(DB_INT("run", t->run), DB_TEXT("server", tool),
			     DB_TEXT("name", name ? name : ""),
			     DB_TEXT("version", version ? version : "")),
			&t->failure);
}

/* They stand beside the servers, as "skill NAME" and "plugin NAME". */
static void note_kit(struct transcript *t)
{
	const struct setup *setup = t->prepared->setup;
	struct arena arena = ARENA_INIT;

	for (size_t i = 0; i < t->prepared->kit.folder_count; i++) {
		const struct skill *skill = &t->prepared->kit.skills[i];

		note_tool(t, arena_format(&arena, "skill %s", skill->name), skill->about.name,
			  skill->about.version);
	}
	for (const struct plugin *p = setup->plugins; p < setup->plugins + setup->plugin_count; p++)
		note_tool(t, arena_format(&arena, "plugin %s", p->name), p->name, p->version);
	arena_release(&arena);
}

static void note_server(struct round *round, size_t index)
{
	struct transcript *t = &round->transcript;
	const char *server = t->prepared->setup->servers[index].name;
	cJSON *report = setup_box_server_report(round->box, index);
	const char *trouble = json_text(report, "trouble");
	/* An agent need not connect to a server that it is offered. */
	const struct prepared_server *probed = &t->prepared->servers[index];
	const char *name = json_text_or(report, "name", probed->own_name);
	const char *version = json_text_or(report, "version", probed->own_version);

	if (trouble && t->outcome == OUTCOME_SETUP_BROKEN)
		buf_addf(&t->detail, "; of the server '%s': %s", server, trouble);
	else if (json_number(report, "status") > 0)
		transcript_flag(t, "server_died", "%s: %s", server, trouble);
	if (name)
		note_tool(t, server, name, version);
	cJSON_Delete(report);
}

static void close_box(struct round *round)
{
	struct transcript *t = &round->transcript;
	struct strvec refused = STRVEC_INIT;
	struct buf host = BUF_INIT;

	setup_box_stop(round->box, &refused);
	for (size_t i = 0; i < refused.n; i++) {
		buf_adds(&host, refused.v[i]);
		secrets_mask(&t->prepared->secrets, &host);
		transcript_flag(t, "network_refused", "%s", host.data);
		buf_release(&host);
	}
	strvec_release(&refused);
	for (size_t i = 0; i < round->box->server_count; i++)
		note_server(round, i);
	note_kit(t);
	t->end.peak_memory_mib = sandbox_peak_mib(round->box->sandbox);
	repair_take_file(&round->state->repair, round->box->sandbox, t);
	round->has_changes =
		left_files_take(&round->changes, &round->state->job, round->box->sandbox, t);
}

struct round_record round_conclude(struct round *round)
{
	struct run_state *state = round->state;
	struct transcript *t = &round->transcript;
	double until = round->finished_at ? round->finished_at : round->ended_at;
	bool imposed;

	if (round->stopped_at)
		until = fmin(until, round->stopped_at);
	agent_output_flush(&state->output, t);
	if (t->outcome == OUTCOME_INTERRUPTED && !state->interrupted) {
		t->outcome = OUTCOME_NONE;
		impose(round, OUTCOME_CRASHED, "a signal ended it, and the harness got none");
	} else if (!t->outcome) {
		judge_exit(round);
	}
	if (round->box)
		close_box(round);
	if (t->extra_usage)
		transcript_flag(t, "extra_usage",
				"it went on past the plan's limit, as paid usage");
	finish_transcript(t, &t->prepared->agent.price);
	t->end.seconds = rint((until - round->began) * 1000) / 1000;
	t->end.ended_at = clock_now();
	/* Checks against the set-up cannot be made again from the messages alone. */
	imposed = t->outcome == round->imposed || t->outcome == OUTCOME_SETUP_BROKEN;
	return (struct round_record){ .number = state->repair.round,
				      .last_message = state->output.lines,
				      .imposed = imposed ? t->outcome : OUTCOME_NONE,
				      .seconds = t->end.seconds,
				      .left_file = t->left_file };
}
