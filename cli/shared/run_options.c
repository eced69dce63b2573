#include "cli/shared/run_options.h"

#include <math.h>

#include "cli/shared/profile_checks.h"
#include "core/util/clock.h"
#include "core/util/text.h"
#include "scorer/store/marks.h"

struct runner_options cli_runner_options(const struct cli *cli)
{
	struct runner_options options = RUNNER_DEFAULTS;

	options.jobs = (int)cli_integer(cli, "jobs", options.jobs);
	options.retries = (int)cli_integer(cli, "retries", options.retries);
	options.max_usd = cli_number(cli, "max-usd", 0);
	options.wait = cli_flag(cli, "wait");
	options.extra_usage = cli_flag(cli, "extra-usage");
	return options;
}

static const char *const *keep_list(struct cli *cli, const char *option)
{
	struct strvec values = STRVEC_INIT;
	const char **list;

	cli_list(cli, option, &values);
	list = arena_alloc(&cli->study->arena, values.n + 1, sizeof(*list));
	for (size_t i = 0; i < values.n; i++)
		list[i] = arena_strdup(&cli->study->arena, values.v[i]);
	strvec_release(&values);
	return list;
}

struct plan_spec cli_plan_spec(struct cli *cli)
{
	return (struct plan_spec){ .repeats = (int)cli_integer(cli, "repeats", 0),
				   .questions = keep_list(cli, "question"),
				   .setups = keep_list(cli, "setup") };
}

int cli_with_workspace(struct cli *cli, int (*work)(struct cli *, struct workspace *, struct err *),
		       struct err *err)
{
	struct workspace workspace;
	int rc = workspace_open(&workspace, cli->study, cli->db, cli_flag(cli, "no-sandbox"), err);

	if (rc == 0)
		rc = work(cli, &workspace, err);
	workspace_release(&workspace);
	return rc;
}

static int need_keys(struct workspace *workspace, const struct question *const *questions,
		     struct err *err)
{
	if (marks_need_keys(workspace->study, questions, err) < 0)
		return -1;
	return profiles_check(workspace->study, workspace->targets, questions,
			      workspace->unconfined, err);
}

static int check_keys(struct workspace *workspace, const struct question *const *questions,
		      struct err *err)
{
	if (!workspace->pack)
		return need_keys(workspace, questions, err);
	for (; *questions; questions++)
		if ((*questions)->repair_rounds)
			return err_set(
				err, ERR_MISSING,
				"%s has repair rounds, which need its key, and a pack has none",
				(*questions)->id);
	return 0;
}

int cli_check_all_keys(struct workspace *workspace, struct err *err)
{
	for (size_t i = 0; !workspace->pack && i < workspace->study->question_count; i++) {
		const struct question *question[] = { &workspace->study->questions[i], NULL };
		const char *left_out;

		if (workspace_build(workspace, *question, &left_out, err) < 0 ||
		    (!left_out && need_keys(workspace, question, err) < 0))
			return -1;
	}
	return 0;
}

struct sweep cli_sweep(const struct cli *cli, struct workspace *workspace)
{
	workspace->accept_version = cli_flag(cli, "accept-version");
	if (workspace->unconfined)
		log_warn("--no-sandbox: agents can see and change all that you can, the keys too");
	return (struct sweep){ .workspace = workspace,
			       .runner.options = cli_runner_options(cli),

			       .check = check_keys };
}

static void report(struct cli *cli, const struct sweep *sweep)
{
	const struct runner *runner = &sweep->runner;
	size_t total = sweep->plan.count, left = plan_free_count(&sweep->plan);
	bool controls = study_is_controls(cli->study);

	json_add_text(cli->data, "split", split_name(sweep->spec.heldout));
	json_add_count(cli->data, "cells", total);
	json_add_count(cli->data, "free", left);
	json_add_count(cli->data, "started", runner->started);
	json_add_count(cli->data, "counted", runner->counted);
	json_add_count(cli->data, "answered", runner->answered);
	json_add_number(cli->data, "cost_usd", runner->cost_known ? runner->spent_usd : NAN);
	json_add_number(cli->data, "resets_at", runner->resets_at ? runner->resets_at : NAN);
	json_add_list(cli->data, "left_out", sweep->left_out.v);
	log_out("%zu %s run%s%s: %zu answered, %zu failed, %zu not counted", runner->started,
		sweep->spec.heldout ? "held-out" : "development", text_plural(runner->started),
		controls ? " of controls, which use no model" : "", runner->answered,
		runner->counted - runner->answered, runner->started - runner->counted);
	if (runner->cost_known)
		log_out("; $%.2f", runner->spent_usd);
	log_out(". %zu of %zu cells are done.\n", total - left, total);
}

int cli_sweep_end(struct cli *cli, struct sweep *sweep, int rc, struct err *err)
{
	bool to_read = false;
	struct err problem;

	if (rc == 0 || sweep->runner.started)
		report(cli, sweep);
	/* Now, so that the first round of marks is kept whatever becomes of the keys. The runs are
	 * safe either way, so a fault here is no failure of the sweep. */
	if (sweep->runner.counted && !sweep->workspace->pack && !sweep->spec.shards &&
	    (rc == 0 || err->code == ERR_PAUSED) && marks_update(cli->db, cli->study, &problem) < 0)
		log_warn("the runs are stored, but not marked: %s", problem.msg);
	if (rc == 0)
		rc = marks_say_pending(cli->db, &to_read, err);
	if (rc == 0 && (sweep->workspace->pack || sweep->spec.shards))
		log_note("To bring these runs home, run there: reastudy merge %s",
			 db_path(cli->db));
	else if (rc == 0)
		cli_next(cli, to_read ? "judge --pending" : "results");
	sweep_release(sweep);
	return rc;
}
