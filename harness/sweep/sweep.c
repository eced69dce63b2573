#include "harness/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/signals.h"
#include "core/study/slots.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/preflight/check_servers.h"
#include "harness/preflight/rehearse.h"

char *cell_name(const char *question, const char *setup, int repeat)
{
	return xformat("%s %s %d", question, setup, repeat);
}

static int note_once(struct db *db, const char *kind, const char *subject, const char *detail,
		     struct err *err)
{
	return db_exec(db, "workspace/note_once",
		       ARGS(DB_REAL("at", clock_now()), DB_TEXT("kind", kind),
			    DB_TEXT("subject", subject), DB_TEXT("detail", detail)),
		       err);
}

/* Builds the plan's questions, and drops those that cannot be built here. */
static int build(struct sweep *sweep, struct err *err)
{
	struct plan *plan = &sweep->plan;
	size_t kept = 0;

	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		const char *id = cell->question->id, *why;

		if (workspace_build(sweep->workspace, cell->question, &why, err) < 0)
			return -1;
		if (!why) {
			plan->cells[kept++] = *cell;
		} else if (!list_has(sweep->left_out.v, id)) {
			log_warn("%s is left out: %s", id, why);
			strvec_push(&sweep->left_out, id);
			if (note_once(sweep->workspace->db, "left_out", id, why, err) < 0)
				return -1;
		}
	}
	plan->count = kept;
	return 0;
}

static bool is_listed(const cJSON *list, const char *name)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, list)
		if (text_same(item->valuestring, name))
			return true;
	return false;
}

/* Drops the cells that are another store's to run, or that it has run. */
static void drop_foreign(struct sweep *sweep, const struct runs *at_home)
{
	struct plan *plan = &sweep->plan;
	size_t kept = 0;

	plan_fill(plan, at_home);
	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		char *name = cell_name(cell->question->id, cell->setup->name, cell->repeat);

		if (!cell->run && (!sweep->only || list_has(sweep->only, name)) &&
		    !is_listed(json_get(sweep->workspace->pack, "done"), name))
			plan->cells[kept++] = *cell;
		free(name);
	}
	plan->count = kept;
}

/* Stale runs free their cells now, but are set aside only once every other check has passed. */
static int check_stale(struct sweep *sweep, struct err *err)
{
	struct stale *stale = &sweep->stale;
	struct workspace *workspace = sweep->workspace;

	if (sweep->home && stale_refuse(workspace, sweep->home, err) < 0)
		return -1;
	if (!sweep->start_over && !sweep->spec.heldout)
		return stale_refuse(workspace, workspace->db, err);
	if (stale_find(workspace, workspace->db, &sweep->runs, false, stale, err) < 0)
		return -1;
	if (stale->count && sweep->spec.heldout) {
		log_warn("the development runs were made under another form of the study:%s",
			 stale->list.data);
		stale->count = 0;
	} else if (stale->count) {
		log_note("Starting over, with %zu run%s set aside:%s", stale->count,
			 text_plural(stale->count), stale->list.data);
	}
	for (size_t i = 0, at = 0; at < stale->count; i++) {
		if (sweep->runs.v[i].id == stale->runs[at]) {
			sweep->runs.v[i].counted = false;
			at++;
		}
	}
	return 0;
}

/* A provider may fail on one question for good, and that must not bar the way to the others. */
static int put_failing_last(struct sweep *sweep, struct err *err)
{
	struct rows rows = db_query(sweep->workspace->db, "workspace/failing_blocks", NULL);

	while (rows_next(&rows))
		plan_put_last(&sweep->plan, rows_text(&rows, "question"),
			      (int)rows_int(&rows, "repeat"));
	return rows_end(&rows, err);
}

int sweep_plan(struct sweep *sweep, struct err *err)
{
	struct workspace *workspace = sweep->workspace;
	struct runs at_home = { 0 };
	int rc = -1;

	sweep->left_out = STRVEC_INIT;
	signals_catch();
	if (store_runs(workspace->db, &sweep->runs, err) < 0 ||
	    (sweep->home && store_runs(sweep->home, &at_home, err) < 0))
		goto out;
	if (!sweep->spec.repeats)
		sweep->spec.repeats = plan_repeats_so_far(sweep->home ? &at_home : &sweep->runs);
	if (plan_make(workspace->study, &sweep->spec, &sweep->plan, err) < 0 ||
	    build(sweep, err) < 0 || check_stale(sweep, err) < 0)
		goto out;
	drop_foreign(sweep, &at_home);
	plan_fill(&sweep->plan, &sweep->runs);
	rc = put_failing_last(sweep, err);
out:
	runs_release(&at_home);
	return rc;
}

static int check_questions(struct sweep *sweep, struct err *err)
{
	const struct study *study = sweep->workspace->study;
	const struct question **list = xcalloc(study->question_count + 1, sizeof(*list));
	size_t count = 0;
	int rc;

	for (const struct cell *c = sweep->plan.cells; c < sweep->plan.cells + sweep->plan.count;
	     c++)
		if (!c->run)
			list[c->question - study->questions] = c->question;
	for (size_t i = 0; i < study->question_count; i++)
		if (list[i])
			list[count++] = list[i];
	list[count] = NULL;
	rc = count && sweep->check ? sweep->check(sweep->workspace, list, err) : 0;
	free(list);
	return rc;
}

static int check_version(const struct sweep *sweep, const struct prepared_setup *prepared,
			 struct err *err)
{
	const struct run next = { .setup = prepared->setup->name,
				  .agent = prepared->agent.kind,
				  .cli_version = prepared->version };

	if (sweep->home &&
	    stale_check_cli_version(sweep->workspace, sweep->home, NULL, &next, err) < 0)
		return -1;
	return stale_check_cli_version(sweep->workspace, sweep->workspace->db, NULL, &next, err);
}

static int probe_servers(struct sweep *sweep, const struct job *job, struct err *err)
{
	const struct setup *setup = job->prepared->setup;
	struct db *store = sweep->home ? sweep->home : sweep->workspace->db;
	struct arena *arena = &sweep->workspace->arena;
	cJSON *verdict;
	int rc;

	log_note("Probing the set-up '%s'", setup->name);
	rc = check_servers(job->prepared, job->task, &verdict, err);
	for (size_t i = 0; rc == 0 && i < setup->server_count; i++) {
		const cJSON *report = cJSON_GetArrayItem(json_get(verdict, "servers"), (int)i);

		job->prepared->servers[i].own_name =
			arena_strdup(arena, json_text(report, "own_name"));
		job->prepared->servers[i].own_version =
			arena_strdup(arena, json_text(report, "own_version"));
		if (setup->servers[i].url)
			rc = stale_check_server_version(sweep->workspace, store, setup->name,
							setup->servers[i].name,
							json_text(report, "version"), err);
	}
	cJSON_Delete(verdict);
	return rc;
}

/* Home would refuse the runs of a pack that has other tools, so none is made. */
static int check_contents(struct workspace *workspace, const struct prepared_setup *prepared,
			  struct err *err)
{
	const char *name = prepared->setup->name;
	struct strvec lines = STRVEC_INIT;
	struct buf list = BUF_INIT;
	int rc = stale_compare_contents(workspace, NULL, name,
					json_get(json_get(workspace->pack, "contents"), name),
					prepared->fingerprint.contents, &lines, err);

	list_add_indented(&list, &lines);
	if (rc == 0 && lines.n)
		rc = err_set(err, ERR_REFUSED,
			     "this machine differs from the one that made the pack:%s", list.data);
	buf_release(&list);
	strvec_release(&lines);
	return rc;
}

static int check_setup(struct sweep *sweep, const struct job *job, struct err *err)
{
	const struct prepared_setup *prepared = job->prepared;
	int rc = 0;

	if (check_version(sweep, prepared, err) < 0 ||
	    check_contents(sweep->workspace, prepared, err) < 0 ||
	    (prepared->tool_versions &&
	     note_once(sweep->workspace->db, "prepared", prepared->setup->name,
		       prepared->tool_versions, err) < 0))
		return -1;
	if (servers_need_check(prepared, sweep->spec.heldout))
		rc = probe_servers(sweep, job, err);
	if (rc == 0 && sweep->spec.heldout)
		rc = rehearse_start(sweep->workspace, prepared->setup, err);
	if (rc < 0 && err->code != ERR_REFUSED)
		return err_wrap(err, "the set-up '%s' does not work", prepared->setup->name);
	return rc;
}

static int check_setups(struct sweep *sweep, struct err *err)
{
	const struct study *study = sweep->workspace->study;

	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		const struct job *job = sweep->jobs;

		while (job < sweep->jobs + sweep->job_count && job->prepared->setup != s)
			job++;
		if (job < sweep->jobs + sweep->job_count && check_setup(sweep, job, err) < 0)
			return -1;
	}
	return 0;
}

/* In the study's order, so that what the baseline lacks (a login) is told before any download. */
static int ready_setups(struct sweep *sweep, struct err *err)
{
	const struct study *study = sweep->workspace->study;
	const struct plan *plan = &sweep->plan;

	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++)
		for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count;
		     cell++)
			if (cell->setup == s && !cell->run &&
			    !workspace_resolved(sweep->workspace, s, err))
				return -1;
	return 0;
}

static int note_public_seeds(struct sweep *sweep, struct err *err)
{
	for (const struct job *job = sweep->jobs; job < sweep->jobs + sweep->job_count; job++) {
		const struct binary *binary = workspace_binary(sweep->workspace, job->question,
							       job->prepared->setup, err);

		if (!binary || (json_is(binary->record, "seed", "public") &&
				note_once(sweep->workspace->db, "public_seed",
					  job->question->target, "", err) < 0))
			return -1;
	}
	return 0;
}

static int set_stale_aside(struct sweep *sweep, struct err *err)
{
	struct db *db = sweep->workspace->db;
	int rc = 0;

	if (db_begin(db, err) < 0)
		return -1;
	for (size_t i = 0; rc == 0 && i < sweep->stale.count; i++)
		rc = store_set_aside(db, sweep->stale.runs[i], "start_over", "the study changed",
				     err);
	return db_end(db, rc, err);
}

/* One warning is enough. The prompts of tables and suites are data, and often code. */
static void warn_of_variables(const struct sweep *sweep)
{
	struct strvec names = STRVEC_INIT;

	for (const struct job *job = sweep->jobs; !names.n && job < sweep->jobs + sweep->job_count;
	     job++) {
		const struct setup *setup = job->prepared->setup;
		const char *texts[] = {
			job->question->table
				? NULL
				: study_prompt_text(sweep->workspace->study, job->question, setup),
			job->question->prompt_add, setup->prompt_add, setup->system_prompt_add
		};

		for (size_t i = 0; i < COUNT(texts); i++)
			expand_names(texts[i] ? texts[i] : "", false, &names);
	}
	if (names.n)
		log_warn("a prompt holds ${%s}, which is sent as it stands: variables are not "
			 "filled in there",
			 names.v[0]);
	strvec_release(&names);
}

int sweep_prepare(struct sweep *sweep, struct err *err)
{
	struct workspace *workspace = sweep->workspace;
	const struct plan *plan = &sweep->plan;

	if (note_once(workspace->db, "study", workspace->study->name, "", err) < 0 ||
	    (plan_free_count(plan) && !workspace->unconfined && sandbox_check(err) < 0) ||
	    ready_setups(sweep, err) < 0 || check_questions(sweep, err) < 0)
		return -1;
	for (const struct cell *c = plan->cells; c < plan->cells + plan->count; c++)
		if (!c->run && !c->answer &&
		    workspace_job(workspace, c->question, c->setup, c->repeat,
				  PUSH(sweep->jobs, sweep->job_count), err) < 0)
			return -1;
	if (note_public_seeds(sweep, err) < 0)
		return -1;
	warn_of_variables(sweep);
	workspace_unlock(workspace);
	if (check_setups(sweep, err) < 0 || signals_check(err) < 0)
		return -1;
	return set_stale_aside(sweep, err);
}

int sweep_run(struct sweep *sweep, struct err *err)
{
	struct runner *runner = &sweep->runner;
	struct err ignored;
	int rc;

	runner->db = sweep->workspace->db;
	for (size_t i = 0; i < sweep->runs.n; i++)
		if (sweep->runs.v[i].counted)
			runner->dearest_usd =
				fmax(runner->dearest_usd, sweep->runs.v[i].end.cost_usd);
	runs_release(&sweep->runs);
	rc = runner_run(runner, sweep->jobs, sweep->job_count, err);
	for (size_t i = 0, job = 0; i < sweep->plan.count; i++)
		if (!sweep->plan.cells[i].run && !sweep->plan.cells[i].answer)
			sweep->plan.cells[i].run = sweep->jobs[job++].run;
	return sweep_flag_slow(runner->db, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

void sweep_release(struct sweep *sweep)
{
	runs_release(&sweep->runs);
	stale_release(&sweep->stale);
	plan_release(&sweep->plan);
	strvec_release(&sweep->left_out);
	free(sweep->jobs);
}

int sweep_flag_slow(struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "slow/flag", NULL);

	while (rows_next(&rows))
		log_warn("run %lld %s. Read it with `show`; `set-aside` frees a development cell",
			 rows_int(&rows, "run"), rows_text(&rows, "detail"));
	return rows_end(&rows, err);
}
