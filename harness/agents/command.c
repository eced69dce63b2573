/* Any program as an agent: its standard output is the answer, or else claude's events. */
#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "harness/agents/agent.h"

static bool has_slot(const struct texts *command, const char *slot)
{
	for (size_t i = 0; i < command->n; i++)
		if (strstr(command->v[i], slot))
			return true;
	return false;
}

static int check(struct prepared_setup *prepared, struct err *err)
{
	const struct setup *setup = prepared->setup;
	const char *lost =
		setup->instructions && !has_slot(&prepared->agent.command, "{instructions}")
			? "instructions"
		: setup->system_prompt_add &&
				!has_slot(&prepared->agent.command, "{system_prompt_add}")
			? "system_prompt_add"
			: NULL;

	if (lost)
		return yaml_fail(setup->node, err,
				 "an agent of kind command takes '%s' only if its command has {%s}",
				 lost, lost);
	if (!prepared->agent.key_env ||
	    secrets_find_credential(&prepared->secrets, LIST(prepared->agent.key_env)))
		return 0;
	return err_set(err, ERR_MISSING, "the agent's credential, %s, is not set",
		       prepared->agent.key_env);
}

static int configure(struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *mcp =
		prepared->setup->server_count || has_slot(&prepared->agent.command, "{mcp_config}")
			? launch_mcp_config(launch, err)
			: "";
	const char *prompt_file = "", *instructions = "";
	char *skills;

	if (has_slot(&prepared->agent.command, "{prompt_file}"))
		prompt_file = launch_put(launch, ".config/prompt.txt", launch->prompt, err);
	if (has_slot(&prepared->agent.command, "{instructions}"))
		instructions = launch_put(
			launch, ".config/instructions.md",
			prepared->kit.instructions ? prepared->kit.instructions : "", err);
	if (!mcp || !prompt_file || !instructions || launch_skills(launch, "skills", err) < 0)
		return -1;
	skills = xformat("%s/skills", sandbox_dir(launch->box, SANDBOX_HOME));
	for (size_t i = 0; i < prepared->argv.n; i++) {
		struct buf word = BUF_INIT;

		expand_slots(&word, prepared->argv.v[i],
			     LIST("prompt", launch->prompt, "prompt_file", prompt_file, "target",
				  launch->target, "mcp_config", mcp, "skills", skills,
				  "instructions", instructions, "system_prompt_add",
				  launch->system_prompt, "model",
				  prepared->agent.model ? prepared->agent.model : "", "base_url",
				  prepared->endpoint ? prepared->endpoint : ""));
		strvec_take(&launch->argv, buf_detach(&word));
	}
	free(skills);
	return 0;
}

const struct agent_kind agent_command = {
	.name = "command",
	.check = check,
	.configure = configure,
	.read_event = stream_json_event,
};
