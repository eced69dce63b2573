#include "cli/cli.h"
#include "harness/mcp/bridge.h"

static int run(struct cli *cli, struct err *err)
{
	cJSON *config = json_load(cli->operands.v[0]);
	int rc = bridge_connect(config, err);

	cJSON_Delete(config);
	return rc;
}

const struct command cmd_mcp_connect = {
	.name = "mcp-connect",
	.operands = "FILE",
	.summary = "stand in for an MCP server in an agent's sandbox; for reastudy's own use",
	.example = "reastudy mcp-connect address.json",
	.run = run,
};
