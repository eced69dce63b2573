#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/os/fs.h"
#include "scorer/submission/submission.h"

static const struct option options[] = {
	{ "no-file", OPTION_FLAG, NULL, "the agent left none" },
	{ 0 },
};

static int run(struct cli *cli, struct err *err)
{
	struct buf file = BUF_INIT, feedback = BUF_INIT;
	const struct question *question;
	int rc = -1;

	if (cli_study(cli, err) < 0)
		return -1;
	question = study_question(cli->study, cli->operands.v[0]);
	if (!question)
		return err_set(err, ERR_INPUT, "the study has no question '%s'",
			       cli->operands.v[0]);
	if (fs_read_fd(STDIN_FILENO, "the submitted file", 16 * MIB, &file, err) == 0)
		rc = submission_repair(cli->study, question, cli->operands.v[1],
				       cli_flag(cli, "no-file") ? NULL : &file, &feedback, err);
	fwrite(feedback.data, 1, feedback.len, stdout);
	buf_release(&feedback);
	buf_release(&file);
	return rc;
}

const struct command cmd_repair_check = {
	.name = "repair-check",
	.operands = "QUESTION TARGET",
	.summary =
		"print what an agent may be told of the file on standard input; for reastudy's own "
		"use",
	.example = "reastudy repair-check first runs/targets/first/target",
	.options = options,
	.run = run,
};
