#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/os/fs.h"
#include "core/targets/targets.h"
#include "scorer/submission/submission.h"

static const struct option options[] = {
	{ "no-file", OPTION_FLAG, NULL, "the agent left none" },
	{ 0 },
};

static int check(struct cli *cli, const struct buf *file, struct buf *feedback, struct err *err)
{
	const struct question *question = study_question(cli->study, cli->operands.v[0]);
	const struct setup *setup = study_setup(cli->study, cli->operands.v[1]);
	const struct binary *binary = NULL;
	struct task *task = NULL;
	struct targets *targets;
	int rc = -1;

	if (!question || !setup)
		return err_set(err, ERR_INPUT, "the study has no such question or set-up");
	targets = targets_open(cli->study, err);
	if (targets)
		binary = targets_get(targets, question, setup->build, BUILD_NEVER, err);
	if (binary && binary->left_out)
		err_set(err, ERR_MISSING, "%s is left out: %s", question->id, binary->left_out);
	else if (binary)
		task = targets_task(targets, question, binary, err);
	if (task && task_prepare(task, false, err) == 0)
		rc = submission_repair(cli->study, question, task, file, feedback, err);
	targets_close(targets);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	struct buf file = BUF_INIT, feedback = BUF_INIT;
	int rc = -1;

	if (cli_study(cli, err) == 0 &&
	    fs_read_fd(STDIN_FILENO, "the submitted file", 16 * MIB, &file, err) == 0)
		rc = check(cli, cli_flag(cli, "no-file") ? NULL : &file, &feedback, err);
	fwrite(feedback.data, 1, feedback.len, stdout);
	buf_release(&feedback);
	buf_release(&file);
	return rc;
}

const struct command cmd_repair_check = {
	.name = "repair-check",
	.operands = "QUESTION SETUP",
	.summary =
		"print what an agent may be told of the file on standard input; for reastudy's own "
		"use",
	.example = "reastudy repair-check first none",
	.options = options,
	.run = run,
};
