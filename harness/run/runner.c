#include "harness/run/runner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/log.h"
#include "harness/run/progress.h"
#include "harness/run/streak.h"
#include "harness/run/tool_health.h"

#define TICK_SECONDS 0.05
#define SLEPT_SECONDS 3        /* a longer gap between two ticks is a sleep */
#define BLIND_WAIT_SECONDS 900 /* when a usage limit does not say when it ends */
#define LOOK_SPACING 10        /* so at most a tenth of the time goes into looking for changes */
#define LONGEST_BACKOFF_SECONDS 120

/* A job, and how it is going. */
struct slot {
	struct job *job;
	struct live_run *live; /* while in flight */
	double reserved_usd;
	int failures;
};

struct loop {
	struct runner *runner;
	struct slot *slots;
	size_t first; /* no slot before it is left to start */
	struct slot **flying;
	struct pollfd *fds;
	struct progress progress;
	double hold_until; /* by clock_now: nothing starts before then */
	double ticked_wall, ticked_awake;
	int limits_in_a_row, interrupts;
	struct streak streak, setup_streaks[STUDY_MAX_SETUPS];
	double next_looks[STUDY_MAX_SETUPS]; /* by clock_awake */
	struct err stop;                     /* once it has a code, nothing more starts */
};

static void hold(struct loop *loop, double until)
{
	loop->hold_until = fmax(loop->hold_until, until);
}

/* With `billed`, the service would go on, for money. */
static void meet_usage_limit(struct loop *loop, double resets, bool billed)
{
	double now = clock_now();
	/* A limit that outlasts its own reset time is not asked again at once. */
	double least = fmin(pow(2, loop->limits_in_a_row++), BLIND_WAIT_SECONDS);
	double until = isnan(resets) ? now + BLIND_WAIT_SECONDS : fmax(resets + 1, now + least);

	if (loop->runner->options.wait) {
		if (until > loop->hold_until + 1)
			log_note("The usage limit is reached; waiting until %s (%s)",
				 clock_utc(until).text, clock_duration(until - now).text);
		hold(loop, until);
	} else if (!loop->stop.code) {
		loop->runner->resets_at = fmax(resets, 0);
		err_set(&loop->stop, ERR_PAUSED,
			"the usage limit is reached; it resets at %s%s%s. No cell is lost; --wait "
			"sleeps until then and goes on%s",
			clock_utc(resets).text, resets > now ? ", in " : "",
			resets > now ? clock_duration(resets - now).text : "",
			billed ? ", and --extra-usage goes on now, at a price" : "");
	}
}

static void meet_failure(struct loop *loop, struct slot *slot, const struct run_result *result)
{
	const char *setup = slot->job->prepared->setup->name, *detail = result->end.detail;
	const char *endpoint = slot->job->prepared->agent.base_url; /* as written, with no secret */
	enum outcome outcome = result->end.outcome;

	if (outcome == OUTCOME_USAGE_LIMIT) {
		meet_usage_limit(loop, result->resets_at, false);
	} else if (loop->stop.code) {
		return;
	} else if (outcome == OUTCOME_AUTH_FAILED) {
		const char *name = slot->job->prepared->secrets.credential_name;

		err_set(&loop->stop, ERR_MISSING, "the login failed in run %lld: %s. Check %s",
			result->run, detail, name ? name : "the agent's credential");
	} else if (outcome == OUTCOME_SETUP_BROKEN) {
		err_set(&loop->stop, ERR_MISSING,
			"the set-up '%s' is broken, as run %lld shows: %s", setup, result->run,
			detail);
	} else if (outcome == OUTCOME_HARNESS_ERROR ||
		   slot->failures >= loop->runner->options.retries ||
		   (slot->job->question->heldout && result->end.answer)) {
		err_set(&loop->stop, ERR_MACHINE,
			"run %lld ended in %s, on try %d%s%s: %s. Its cell is not counted, and the "
			"same command tries the others first",
			result->run, outcome_name(outcome), slot->failures + 1,
			endpoint ? " at " : "", endpoint ? endpoint : "", detail);
	} else {
		double seconds = fmin(2 * pow(3, slot->failures++), LONGEST_BACKOFF_SECONDS);

		log_note("Trying again in %s", clock_duration(seconds).text);
		hold(loop, clock_now() + seconds);
	}
}

static void account(struct loop *loop, const struct slot *slot, const struct ending *end)
{
	struct runner *runner = loop->runner;

	if (!isnan(end->cost_usd)) {
		runner->spent_usd += end->cost_usd;
		runner->dearest_usd = fmax(runner->dearest_usd, end->cost_usd);
		runner->cost_known = true;
		loop->progress.usd = runner->spent_usd;
	} else if (slot->reserved_usd > 0 && (end->turns > 0 || outcome_counts(end->outcome))) {
		runner->spent_usd += slot->reserved_usd; /* it may have spent all that it could */
	} else if (runner->options.max_usd && end->outcome == OUTCOME_ANSWERED &&
		   !runner->answered) {
		log_warn(
			"the agent reports no cost, so --max-usd cannot cap it; set limits.usd, or "
			"give the agent a price");
	}
	if (end->outcome == OUTCOME_ANSWERED)
		runner->answered++;
}

static bool has_more_to_start(const struct loop *loop)
{
	return loop->progress.done + loop->progress.in_flight < loop->progress.total;
}

/* A fault may strike every set-up, or just one while the others go on answering. */
static int watch_for_faults(struct loop *loop, const struct job *job,
			    const struct run_result *result, struct err *err)
{
	const struct prepared_setup *prepared = job->prepared;
	struct streak *streaks[] = { &loop->streak, &loop->setup_streaks[job->setup_index] };
	struct err told = { 0 };

	for (size_t i = 0; i < COUNT(streaks) && !prepared->agent.control; i++)
		if (streak_add(streaks[i], result->run, &result->end) && !told.code)
			streak_explain(streaks[i], &result->end, job->question->heldout, &told);
	if (!told.code && result->end.used_tool &&
	    tool_health_check(loop->runner->db, job, &told, err) < 0)
		return -1;
	if (told.code && has_more_to_start(loop) && !loop->stop.code)
		loop->stop = told;
	else if (told.code)
		log_warn("%s", told.msg);
	return 0;
}

/* It is noted, or the next command would pay for one more run to find out. */
static int meet_extra_usage(struct loop *loop, const struct job *job, double resets_at,
			    struct err *err)
{
	char until[32];

	if (!loop->runner->options.extra_usage && has_more_to_start(loop))
		meet_usage_limit(loop, resets_at, true);
	snprintf(until, sizeof(until), "%.0f", fmax(resets_at, 0));
	return store_note(loop->runner->db, "extra_usage", job->prepared->setup->name, until, err);
}

static int finish(struct loop *loop, struct slot *slot, struct err *err)
{
	const struct run_result *result = live_run_result(slot->live);
	int rc = 0;

	account(loop, slot, &result->end);
	if (outcome_counts(result->end.outcome)) {
		slot->job->run = result->run;
		loop->runner->counted++;
		loop->progress.done++;
		loop->progress.worked_seconds += result->end.seconds;
		loop->limits_in_a_row = 0;
	}
	if (!loop->runner->quiet)
		progress_ended(&loop->progress, slot->job, result);
	if (slot->job->run)
		rc = watch_for_faults(loop, slot->job, result, err);
	else
		meet_failure(loop, slot, result);
	if (rc == 0 && result->extra_usage)
		rc = meet_extra_usage(loop, slot->job, result->resets_at, err);
	live_run_free(slot->live);
	slot->live = NULL;
	return rc;
}

static double reserve_for(const struct loop *loop, const struct job *job)
{
	double limit = job->prepared->limits.usd * (double)(1 + job->question->repair_rounds);

	return limit > 0 ? limit : loop->runner->dearest_usd;
}

/* A run starts only if the cap would hold should it and each running agent spend all they may. */
static bool can_afford(struct loop *loop, const struct slot *slot)
{
	const struct runner *runner = loop->runner;
	double cap = runner->options.max_usd, reserve = reserve_for(loop, slot->job), all = reserve;

	if (!cap)
		return true;
	for (size_t i = 0; i < loop->progress.in_flight; i++)
		all += loop->flying[i]->reserved_usd;
	if (loop->progress.in_flight)
		return (reserve > 0 || runner->answered) && runner->spent_usd + all <= cap + 1e-9;
	if (runner->spent_usd + all <= cap + 1e-9)
		return true;
	err_set(&loop->stop, ERR_PAUSED,
		"--max-usd %g is reached: $%.4g is spent, and the next run may cost $%.4g (%s)",
		cap, runner->spent_usd, reserve,
		slot->job->prepared->limits.usd ? "limits.usd" : "the dearest so far");
	loop->stop.advice =
		reserve > cap ? "No run fits under that cap, so give a higher one" : NULL;
	return false;
}

static struct slot *next_slot(struct loop *loop)
{
	while (loop->first < loop->progress.total && loop->slots[loop->first].job->run)
		loop->first++;
	for (size_t i = loop->first; i < loop->progress.total; i++)
		if (!loop->slots[i].job->run && !loop->slots[i].live)
			return &loop->slots[i];
	return NULL;
}

static int tell_change(const struct runner *runner, struct err *err)
{
	return runner->on_change ? runner->on_change(runner->context, err) : 0;
}

/* The fingerprint was taken once, but a sweep can last for days. A large folder takes time to look
 * through, so quick runs do not each wait for that. */
static bool is_unchanged(struct loop *loop, const struct job *job)
{
	double began = clock_awake(), *next_look = &loop->next_looks[job->setup_index];
	const char *changed = NULL;

	if (began >= *next_look) {
		changed = fingerprint_changed_path(job->prepared);
		*next_look = began + LOOK_SPACING * (clock_awake() - began);
	}
	if (!changed && job->task)
		changed = tree_changed_source(&job->task->given);
	if (changed)
		err_set(&loop->stop, ERR_REFUSED,
			"%s was changed during the sweep; the same command checks the study again",
			path_shown(changed));
	return !changed;
}

/* A long gap since the last tick is a sleep, and no agent's silence. */
static void tick(struct loop *loop)
{
	double wall = clock_now() - loop->ticked_wall, awake = clock_awake() - loop->ticked_awake;

	loop->ticked_wall += wall;
	loop->ticked_awake += awake;
	for (size_t i = 0; wall > SLEPT_SECONDS && i < loop->progress.in_flight; i++)
		live_run_paused(loop->flying[i]->live, awake, wall);
}

/* The slot that may start now, or NULL. */
static struct slot *startable_slot(struct loop *loop)
{
	struct slot *slot = next_slot(loop);

	if (!slot || loop->stop.code || signals_interrupts() || clock_now() < loop->hold_until ||
	    loop->progress.in_flight == (size_t)loop->progress.jobs)
		return NULL;
	return can_afford(loop, slot) && is_unchanged(loop, slot->job) ? slot : NULL;
}

static int launch(struct loop *loop, struct err *err)
{
	struct runner *runner = loop->runner;

	for (struct slot *slot = startable_slot(loop); slot; slot = startable_slot(loop)) {
		tick(loop); /* so that an earlier sleep is not charged to this run */
		slot->live = live_run_new(runner->db, slot->job, loop->progress.jobs - 1, err);
		if (!slot->live)
			return -1;
		slot->reserved_usd = reserve_for(loop, slot->job);
		loop->flying[loop->progress.in_flight++] = slot;
		runner->started++;
		if (tell_change(runner, err) < 0)
			return -1;
		live_run_start(slot->live);
	}
	return 0;
}

static void wait_for_news(struct loop *loop)
{
	double seconds = loop->progress.in_flight ? TICK_SECONDS : 0.25;

	for (size_t i = 0; i < loop->progress.in_flight; i++) {
		live_run_fds(loop->flying[i]->live, &loop->fds[2 * i]);
		if (live_run_is_starting(loop->flying[i]->live))
			seconds = 0.001;
	}
	signals_poll(loop->fds, 2 * loop->progress.in_flight, seconds);
	tick(loop);
	if (signals_interrupts() > loop->interrupts) {
		loop->interrupts = signals_interrupts();
		signals_check(&loop->stop);
		for (size_t i = 0; i < loop->progress.in_flight; i++)
			live_run_interrupt(loop->flying[i]->live);
	}
}

static int pump(struct loop *loop, struct err *err)
{
	for (size_t i = loop->progress.in_flight; i--;) {
		struct slot *slot = loop->flying[i];
		int rc = live_run_pump(slot->live, err);

		if (rc < 0)
			return -1;
		if (rc > 0) {
			loop->flying[i] = loop->flying[--loop->progress.in_flight];
			if (finish(loop, slot, err) < 0 || tell_change(loop->runner, err) < 0)
				return -1;
		}
	}
	return 0;
}

static int work(struct loop *loop, struct err *err)
{
	long long billed_until;

	if (db_integer(loop->runner->db, "messages/extra_usage_until", NULL, &billed_until, err) <
	    0)
		return -1;
	if ((double)billed_until > clock_now() && !loop->runner->options.extra_usage &&
	    has_more_to_start(loop))
		meet_usage_limit(loop, (double)billed_until, true);
	for (;;) {
		if (launch(loop, err) < 0)
			return -1;
		if (!loop->progress.in_flight && (loop->stop.code || !next_slot(loop)))
			break;
		if (!loop->runner->quiet)
			progress_draw(&loop->progress);
		wait_for_news(loop);
		if (pump(loop, err) < 0)
			return -1;
	}
	if (!loop->stop.code)
		return 0;
	*err = loop->stop;
	return -1;
}

int runner_run(struct runner *runner, struct job *jobs, size_t count, struct err *err)
{
	size_t width = count < (size_t)runner->options.jobs ? count : (size_t)runner->options.jobs;
	struct loop loop = {
		.runner = runner,
		.slots = xcalloc(count, sizeof(*loop.slots)),
		.flying = xcalloc(width, sizeof(*loop.flying)),
		.fds = xcalloc(2 * width + 1, sizeof(*loop.fds)),
		.progress = { .total = count, .jobs = (int)width, .usd = NAN },
	};
	int rc;

	for (size_t i = 0; i < count; i++)
		loop.slots[i].job = &jobs[i];
	signals_catch();
	rc = work(&loop, err);
	for (size_t i = 0; i < loop.progress.in_flight; i++)
		live_run_free(loop.flying[i]->live);
	log_status("");
	free(loop.fds);
	free(loop.flying);
	free(loop.slots);
	return rc;
}
