#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "harness/heldout/freeze.h"
#include "harness/heldout/unseen.h"

static const struct option options[] = {
	{ "replace", OPTION_FLAG, NULL,
	  "freeze a changed study anew, if no model has seen the held-out set" },
	{ 0 },
};

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct freeze freeze = { 0 };
	int rc = -1;

	if (cli_check_all_keys(workspace, err) == 0 && freeze_load(&freeze, workspace, err) == 0 &&
	    unseen_check(&freeze, err) == 0)
		rc = freeze_hold(&freeze, cli_flag(cli, "replace"), err);
	if (rc == 0) {
		json_add_text(cli->data, "path", freeze.path);
		json_add_text(cli->data, "fingerprint", freeze_fingerprint(&freeze));
		log_out("The study is frozen in %s, as %.12s.\n", path_shown(freeze.path),
			freeze_fingerprint(&freeze));
		if (!freeze_is_complete(&freeze) && !freeze_pack(&freeze))
			cli_next(cli, "heldout --run-held-out-once");
	}
	freeze_release(&freeze);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	return cli_store(cli, STORE_WRITE, err) < 0 ? -1 : cli_with_workspace(cli, work, err);
}

const struct command cmd_freeze = {
	.name = "freeze",
	.summary = "fix the prompt, set-ups, targets, keys and rules before the held-out set",
	.details =
		"Writes NAME.freeze.json beside the study; commit it. On a frozen study it checks "
		"that nothing has changed.",
	.example = "reastudy freeze",
	.options = options,
	.run = run,
};
