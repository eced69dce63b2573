#include "cli/shared/run_options.h"
#include "harness/heldout/heldout.h"

static const struct option options[] = {
	{ "run-held-out-once", OPTION_FLAG, NULL, "confirm that this is the one time" },
	SWEEP_OPTIONS,
	{ "redo", OPTION_TEXT, "RUN", "run this run's cell again; the report shows it" },
	{ "reason", OPTION_TEXT, "TEXT", "why, for --redo" },
	{ 0 },
};

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct runs redo = { 0 };
	int rc = cli_flag(cli, "redo") ? cli_run(cli, cli_text(cli, "redo"), &redo, err) : 0;

	if (rc == 0) {
		struct sweep sweep = cli_sweep(cli, workspace);

		rc = heldout_run(&sweep, redo.v, cli_text(cli, "reason"), err);
		rc = cli_sweep_end(cli, &sweep, rc, err);
	}
	runs_release(&redo);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	if (cli_flag(cli, "redo") != cli_flag(cli, "reason"))
		return err_set(err, ERR_INPUT, "--redo RUN and --reason TEXT go together");
	if (!cli_flag(cli, "run-held-out-once"))
		return err_set(
			err, ERR_INPUT,
			"the held-out set runs once, and freezes the prompt, set-ups, targets, "
			"keys and rules. When those are final, give --run-held-out-once");
	return cli_store(cli, STORE_WRITE, err) < 0 ? -1 : cli_with_workspace(cli, work, err);
}

const struct command cmd_heldout = {
	.name = "heldout",
	.summary = "run the held-out questions, once",
	.details = "Checks the set-ups, freezes the study if nobody has, and runs each held-out "
		   "cell once. If it is cut short, the same command runs the cells that got no "
		   "answer. Once they are all done it refuses.",
	.example = "reastudy heldout --run-held-out-once --wait",
	.options = options,
	.run = run,
};
