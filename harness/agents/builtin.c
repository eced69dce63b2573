/* The built-in agent. This starts it; the folder builtin/ holds what runs in the sandbox. */
#include <math.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/agents/builtin/api.h"

/* A silent service is given up before the idle limit strikes, so it is not the agent's failure. */
#define SHARE_OF_IDLE 0.9

static int check_tools(const struct prepared_setup *prepared, struct err *err)
{
	const struct texts *tools = &prepared->agent.tools;

	for (size_t i = 0; i < tools->n; i++)
		if (!list_has(LIST("Bash", "Skill"), tools->v[i]))
			return yaml_fail(
				tools->node, err,
				"an agent of kind api has the tools Bash and Skill, not '%s'",
				tools->v[i]);
	return agent_check_skill_tool(prepared, err);
}

static int check(struct prepared_setup *prepared, struct err *err)
{
	bool openai = !text_same(prepared->agent.api, "anthropic");

	if (!prepared->endpoint)
		prepared->endpoint =
			openai ? "https://api.openai.com/v1" : "https://api.anthropic.com";
	prepared->version = API_AGENT_VERSION;
	if (prepared->limits.usd && !prepared->agent.price.given)
		log_warn("the set-up '%s' has no 'price', so limits.usd cannot stop its runs",
			 prepared->setup->name);
	if (check_tools(prepared, err) < 0)
		return -1;
	return agent_find_key(prepared, openai ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY", err);
}

static void add_limits(cJSON *config, const struct launch *launch)
{
	const struct prepared_setup *prepared = launch->prepared;
	const struct price *price = &prepared->agent.price;
	cJSON *prices = json_add_object(config, "price");

	json_add_number(config, "max_tokens", (double)prepared->agent.max_tokens);
	json_add_number(config, "turns", launch->limits.turns ? (double)launch->limits.turns : NAN);
	json_add_number(config, "usd", prepared->limits.usd ? prepared->limits.usd : NAN);
	json_add_number(config, "request_seconds", prepared->limits.idle_seconds * SHARE_OF_IDLE);
	json_add_number(prices, "input_tokens", price->input);
	json_add_number(prices, "output_tokens", price->output);
	json_add_number(prices, "cache_read_input_tokens", price->cache_read);
	json_add_number(prices, "cache_creation_input_tokens", price->cache_write);
}

static void describe(const struct launch *launch, struct buf *out)
{
	const struct prepared_setup *prepared = launch->prepared;
	const struct agent *agent = &prepared->agent;
	cJSON *config = mem_need(cJSON_Duplicate(launch->mcp, true));
	cJSON *skills = json_add_object(config, "skills");
	const struct skill *asked = kit_skill_asked(&prepared->kit, launch->prompt);

	json_add_text(config, "api", agent->api);
	json_add_text(config, "url", prepared->endpoint);
	json_add_text(config, "model", agent->model);
	json_add_text(config, "effort", agent->effort);
	json_add_text(config, "prompt", launch->prompt);
	json_add_text(config, "prompt_skill", asked ? asked->name : NULL);
	json_add_text(config, "system_prompt", launch->system_prompt);
	json_add_text(config, "instructions", prepared->kit.instructions);
	json_add_bool(config, "shell", !agent->tools.v || list_has(agent->tools.v, "Bash"));
	if (prepared->secrets.credential)
		json_add(config, "credential_fd", cJSON_CreateRaw(AGENT_CREDENTIAL_FD));
	add_limits(config, launch);
	for (size_t i = 0; i < prepared->kit.skill_count; i++) {
		char *folder = xformat("%s/skills/%s", sandbox_dir(launch->box, SANDBOX_HOME),
				       prepared->kit.skills[i].name);

		json_add_text(skills, prepared->kit.skills[i].name, folder);
		free(folder);
	}
	json_print(out, config);
	cJSON_Delete(config);
}

static int configure(struct launch *launch, struct err *err)
{
	struct buf text = BUF_INIT;
	const char *path;

	describe(launch, &text);
	path = launch_put(launch, ".config/agent.json", text.data, err);
	buf_release(&text);
	if (!path || launch_skills(launch, "skills", err) < 0)
		return -1;
	strvec_push_all(&launch->argv, LIST(sandbox_share_self(launch->box), "api-agent", path));
	return 0;
}

const struct agent_kind agent_api = {
	.name = "api",
	.takes_commands = true,
	.shows_calls = true,
	.check = check,
	.configure = configure,
	.read_event = stream_json_event,
};
