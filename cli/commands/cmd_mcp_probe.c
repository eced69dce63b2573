#include "cli/cli.h"
#include "core/os/fs.h"
#include "harness/setup/probe.h"

static int run(struct cli *cli, struct err *err)
{
	const char *path = cli->operands.v[0];
	cJSON *request = NULL, *verdict = NULL;
	struct buf text = BUF_INIT;
	int rc = -1;

	if (fs_read(path, YAML_MAX_BYTES, &text, err) < 0)
		goto out;
	request = json_parse_exact(text.data, text.len);
	verdict = probe_run(request, err);
	if (!verdict) {
		err_wrap(err, "%s", path);
		goto out;
	}
	json_add(cli->data, "verdict", verdict);
	buf_set_len(&text, 0);
	json_print(&text, verdict);
	if (!cli->json)
		puts(text.data); /* log_out would spell out characters in ways that JSON does not */
	rc = json_true(verdict, "ok") ? 0
				      : err_set(err, ERR_FAULT, "%s", json_text(verdict, "error"));
out:
	cJSON_Delete(request);
	buf_release(&text);
	return rc;
}

const struct command cmd_mcp_probe = {
	.name = "mcp-probe",
	.operands = "FILE",
	.summary = "start the MCP servers that FILE lists and try their tools",
	.example = "reastudy mcp-probe servers.json",
	.run = run,
};
