#include "cli/cli.h"
#include "harness/mcp/bridge.h"

static int run(struct cli *cli, struct err *err)
{
	cJSON *config = json_load(cli->operands.v[0]);
	int rc = bridge_serve(config, err);

	cJSON_Delete(config);
	return rc;
}

const struct command cmd_mcp_serve = {
	.name = "mcp-serve",
	.operands = "FILE",
	.summary = "run an MCP server inside its own sandbox; for reastudy's own use",
	.example = "reastudy mcp-serve server.json",
	.run = run,
};
