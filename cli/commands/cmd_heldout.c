#include "cli/shared/run_options.h"
#include "harness/heldout/heldout.h"

static const struct option options[] = {
	{ "run-held-out-once", OPTION_FLAG, NULL, "confirm that this is the one time" },
	SWEEP_OPTIONS,
	{ "skip-trial", OPTION_FLAG, NULL, "try no development question first" },
	{ "redo", OPTION_LIST, "RUN", "run these runs' cells again; the report shows it" },
	{ "reason", OPTION_TEXT, "TEXT", "why, for --redo" },
	{ 0 },
};

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct heldout_options chosen = { .reason = cli_text(cli, "reason"),
					  .skip_trial = cli_flag(cli, "skip-trial") };
	struct strvec redo = STRVEC_INIT;
	int rc = 0;

	cli_list(cli, "redo", &redo);
	for (size_t i = 0; rc == 0 && i < redo.n; i++)
		rc = cli_run(cli, redo.v[i], &chosen.redo, err);
	if (rc == 0) {
		struct sweep sweep = cli_sweep(cli, workspace);

		rc = cli_sweep_end(cli, &sweep, heldout_run(&sweep, &chosen, err), err);
	}
	runs_release(&chosen.redo);
	strvec_release(&redo);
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
	.details = "Checks and tries the set-ups, freezes the study if nobody has, and runs each "
		   "held-out "
		   "cell once. If it is cut short, the same command runs the cells that got no "
		   "answer. Once they are all done it refuses.",
	.example = "reastudy heldout --run-held-out-once --wait",
	.options = options,
	.run = run,
};
