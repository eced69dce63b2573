#include "harness/run/live_run.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/os/signals.h"
#include "core/util/clock.h"
#include "harness/run/round.h"

#define CHECKPOINT_SECONDS 2 /* a run this long is worth forcing onto the disk */

struct live_run {
	struct run_state state;
	struct round round;
	struct round_record record; /* of the round that ended last */
	bool checking;              /* its file is being checked for repair */
	struct err unchecked;       /* why a file that was due a check did not get it */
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
		.state = { .db = db, .job = *job, .run = run.id, .output = AGENT_OUTPUT_INIT },
		.round.proc = PROC_INIT,
		.result.run = run.id,
	};
	repair_init(&live->state.repair, &live->state.job);
	return live;
}

void live_run_start(struct live_run *live)
{
	round_start(&live->round, &live->state);
}

void live_run_free(struct live_run *live)
{
	if (!live)
		return;
	round_release(&live->round);
	agent_output_release(&live->state.output);
	repair_release(&live->state.repair);
	free(live);
}

bool live_run_is_starting(struct live_run *live)
{
	const struct round *round = &live->round;

	return !live->checking && round->box && !round->proc.ended &&
	       sandbox_holds_back(round->box->sandbox);
}

void live_run_fds(const struct live_run *live, struct pollfd *fds)
{
	const struct proc *proc = live->checking ? &live->state.repair.check : &live->round.proc;

	fds[0] = (struct pollfd){ .fd = proc->out, .events = POLLIN };
	fds[1] = (struct pollfd){ .fd = proc->err, .events = POLLIN };
}

const struct run_result *live_run_result(const struct live_run *live)
{
	return &live->result;
}

void live_run_interrupt(struct live_run *live)
{
	live->state.interrupted = true;
	round_interrupt(&live->round);
}

void live_run_paused(struct live_run *live, double seconds, double slept)
{
	live->round.paused += seconds;
	live->round.last_output += seconds;
	live->round.last_activity += seconds;
	transcript_flag(&live->round.transcript, "slept",
			"the machine slept, or the harness was stopped, for %s",
			clock_duration(slept).text);
}

/* Stores the round that has ended. Returns 1 if the run ends with it, or else starts the next. */
static int close_round(struct live_run *live, bool final, struct err *err)
{
	struct run_state *state = &live->state;

	live->checking = false;
	if (repair_store_file(&state->repair, final, state->db, state->run, err) < 0 ||
	    finish_store_round(state->db, state->run, &live->record, err) < 0)
		return -1;
	if (final && live->round.has_changes &&
	    changes_store(state->db, state->run, &state->job.task->scaffolded.tree,
			  &live->round.changes, err) < 0)
		return -1;
	if (final)
		return store_end_run(state->db, state->run, &live->result.end, err) < 0 ? -1 : 1;
	state->repair.round++;
	round_release(&live->round);
	round_start(&live->round, state);
	return 0;
}

/* A run that is due a repair round and cannot have it would be marked unfairly, so is uncounted. */
static int close_unchecked(struct live_run *live, struct err *err)
{
	struct ending *end = &live->result.end;

	(void)err_wrap(&live->unchecked, "the submitted file was not checked for repair");
	end->outcome = live->state.interrupted ? OUTCOME_INTERRUPTED : OUTCOME_HARNESS_ERROR;
	end->detail = live->unchecked.msg;
	live->record.imposed = end->outcome;
	return close_round(live, true, err);
}

static int follow_check(struct live_run *live, struct err *err)
{
	struct repair *repair = &live->state.repair;
	int rc = live->state.interrupted ? signals_check(&live->unchecked)
					 : repair_poll_check(repair, &live->unchecked);

	if (rc < 0)
		return close_unchecked(live, err);
	return rc ? close_round(live, !repair->feedback.len, err) : 0;
}

static int end_round(struct live_run *live, struct err *err)
{
	struct transcript *t = &live->round.transcript;
	struct repair *repair = &live->state.repair;

	live->record = round_conclude(&live->round);
	if (repair->round)
		finish_add_rounds(&t->end, &live->result.end);
	live->result.end = t->end;
	if (t->extra_usage || !live->result.extra_usage)
		live->result.resets_at = t->resets_at;
	live->result.extra_usage |= t->extra_usage;
	if (t->failure.code)
		return -1;
	if (!repair_is_due(repair, t->end.outcome))
		return close_round(live, true, err);
	if (repair_start_check(repair, &live->unchecked) < 0)
		return close_unchecked(live, err);
	live->checking = true;
	return 0;
}

static int advance(struct live_run *live, struct err *err)
{
	const struct err *failure = &live->round.transcript.failure;
	int rc = 0;

	if (live->checking)
		rc = follow_check(live, err);
	else if (round_advance(&live->round) && !failure->code)
		rc = end_round(live, err);
	if (!failure->code)
		return rc;
	*err = *failure;
	return -1;
}

int live_run_pump(struct live_run *live, struct err *err)
{
	int rc;

	if (db_begin(live->state.db, err) < 0)
		return -1;
	rc = db_end(live->state.db, advance(live, err), err);
	if (rc > 0 &&
	    (live->result.end.seconds > CHECKPOINT_SECONDS || live->state.job.question->heldout) &&
	    db_exec(live->state.db, "db/checkpoint", NULL, err) < 0)
		return -1;
	return rc;
}
