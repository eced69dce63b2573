#include <math.h>

#include "cli/shared/run_options.h"
#include "core/util/text.h"
#include "harness/sweep/stale.h"
#include "report/gate/gate.h"

static const struct option options[] = {
	{ "setup", OPTION_TEXT, "NAME", "the candidate" },
	{ "against", OPTION_TEXT, "NAME",
	  "what it must not be worse than (default: its baseline)" },
	{ "max-cost-ratio", OPTION_NUMBER, "R", "also fail if it costs more than R times as much",
	  0.001, 1e6 },
	{ 0 },
};

static int find_setup(const struct study *study, const char *name, size_t *place, struct err *err)
{
	const struct setup *setup = study_setup(study, name);

	if (!setup)
		return err_set(err, ERR_INPUT, "the study has no set-up '%s'", name);
	*place = (size_t)(setup - study->setups);
	return 0;
}

static int choose_setups(const struct cli *cli, const struct study *study, struct gate *gate,
			 struct err *err)
{
	const char *against = cli_text(cli, "against");

	if (find_setup(study, cli_text(cli, "setup"), &gate->setup, err) < 0 ||
	    (against && find_setup(study, against, &gate->against, err) < 0))
		return -1;
	for (size_t i = 1; !against && i < study->setup_count; i++)
		if (i != gate->setup && rules_standing(study, i, gate->setup) >
						rules_standing(study, gate->against, gate->setup))
			gate->against = i;
	if (gate->setup == gate->against)
		return err_set(err, ERR_INPUT, "%s cannot be held against itself; give --against",
			       study->setups[gate->setup].name);
	return 0;
}

/* Runs of yesterday's candidate say nothing of today's. */
static int check_version(struct workspace *workspace, const struct analysis *analysis,
			 struct gate gate, struct err *err)
{
	struct runs runs = { 0 };
	struct stale stale = { 0 };
	int rc;

	for (size_t i = 0; i < analysis->scored_count; i++) {
		const struct scored_run *scored = &analysis->scored[i];

		if (!scored->imported &&
		    (scored->setup == gate.setup || scored->setup == gate.against))
			*PUSH(runs.v, runs.n) = *scored->run;
	}
	rc = stale_find(workspace, workspace->db, &runs, false, &stale, err);
	if (rc == 0 && stale.count)
		rc = err_set(err, ERR_REFUSED,
			     "%zu run%s of another version of the study:%s\n`sweep --start-over` "
			     "runs those cells again",
			     stale.count, stale.count == 1 ? " is" : "s are", stale.list.data);
	stale_release(&stale);
	runs_release(&runs);
	return rc;
}

static int print_verdict(const struct cli *cli, struct err *err)
{
	const char *setup = json_text(cli->data, "setup"),
		   *against = json_text(cli->data, "against");
	struct buf summary = BUF_INIT;
	int rc = gate_summary(cli->data, &summary, err);

	log_out("%s", summary.data);
	json_add_text(cli->data, "summary", summary.data);
	buf_release(&summary);
	if (rc < 0 || json_true(cli->data, "passed"))
		return rc;
	return err_set(err, ERR_FAULT, "%s is %s than %s", setup,
		       json_true(cli->data, "regression") ? "worse" : "too much costlier", against);
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct gate gate = { .max_cost_ratio = cli_number(cli, "max-cost-ratio", NAN) };
	struct analysis *analysis = analysis_new(cli->db, cli->study, err);
	int rc = -1;

	if (analysis && choose_setups(cli, analysis->study, &gate, err) == 0 &&
	    check_version(workspace, analysis, gate, err) == 0 &&
	    gate_judge(analysis, gate, cli->data, err) == 0)
		rc = print_verdict(cli, err);
	analysis_free(analysis);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	if (!cli_text(cli, "setup"))
		return err_set(err, ERR_INPUT, "name the candidate with --setup NAME");
	if (cli_store(cli, STORE_READ, err) < 0)
		return -1;
	if (marks_update(cli->db, cli->study, err) == 0)
		return cli_with_workspace(cli, work, err);
	if (err->code == ERR_MISSING)
		err->code = ERR_REFUSED; /* without its key, a run is unmarked */
	return -1;
}

const struct command cmd_gate = {
	.name = "gate",
	.summary = "fail if a set-up has got worse, for a pull request",
	.details = "Prints a Markdown summary of the development runs, with each question that got "
		   "worse or better. Exits 1 on a regression or past the bound on cost, and 6 if "
		   "cells are missing, unmarked or of another version of the study.",
	.example = "reastudy gate --setup candidate --against main",
	.options = options,
	.run = run,
};
