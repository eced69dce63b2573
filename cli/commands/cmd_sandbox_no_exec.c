#include "cli/cli.h"
#include "core/sandbox/no_exec.h"

static int run(struct cli *cli, struct err *err)
{
	return no_exec_run(cli->operands.v, err);
}

const struct command cmd_sandbox_no_exec = {
	.name = "sandbox-no-exec",
	.operands = "WORD...",
	.summary = "start a submitted program that may start no other; for reastudy's own use",
	.example = "reastudy sandbox-no-exec -- true",
	.run = run,
};
