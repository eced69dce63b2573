#include "cli/shared/run_options.h"
#include "harness/remote/shard.h"
#include "harness/remote/slurm.h"

static const struct option options[] = {
	CELL_OPTIONS,
	SWEEP_OPTIONS,
	{ "start-over", OPTION_FLAG, NULL,
	  "set aside the runs that a change of the study has left behind" },
	{ "shard", OPTION_TEXT, "I/N", "run the Ith of N shares into a database of its own" },
	{ "slurm", OPTION_FLAG, NULL, "run the shares as a Slurm job array, and merge them" },
	{ "tasks", OPTION_INTEGER, "N", "with --slurm: the size of the array (default: 4)", 1,
	  1000 },
	{ "sbatch", OPTION_LIST, "OPTION", "with --slurm: for sbatch, as in --sbatch=--time=60" },
	{ "cells", OPTION_TEXT, "FILE", "for Slurm's tasks: run FILE's cells into FILE.sqlite" },
	{ 0 },
};

static int sweep_here(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct sweep sweep = cli_sweep(cli, workspace);
	int rc = 0;

	sweep.spec = cli_plan_spec(cli);
	sweep.start_over = cli_flag(cli, "start-over");
	if (sweep_plan(&sweep, err) < 0 || sweep_prepare(&sweep, err) < 0)
		rc = -1;
	else if (!cli_flag(cli, "slurm"))
		rc = sweep_run(&sweep, err);
	else {
		struct strvec sbatch = STRVEC_INIT;

		cli_each(cli, "sbatch", &sbatch);
		rc = slurm_run(&sweep, (size_t)cli_integer(cli, "tasks", 4), sbatch.v, err);
		strvec_release(&sbatch);
	}
	return cli_sweep_end(cli, &sweep, rc, err);
}

static int open_shard(struct cli *cli, struct shard *shard, struct err *err)
{
	const char *cells = cli_text(cli, "cells");

	if ((cells ? shard_of_cells(shard, cells, err)
		   : shard_of_share(shard, cli->study, cli_text(cli, "shard"), err)) < 0)
		return -1;
	cli->db = shard_open(shard, err);
	return cli->db ? 0 : -1;
}

static int sweep_shard(struct cli *cli, struct err *err)
{
	struct shard shard = { 0 };
	struct sweep sweep;
	struct workspace workspace;
	int rc = open_shard(cli, &shard, err);

	if (rc == 0) {
		rc = workspace_open(&workspace, cli->study, cli->db, cli_flag(cli, "no-sandbox"),
				    err);
		sweep = cli_sweep(cli, &workspace);
		sweep.spec = cli_plan_spec(cli);
		sweep.start_over = cli_flag(cli, "start-over");
		shard_apply(&shard, &sweep);
		if (rc < 0 || sweep_plan(&sweep, err) < 0 || sweep_prepare(&sweep, err) < 0 ||
		    sweep_run(&sweep, err) < 0)
			rc = -1;
		rc = cli_sweep_end(cli, &sweep, rc, err);
		workspace_release(&workspace);
	}
	shard_release(&shard);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	bool shard = cli_flag(cli, "shard") || cli_flag(cli, "cells");

	if (shard && cli_flag(cli, "slurm"))
		return err_set(err, ERR_INPUT,
			       "--slurm makes its own shards, so it takes no --shard");
	if (!cli_flag(cli, "slurm") && (cli_flag(cli, "tasks") || cli_flag(cli, "sbatch")))
		return err_set(err, ERR_INPUT, "--tasks and --sbatch need --slurm");
	if (shard)
		return cli_study(cli, err) < 0 ? -1 : sweep_shard(cli, err);
	return cli_store(cli, STORE_WRITE, err) < 0 ? -1 : cli_with_workspace(cli, sweep_here, err);
}

const struct command cmd_sweep = {
	.name = "sweep",
	.summary = "run the development questions",
	.details =
		"Builds the targets and prepares the set-ups if need be, then runs each cell that "
		"has no counted run. However it stops, the same command goes on from there. It "
		"never runs a held-out question.",
	.example = "reastudy sweep --repeats 3 --jobs 2 --wait",
	.options = options,
	.run = run,
};
