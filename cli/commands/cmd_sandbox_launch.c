#include "cli/cli.h"
#include "core/sandbox/sandbox.h"

static int run(struct cli *cli, struct err *err)
{
	return sandbox_launch(cli->operands.v, err);
}

const struct command cmd_sandbox_launch = {
	.name = "sandbox-launch",
	.operands = "WORD...",
	.summary = "start a program inside a sandbox; for reastudy's own use",
	.example = "reastudy sandbox-launch -- 3 8080 exec true",
	.run = run,
};
