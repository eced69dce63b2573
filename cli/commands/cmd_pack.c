#include "cli/shared/run_options.h"
#include "harness/remote/pack.h"

static const struct option options[] = {
	{ "dev-only", OPTION_FLAG, NULL, "keep the held-out set here" },
	{ "recall", OPTION_FLAG, NULL,
	  "write no pack; take the held-out set back from a lost one" },
	{ "reason", OPTION_TEXT, "TEXT", "why, for --recall; the report shows it" },
	{ 0 },
};

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	const char *dir = cli->operands.v[0];
	bool heldout = !cli_flag(cli, "dev-only");

	if (cli_check_all_keys(workspace, err) < 0 || pack_write(workspace, dir, &heldout, err) < 0)
		return -1;
	json_add_text(cli->data, "dir", dir);
	json_add_bool(cli->data, "heldout", heldout);
	log_out("%s holds the study, without keys or sources. %s\n", dir,
		heldout ? "The held-out set can now be run only there."
			: "It cannot run the held-out set.");
	log_note("Run `reastudy sweep` there, then bring its runs/%s.sqlite to `reastudy merge` "
		 "here",
		 cli->study->name);
	return 0;
}

static int recall(struct cli *cli, struct workspace *workspace, struct err *err)
{
	if (pack_recall(workspace, cli_text(cli, "reason"), err) < 0)
		return -1;
	json_add_bool(cli->data, "recalled", true);
	log_out("The held-out set is back here, and the study stays frozen.\n");
	cli_next(cli, "heldout --run-held-out-once");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	bool recalls = cli_flag(cli, "recall");

	if (recalls != cli_flag(cli, "reason"))
		return err_set(err, ERR_INPUT, "--recall and --reason TEXT go together");
	if (cli->operands.n != (recalls ? 0 : 1))
		return err_set(err, ERR_INPUT, "pack needs either a new folder or --recall");
	if (cli_store(cli, STORE_WRITE, err) < 0)
		return -1;
	return cli_with_workspace(cli, recalls ? recall : work, err);
}

const struct command cmd_pack = {
	.name = "pack",
	.operands = "[DIR]",
	.summary = "write the study for another machine, without keys or sources",
	.details = "Freezes the study, and hands the held-out set to the pack unless it has been "
		   "opened. The other machine must have the same system and architecture.",
	.example = "reastudy pack ../for-the-server",
	.options = options,
	.run = run,
};
