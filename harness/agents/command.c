/* Any program as an agent: its standard output is the answer, or else claude's events. */
#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "harness/agents/agent.h"

static int check(struct prepared_setup *prepared, struct err *err)
{
	if (!prepared->agent.key_env ||
	    secrets_find_credential(&prepared->secrets, LIST(prepared->agent.key_env)))
		return 0;
	return err_set(err, ERR_MISSING, "the agent's credential, %s, is not set",
		       prepared->agent.key_env);
}

static int configure(struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *mcp = prepared->setup->server_count || setup_mentions(prepared, "{mcp_config}")
				  ? launch_mcp_config(launch, err)
				  : "";
	const char *prompt_file = "";
	char *skills;

	if (setup_mentions(prepared, "{prompt_file}"))
		prompt_file = sandbox_put(launch->box, SANDBOX_HOME, ".config/prompt.txt",
					  launch->prompt, strlen(launch->prompt), false, err);
	if (!mcp || !prompt_file || launch_skills(launch, "skills", err) < 0)
		return -1;
	skills = xformat("%s/skills", sandbox_dir(launch->box, SANDBOX_HOME));
	for (size_t i = 0; i < prepared->argv.n; i++) {
		struct buf word = BUF_INIT;

		expand_slots(&word, prepared->argv.v[i],
			     LIST("prompt", launch->prompt, "prompt_file", prompt_file, "target",
				  launch->target, "mcp_config", mcp, "skills", skills, "model",
				  prepared->agent.model ? prepared->agent.model : "", "base_url",
				  prepared->endpoint ? prepared->endpoint : ""));
		strvec_take(&launch->argv, buf_detach(&word));
	}
	free(skills);
	return 0;
}

const struct agent_kind agent_command = {
	.name = "command",
	.checks_servers = true,
	.check = check,
	.configure = configure,
	.read_event = stream_json_event,
};
