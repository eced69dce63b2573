/* Claude Code, headless. Everything that could change the experiment is pinned, and what the CLI
 * then says that it has is checked against the set-up. */
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/agents/claude_login.h"

#define PERMISSION_MODE "bypassPermissions" /* the sandbox is the boundary */

/* The one bundled skill that CLAUDE_CODE_DISABLE_BUNDLED_SKILLS still leaves before the model. */
#define BUNDLED_PLUGIN "cc-plugin-plugin-authoring@builtin"

static const char *const default_tools[] = { "Bash", "Read", "Glob", "Grep", "Skill", NULL };

/* What no flag removes. */
static const char *const built_in_skills[] = { "doctor", "plugin-authoring", NULL };
/* The CLI offers these only where a server has resources. */
static const char *const mcp_helpers[] = { "ListMcpResourcesTool", "ReadMcpResourceTool",
					   "ReadMcpResourceDirTool", NULL };

static const char *const pinned_env[] = {
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	"CLAUDE_CODE_DISABLE_BUNDLED_SKILLS=1",
	"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",   /* or a late notification gets a second reply */
	"CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1", /* or an old name gets today's model */
	"DISABLE_AUTOUPDATER=1",
	"CLAUDE_CODE_MAX_RETRIES=2", /* longer waits are the harness's, and are not timed */
	"MCP_TIMEOUT=120000",
	"SLASH_COMMAND_TOOL_CHAR_BUDGET=100000000", /* or some skills lose their descriptions */
	"IS_SANDBOX=1", /* or root cannot bypass permissions under --no-sandbox */
	NULL,
};

/* A question's own list stands for the agent's. */
static void list_tools(const struct prepared_setup *prepared, const struct question *question,
		       struct strvec *tools)
{
	const struct agent *agent = &prepared->agent;

	strvec_push_all(tools, question->tools.v ? question->tools.v
			       : agent->tools.v  ? agent->tools.v
						 : default_tools);
	if (prepared->setup->has_subagents)
		strvec_push_new(tools, "Agent");
	if (prepared->kit.skill_count || prepared->kit.plugin_count)
		strvec_push_new(tools, "Skill");
	if (agent->tool_search)
		strvec_push_new(tools, "ToolSearch");
}

/* A plugin comes whole, and a server without tools has nothing else to offer. */
static bool needs_resources(const struct prepared_setup *prepared)
{
	for (size_t i = 0; i < prepared->setup->server_count; i++)
		if (prepared->setup->servers[i].plugin ||
		    (prepared->servers[i].listed && !prepared->servers[i].listed->child))
			return true;
	return false;
}

static void add_options(struct launch *launch)
{
	const struct agent *agent = &launch->prepared->agent;
	const struct limits *limits = &launch->limits;
	struct strvec *argv = &launch->argv, tools = STRVEC_INIT;
	struct buf joined = BUF_INIT;

	list_tools(launch->prepared, launch->question, &tools);
	if (needs_resources(launch->prepared))
		strvec_push_all(&tools, mcp_helpers);
	list_join(&joined, tools.v, ",");
	/* The only user whose settings it can find is the box's, whose home holds just
	 * the skills. */
	strvec_push_all(argv,
			LIST("-p", "--output-format", "stream-json", "--verbose",
			     "--include-partial-messages", "--no-session-persistence", "--model",
			     agent->model, "--effort", agent->effort ? agent->effort : "medium",
			     "--permission-mode", PERMISSION_MODE, "--tools", joined.data,
			     "--setting-sources", "user", "--strict-mcp-config"));
	if (limits->turns) {
		strvec_push(argv, "--max-turns");
		strvec_pushf(argv, "%lld", limits->turns);
	}
	/* With a price the harness keeps the limit, since the CLI may not know the model's. */
	if (limits->usd && !agent->price.given) {
		strvec_push(argv, "--max-budget-usd");
		strvec_pushf(argv, "%f", limits->usd);
	}
	buf_release(&joined);
	strvec_release(&tools);
}

static int add_kit(struct launch *launch, struct err *err)
{
	const struct kit *kit = &launch->prepared->kit;
	const char *path;

	if (!kit->instructions)
		strvec_push(&launch->env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1");
	else if (!launch_put(launch, ".claude/CLAUDE.md", kit->instructions, err))
		return -1;
	if (*launch->system_prompt) {
		path = launch_put(launch, ".config/system.txt", launch->system_prompt, err);
		if (!path)
			return -1;
		strvec_push_all(&launch->argv, LIST("--append-system-prompt-file", path));
	}
	for (size_t i = 0; i < kit->plugin_count; i++) {
		char *name = xformat("plugins/%s", kit->plugins[i].name);

		path = sandbox_copy(launch->box, SANDBOX_HOME, name, kit->plugins[i].copy, false,
				    err);
		free(name);
		if (!path)
			return -1;
		strvec_push_all(&launch->argv, LIST("--plugin-dir", path, "--include-hook-events"));
	}
	return launch_skills(launch, ".claude/skills", err);
}

/* Or a skill could have a subagent work with a better model, and get the credit. */
static void pin_model(struct launch *launch)
{
	const struct agent *agent = &launch->prepared->agent;

	strvec_set(&launch->env, "CLAUDE_CODE_EFFORT_LEVEL",
		   agent->effort ? agent->effort : "medium");
	strvec_set(&launch->env, "CLAUDE_CODE_SUBAGENT_MODEL", "inherit");
	strvec_set(&launch->env, "CLAUDE_CODE_SUBAGENT_MODEL_FORCE", "1");
}

static int add_settings(struct launch *launch, struct err *err)
{
	cJSON *settings = mem_need(cJSON_CreateObject());
	int rc = claude_login_configure(launch, settings, err);
	struct buf text = BUF_INIT;

	json_add_bool(json_add_object(settings, "enabledPlugins"), BUNDLED_PLUGIN, false);
	json_print(&text, settings);
	strvec_push_all(&launch->argv, LIST("--settings", text.data));
	buf_release(&text);
	cJSON_Delete(settings);
	return rc;
}

static int check(struct prepared_setup *prepared, struct err *err)
{
	return agent_check_skill_tool(prepared, err) < 0 ? -1 : claude_login_find(prepared, err);
}

static int configure(struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *mcp = prepared->setup->server_count ? launch_mcp_config(launch, err) : "";

	strvec_push_all(&launch->argv, prepared->argv.v);
	add_options(launch);
	if (!mcp || add_kit(launch, err) < 0)
		return -1;
	if (!prepared->setup->may_change_model)
		pin_model(launch);
	if (*mcp)
		strvec_push_all(&launch->argv, LIST("--mcp-config", mcp));
	/* A prompt that starts with the target's path would be taken for a slash command. */
	if (launch->prompt[0] == '/' && !kit_is_asked(&prepared->kit, launch->prompt))
		buf_addc(&launch->input, ' ');
	buf_adds(&launch->input, launch->prompt);

	strvec_push_all(&launch->env, pinned_env);
	strvec_set(&launch->env, "ENABLE_TOOL_SEARCH",
		   prepared->agent.tool_search ? "true" : "false");
	/* On macOS it would use /tmp, whatever TMPDIR says. */
	strvec_set(&launch->env, "CLAUDE_CODE_TMPDIR", sandbox_dir(launch->box, SANDBOX_TMP));
	return add_settings(launch, err);
}

/* Compares a list of the init event with `wanted`; it may also hold what is in `allowed`. */
static void compare(struct transcript *t, const char *what, const cJSON *list,
		    const struct strvec *wanted, const char *const *allowed)
{
	struct strvec seen = STRVEC_INIT;
	const cJSON *item;

	cJSON_ArrayForEach (item, list) {
		const char *name = json_text_or(item, "name", item->valuestring);

		if (!name || setup_serves(t->prepared, name) || json_is(item, "path", "builtin"))
			continue;
		/* A plugin's manifest may add skills from other folders. */
		if (strchr(name, ':') && t->prepared->kit.plugin_count &&
		    !list_has(wanted->v, name))
			continue;
		/* The subagent tool goes by two names. */
		if (strcmp(name, "Task") == 0 &&
		    (list_has(wanted->v, "Agent") || list_has(allowed, "Agent")))
			name = "Agent";
		strvec_push(&seen, name);
		if (!list_has(wanted->v, name) && !list_has(allowed, name))
			transcript_set_outcome(
				t, OUTCOME_SETUP_BROKEN,
				"the agent has the %s '%s', which is not in the set-up", what,
				name);
	}
	for (size_t i = 0; i < wanted->n; i++)
		if (!list_has(seen.v, wanted->v[i]))
			transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
					       "the agent lacks the %s '%s'", what, wanted->v[i]);
	strvec_release(&seen);
}

/* The CLI lists only the skills that a person can call. */
static void check_kit(struct transcript *t, const cJSON *init)
{
	const struct kit *kit = &t->prepared->kit;
	struct strvec skills = STRVEC_INIT, optional = STRVEC_INIT, plugins = STRVEC_INIT;

	strvec_push_all(&optional, built_in_skills);
	for (size_t i = 0; i < kit->skill_count; i++) {
		const struct skill *skill = &kit->skills[i];
		bool listed = skill->about.is_command && skill->about.description;

		strvec_push(listed ? &skills : &optional, skill->name);
	}
	for (size_t i = 0; i < kit->plugin_count; i++)
		strvec_push(&plugins, kit->plugins[i].name);
	compare(t, "plugin", json_get(init, "plugins"), &plugins, NULL);
	compare(t, "skill", json_get(init, "skills"), &skills, optional.v);
	strvec_release(&plugins);
	strvec_release(&optional);
	strvec_release(&skills);
}

static void check_init(struct transcript *t, const cJSON *init)
{
	struct strvec tools = STRVEC_INIT, optional = STRVEC_INIT, servers = STRVEC_INIT;
	const char *version = json_text(init, "claude_code_version");
	const struct prepared_setup *prepared = t->prepared;

	list_tools(prepared, t->question, t->question->tools.v ? &optional : &tools);
	for (size_t i = 0; i < prepared->setup->server_count; i++)
		strvec_push(&servers, prepared->setup->servers[i].name);
	if (servers.n)
		strvec_push_all(&optional, mcp_helpers);
	if (!json_is(init, "permissionMode", PERMISSION_MODE))
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN, "the permission mode is %s, not %s",
				       json_text_or(init, "permissionMode", "unknown"),
				       PERMISSION_MODE);
	compare(t, "MCP server", json_get(init, "mcp_servers"), &servers, NULL);
	compare(t, "tool", json_get(init, "tools"), &tools, optional.v);
	check_kit(t, init);
	if (version && prepared->version && strcmp(version, prepared->version) != 0)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "claude changed from version %s to %s", prepared->version,
				       version);
	strvec_release(&servers);
	strvec_release(&optional);
	strvec_release(&tools);
}

static void read_event(struct transcript *t, const cJSON *event)
{
	bool first = !t->offered.len;

	stream_json_event(t, event);
	if (t->prepared && first && t->offered.len)
		check_init(t, event);
	else if (t->prepared && first && t->outcome == OUTCOME_ANSWERED)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN, "the agent never said what it had");
}

const struct agent_kind agent_claude = {
	.name = "claude",
	.program = "claude",
	.install = "npm install -g @anthropic-ai/claude-code",
	.endpoint = "https://api.anthropic.com",
	.takes_plugins = true,
	.takes_commands = true,
	.shows_calls = true,
	.shows_streaming = true,
	.limits_turns = true,
	.needs_cost_limit = true,
	.check = check,
	.configure = configure,
	.read_event = read_event,
};
