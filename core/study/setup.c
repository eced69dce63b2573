#include "core/study/setup.h"

#include <string.h>
#include <strings.h>

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "core/util/pattern.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define ASCII_WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const struct limits default_limits = { .seconds = 900,
				       .idle_seconds = 420,
				       .processes = SANDBOX_PROCESSES,
				       .disk_mib = SANDBOX_DISK_MIB };

/* A field that a kind of agent would ignore is refused, so that no setting is silently lost. */
static const struct {
	const char *field;
	const char *const *kinds;
} narrow_fields[] = {
	{ "command", LIST("claude", "codex", "command") },
	{ "effort", LIST("claude", "codex", "api") },
	{ "tools", LIST("claude", "api") },
	{ "tool_search", LIST("claude", "codex") },
	{ "output", LIST("command") },
	{ "control", LIST("command") },
	{ "api", LIST("api") },
	{ "max_tokens", LIST("api") },
};

static int check_env(const struct yaml *env, struct err *err)
{
	for (size_t i = 0; env && i < env->count; i++) {
		const char *name = env->items[i].name;

		if (!*name || name[strspn(name, ASCII_WORD)])
			return yaml_fail(&env->items[i], err, "'%s' cannot name a variable", name);
	}
	return 0;
}

static int check_url(const struct yaml *node, struct err *err)
{
	if (node && !text_starts(node->text, "http://") && !text_starts(node->text, "https://") &&
	    !text_starts(node->text, "${"))
		return yaml_fail(node, err, "'%s' must start with http:// or https://", node->name);
	return 0;
}

static int check_pattern(const struct yaml *node, const char *source, struct err *err)
{
	return pattern_test(source, 0, "", 0, err) < 0 ? yaml_blame(node, err) : 0;
}

static int check_argv(const struct texts *argv, struct err *err)
{
	if (argv->node && (!argv->n || !*argv->v[0]))
		return yaml_fail(argv->node, err, "'%s' names no program", argv->node->name);
	if (argv->node && argv->node->type == YAML_SCALAR && strchr(argv->v[0], ' '))
		return yaml_fail(argv->node, err,
				 "'%s' is not given to a shell; write it as a list, such as "
				 "[program, argument]",
				 argv->node->name);
	return 0;
}

static int read_price(struct arena *arena, const struct yaml *node, struct price *price,
		      struct err *err)
{
	const struct field fields[] = {
		{ "input", FIELD_NUMBER, &price->input, true, 0, 1e6 },
		{ "output", FIELD_NUMBER, &price->output, true, 0, 1e6 },
		{ "cache_read", FIELD_NUMBER, &price->cache_read, false, 0, 1e6 },
		{ "cache_write", FIELD_NUMBER, &price->cache_write, false, 0, 1e6 },
		{ 0 },
	};

	if (!node)
		return 0;
	if (yaml_fields(arena, node, "a price", fields, err) < 0)
		return -1;
	if (!yaml_get(node, "cache_read"))
		price->cache_read = price->input;
	if (!yaml_get(node, "cache_write"))
		price->cache_write = price->input;
	price->given = true;
	return 0;
}

static int check_agent(const struct agent *agent, struct err *err)
{
	const struct yaml *node = agent->node, *effort = yaml_get(node, "effort");
	bool command = text_same(agent->kind, "command");

	if (!agent->kind)
		return yaml_fail(node, err, "the agent lacks 'kind'");
	for (size_t i = 0; i < COUNT(narrow_fields); i++) {
		const struct yaml *field = yaml_get(node, narrow_fields[i].field);

		if (field && !list_has(narrow_fields[i].kinds, agent->kind))
			return yaml_fail(field, err, "'%s' has no effect on an agent of kind %s",
					 field->name, agent->kind);
	}
	if (command ? !agent->command.n : !agent->model)
		return yaml_fail(node, err, "an agent of kind %s needs '%s'", agent->kind,
				 command ? "command" : "model");
	/* The CLI would only warn, and run at its default. */
	if (effort && text_same(agent->kind, "claude") &&
	    !list_has(LIST("low", "medium", "high", "xhigh", "max"), agent->effort))
		return yaml_fail(effort, err,
				 "'effort' must be one of low, medium, high, xhigh, max, not '%s'",
				 agent->effort);
	if (check_argv(&agent->command, err) < 0 || check_env(agent->env, err) < 0)
		return -1;
	return check_url(yaml_get(node, "base_url"), err);
}

int study_read_agent(struct arena *arena, const struct yaml *node, struct agent *agent,
		     struct err *err)
{
	const struct yaml *kind = yaml_get(node, "kind"), *price = NULL;
	const struct field fields[] = {
		{ "kind", FIELD_CHOICE, &agent->kind,
		  .choices = LIST("claude", "command", "codex", "api") },
		{ "command", FIELD_TEXTS, &agent->command },
		{ "model", FIELD_TEXT, &agent->model },
		{ "effort", FIELD_NAME, &agent->effort },
		{ "tools", FIELD_TEXTS, &agent->tools },
		{ "tool_search", FIELD_BOOL, &agent->tool_search },
		{ "base_url", FIELD_TEXT, &agent->base_url },
		{ "env", FIELD_PAIRS, &agent->env },
		{ "output", FIELD_CHOICE, &agent->output, .choices = LIST("text", "stream-json") },
		{ "control", FIELD_BOOL, &agent->control },
		{ "api", FIELD_CHOICE, &agent->api, .choices = LIST("anthropic", "openai") },
		{ "key_env", FIELD_NAME, &agent->key_env },
		{ "max_tokens", FIELD_INTEGER, &agent->max_tokens, false, 1, 1e7 },
		{ "price", FIELD_MAP, &price },
		{ 0 },
	};

	if (!node)
		return 0;
	/* Another kind of agent inherits nothing: a model or endpoint rarely suits two. */
	if (kind && !text_same(kind->text, agent->kind))
		*agent = (struct agent){ .output = "text", .api = "anthropic", .max_tokens = 8192 };
	agent->node = node;
	if (yaml_fields(arena, node, "the agent", fields, err) < 0 ||
	    read_price(arena, price, &agent->price, err) < 0)
		return -1;
	return check_agent(agent, err);
}

int study_read_limits(struct arena *arena, const struct yaml *node, struct limits *limits,
		      struct err *err)
{
	const struct field fields[] = {
		{ "seconds", FIELD_NUMBER, &limits->seconds, false, 0.01, 1e6 },
		{ "idle_seconds", FIELD_NUMBER, &limits->idle_seconds, false, 0.01, 1e6 },
		{ "turns", FIELD_INTEGER, &limits->turns, false, 1, 1e6 },
		{ "usd", FIELD_NUMBER, &limits->usd, false, 1e-6, 1e6 },
		{ "processes", FIELD_INTEGER, &limits->processes, false, 4, 1e5 },
		{ "disk_mib", FIELD_INTEGER, &limits->disk_mib, false, 1, 1e6 },
		{ "memory_mib", FIELD_INTEGER, &limits->memory_mib, false, 16, 1e8 },
		{ 0 },
	};

	return node ? yaml_fields(arena, node, "the limits", fields, err) : 0;
}

int study_read_reach(struct arena *arena, const struct yaml *node, struct reach *reach,
		     struct err *err)
{
	const struct field fields[] = {
		{ "read", FIELD_TEXTS, &reach->read },
		{ "network", FIELD_TEXTS, &reach->network },
		{ 0 },
	};

	return node ? yaml_fields(arena, node, "the sandbox", fields, err) : 0;
}

static int check_probe(struct arena *arena, const struct yaml *node, struct err *err)
{
	const char *tool, *expect = NULL;
	const struct yaml *arguments;
	const struct field fields[] = {
		{ "tool", FIELD_TEXT, &tool, true },
		{ "arguments", FIELD_MAP, &arguments },
		{ "expect", FIELD_TEXT, &expect },
		{ 0 },
	};

	if (yaml_fields(arena, node, "a probe", fields, err) < 0)
		return -1;
	return expect ? check_pattern(yaml_get(node, "expect"), expect, err) : 0;
}

static int read_server(struct arena *arena, const struct yaml *node, struct mcp_server *server,
		       struct err *err)
{
	const struct field fields[] = {
		{ "command", FIELD_TEXTS, &server->command },
		{ "url", FIELD_TEXT, &server->url },
		{ "env", FIELD_PAIRS, &server->env },
		{ "read", FIELD_TEXTS, &server->read },
		{ "headers", FIELD_PAIRS, &server->headers },
		{ "tools", FIELD_INTEGER, &server->tools, false, 1, 1e6 },
		{ "probe", FIELD_LIST, &server->probe },
		{ 0 },
	};

	server->name = node->name;
	server->node = node;
	/* Agents would rewrite any other name inside mcp__SERVER__TOOL. */
	if (!*node->name || node->name[strspn(node->name, ASCII_WORD "-")] ||
	    strstr(node->name, "__"))
		return yaml_fail(
			node, err,
			"an MCP server's name takes ASCII letters, digits, - and single _, "
			"not '%s'",
			node->name);
	if (yaml_fields(arena, node, "an MCP server", fields, err) < 0)
		return -1;
	if (!server->url == !server->command.node)
		return yaml_fail(node, err, "an MCP server needs either 'command' or 'url'");
	if (server->url ? server->env || server->read.node : server->headers != NULL)
		return yaml_fail(node, err,
				 "'env' and 'read' go with 'command', and 'headers' with 'url'");
	for (size_t i = 0; server->probe && i < server->probe->count; i++)
		if (check_probe(arena, &server->probe->items[i], err) < 0)
			return -1;
	if (check_argv(&server->command, err) < 0 || check_env(server->env, err) < 0)
		return -1;
	return check_url(yaml_get(node, "url"), err);
}

static int read_servers(struct arena *arena, const struct yaml *map, struct setup *setup,
			struct err *err)
{
	if (!map)
		return 0;
	setup->server_count = map->count;
	setup->servers = arena_alloc(arena, map->count, sizeof(*setup->servers));
	for (size_t i = 0; i < map->count; i++)
		if (read_server(arena, &map->items[i], &setup->servers[i], err) < 0)
			return -1;
	return 0;
}

static int inherit(const struct study *study, const struct yaml *node, struct setup *setup,
		   struct err *err)
{
	const struct yaml *extends = yaml_get(node, "extends");
	const struct setup *parent = NULL;

	if (extends && extends->text && !(parent = study_setup(study, extends->text)))
		return yaml_fail(extends, err, "'extends' names no earlier set-up: '%s'",
				 extends->text);
	*setup =
		parent ? *parent : (struct setup){ .agent = study->agent, .limits = study->limits };
	setup->parent = parent;
	setup->about = NULL;
	setup->prepare = (struct texts){ 0 };
	setup->node = node;
	return 0;
}

static int read_setup(struct study *study, const struct yaml *node, struct setup *setup,
		      struct err *err)
{
	const struct yaml *agent = NULL, *limits = NULL, *reach = NULL, *mcp = NULL;
	struct arena *arena = &study->arena;
	const char *extends;
	const struct field fields[] = {
		{ "name", FIELD_NAME, &setup->name, true },
		{ "about", FIELD_TEXT, &setup->about },
		{ "extends", FIELD_NAME, &extends },
		{ "agent", FIELD_MAP, &agent },
		{ "limits", FIELD_MAP, &limits },
		{ "prompt", FIELD_TEXT, &setup->prompt },
		{ "prompt_add", FIELD_TEXT, &setup->prompt_add },
		{ "prepare", FIELD_TEXTS, &setup->prepare },
		{ "mcp", FIELD_MAP, &mcp },
		{ "skills", FIELD_TEXTS, &setup->skills },
		{ "watch", FIELD_TEXTS, &setup->watch },
		{ "sandbox", FIELD_MAP, &reach },
		{ "build", FIELD_NAME, &setup->build },
		{ 0 },
	};

	if (inherit(study, node, setup, err) < 0 ||
	    yaml_fields(arena, node, "a set-up", fields, err) < 0 ||
	    study_read_agent(arena, agent, &setup->agent, err) < 0 ||
	    study_read_limits(arena, limits, &setup->limits, err) < 0 ||
	    study_read_reach(arena, reach, &setup->reach, err) < 0 ||
	    read_servers(arena, mcp, setup, err) < 0)
		return -1;
	for (size_t i = 0; i < setup->watch.n; i++)
		if (check_pattern(setup->watch.node, setup->watch.v[i], err) < 0)
			return -1;
	/* Names become folders, and some file systems ignore case. */
	for (size_t i = 0; i < study->setup_count; i++)
		if (strcasecmp(study->setups[i].name, setup->name) == 0)
			return yaml_fail(node, err,
					 "the set-up '%s' is repeated; it is also on line %d",
					 setup->name, study->setups[i].node->line);
	return check_argv(&setup->prepare, err);
}

int study_read_setups(struct study *study, const struct yaml *list, struct err *err)
{
	if (!list->count || list->count > STUDY_MAX_SETUPS)
		return yaml_fail(list, err, "a study needs from 1 to %d set-ups", STUDY_MAX_SETUPS);
	study->setups = arena_alloc(&study->arena, list->count, sizeof(*study->setups));
	for (; study->setup_count < list->count; study->setup_count++)
		if (read_setup(study, &list->items[study->setup_count],
			       &study->setups[study->setup_count], err) < 0)
			return -1;
	return 0;
}

void limits_to_json(const struct limits *limits, cJSON *object)
{
	json_add_number(object, "seconds", limits->seconds);
	json_add_number(object, "idle_seconds", limits->idle_seconds);
	json_add_number(object, "turns", (double)limits->turns);
	json_add_number(object, "usd", limits->usd);
	json_add_number(object, "processes", (double)limits->processes);
	json_add_number(object, "disk_mib", (double)limits->disk_mib);
	if (limits->memory_mib)
		json_add_number(object, "memory_mib", (double)limits->memory_mib);
}
