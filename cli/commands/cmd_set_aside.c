#include "cli/cli.h"

static const struct option options[] = {
	{ "reason", OPTION_TEXT, "TEXT", "why; the report lists it" },
	{ 0 },
};

static int set_aside(struct cli *cli, const struct run *run, struct err *err)
{
	if (run->aside)
		return err_set(err, ERR_INPUT, "run %lld is set aside already: %s", run->id,
			       run->aside_reason);
	if (!run->counted)
		return err_set(err, ERR_INPUT,
			       "run %lld is not counted as it is: its outcome is %s", run->id,
			       outcome_name(run->end.outcome));
	if (store_set_aside(cli->db, run->id, "set_aside", cli_text(cli, "reason"), err) < 0)
		return -1;
	json_add_number(cli->data, "run", (double)run->id);
	json_add_bool(cli->data, "cell_free", !run->heldout);
	log_out("Run %lld is kept, but no longer scored. %s\n", run->id,
		run->heldout ? "Its held-out cell stays closed." : "Its cell is free again.");
	if (!run->heldout)
		cli_next(cli, "sweep");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	struct runs runs = { 0 };
	int rc = -1;

	if (!cli_flag(cli, "reason"))
		return err_set(err, ERR_INPUT,
			       "set-aside needs --reason TEXT, which the report lists");
	if (cli_store(cli, STORE_WRITE, err) == 0 &&
	    cli_run(cli, cli->operands.v[0], &runs, err) == 0)
		rc = set_aside(cli, runs.v, err);
	runs_release(&runs);
	return rc;
}

const struct command cmd_set_aside = {
	.name = "set-aside",
	.operands = "RUN",
	.summary = "keep a run but stop scoring it, and free its development cell",
	.example = "reastudy set-aside 12 --reason 'the laptop slept'",
	.options = options,
	.run = run,
};
