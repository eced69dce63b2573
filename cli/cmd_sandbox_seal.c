#include "cli/cli.h"
#include "core/seal.h"

static int run(struct cli *cli, struct err *err)
{
	return seal_exec(cli->operands.v, err);
}

const struct command cmd_sandbox_seal = {
	.name = "sandbox-seal",
	.operands = "WORD...",
	.summary = "start a submitted program that may start no other; for reastudy's own use",
	.example = "reastudy sandbox-seal -- true",
	.run = run,
};
