#include "cli/cli.h"
#include "core/os/fs.h"
#include "harness/agents/builtin/api.h"

static int run(struct cli *cli, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = fs_read(cli->operands.v[0], 64 * MIB, &text, err);
	cJSON *config = json_parse(text.data, text.len);

	if (rc == 0)
		rc = api_run(config, err);
	cJSON_Delete(config);
	buf_release(&text);
	return rc;
}

const struct command cmd_api_agent = {
	.name = "api-agent",
	.operands = "FILE",
	.summary = "be the agent of kind api, with the settings in FILE",
	.example = "reastudy api-agent agent.json",
	.run = run,
};
