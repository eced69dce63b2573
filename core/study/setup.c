#include "core/study/setup.h"

#include <string.h>
#include <strings.h>

#include "core/sandbox/sandbox.h"
#include "core/study/plugin.h"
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
	{ "provider", LIST("claude") },
	{ "output", LIST("command") },
	{ "control", LIST("command") },
	{ "api", LIST("api") },
	{ "max_tokens", LIST("api") },
};

int study_check_env(const struct yaml *env, struct err *err)
{
	for (size_t i = 0; env && i < env->count; i++) {
		const char *name = env->items[i].name;

		if (!*name || name[strspn(name, ASCII_WORD)])
			return yaml_fail(&env->items[i], err, "'%s' cannot name a variable", name);
	}
	return 0;
}

int study_check_url(const struct yaml *node, struct err *err)
{
	if (node && !text_starts(node->text, "http://") && !text_starts(node->text, "https://") &&
	    !text_starts(node->text, "${"))
		return yaml_fail(node, err, "'%s' must start with http:// or https://", node->name);
	return 0;
}

int study_check_argv(const struct texts *argv, struct err *err)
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
	if (!agent->region != !agent->provider ||
	    !agent->project == text_same(agent->provider, "vertex"))
		return yaml_fail(
			node, err,
			"'provider: bedrock' goes with 'region', and 'provider: vertex' with "
			"'region' and 'project'");
	/* The CLI would only warn, and run at its default. */
	if (effort && text_same(agent->kind, "claude") &&
	    !list_has(LIST("low", "medium", "high", "xhigh", "max"), agent->effort))
		return yaml_fail(effort, err,
				 "'effort' must be one of low, medium, high, xhigh, max, not '%s'",
				 agent->effort);
	if (study_check_argv(&agent->command, err) < 0 || study_check_env(agent->env, err) < 0)
		return -1;
	return study_check_url(yaml_get(node, "base_url"), err);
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
		{ "api", FIELD_CHOICE, &agent->api,
		  .choices = LIST("anthropic", "openai", "responses") },
		{ "provider", FIELD_CHOICE, &agent->provider,
		  .choices = LIST("bedrock", "vertex") },
		{ "region", FIELD_NAME, &agent->region },
		{ "project", FIELD_TEXT, &agent->project },
		{ "key_env", FIELD_NAME, &agent->key_env },
		{ "max_tokens", FIELD_INTEGER, &agent->max_tokens, false, 1, 1e7 },
		{ "price", FIELD_MAP, &price },
		{ 0 },
	};

	if (!node)
		return 0;
	/* Another kind of agent inherits nothing: a model or endpoint rarely suits two. */
	if (kind && !(kind->text && agent->kind && strcasecmp(kind->text, agent->kind) == 0))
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

static int read_plugins(struct arena *arena, const struct texts *paths, struct setup *setup,
			struct err *err)
{
	if (!paths->v)
		return 0;
	setup->plugin_count = paths->n;
	setup->plugins = arena_alloc(arena, paths->n, sizeof(*setup->plugins));
	for (size_t i = 0; i < paths->n; i++) {
		struct plugin *plugin = &setup->plugins[i];

		if (plugin_read(arena, texts_node(paths, i), plugin, err) < 0)
			return -1;
		for (const struct plugin *other = setup->plugins; other < plugin; other++)
			if (plugin->name && text_same(other->name, plugin->name))
				return yaml_fail(plugin->node, err, "two plugins are named '%s'",
						 plugin->name);
	}
	return 0;
}

bool setup_is_whole(const struct setup *setup)
{
	for (size_t i = 0; i < setup->plugin_count; i++)
		if (!setup->plugins[i].dir)
			return false;
	return true;
}

/* A baseline without the tool for subagents would differ by more than the plugin. */
static void share_subagents(struct study *study)
{
	bool any = false;

	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++)
		for (size_t i = 0; i < s->plugin_count; i++)
			any |= s->plugins[i].has_agents;
	for (struct setup *s = study->setups; s < study->setups + study->setup_count; s++)
		s->has_subagents = any && text_same(s->agent.kind, "claude");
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
	const struct yaml *agent = NULL, *limits = NULL, *reach = NULL;
	struct texts plugins = { 0 };
	struct arena *arena = &study->arena;
	const char *extends, *instructions = NULL;
	const struct field fields[] = {
		{ "name", FIELD_NAME, &setup->name, true },
		{ "about", FIELD_TEXT, &setup->about },
		{ "extends", FIELD_NAME, &extends },
		{ "agent", FIELD_MAP, &agent },
		{ "limits", FIELD_MAP, &limits },
		{ "prompt", FIELD_TEXT, &setup->prompt },
		{ "prompt_add", FIELD_TEXT, &setup->prompt_add },
		{ "prepare", FIELD_TEXTS, &setup->prepare },
		{ "mcp", FIELD_ANY, &setup->mcp },
		{ "skills", FIELD_TEXTS, &setup->skills },
		{ "plugins", FIELD_TEXTS, &plugins },
		{ "instructions", FIELD_TEXT, &instructions },
		{ "system_prompt_add", FIELD_TEXT, &setup->system_prompt_add },
		{ "may_change_model", FIELD_BOOL, &setup->may_change_model },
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
	    read_plugins(arena, &plugins, setup, err) < 0 ||
	    study_read_servers(arena, setup, err) < 0)
		return -1;
	if (instructions)
		setup->instructions = yaml_get(node, "instructions");
	for (size_t i = 0; i < setup->watch.n; i++)
		if (pattern_test(setup->watch.v[i], 0, "", 0, err) < 0)
			return yaml_blame(setup->watch.node, err);
	/* Names become folders, and some file systems ignore case. */
	for (size_t i = 0; i < study->setup_count; i++)
		if (strcasecmp(study->setups[i].name, setup->name) == 0)
			return yaml_fail(node, err,
					 "the set-up '%s' is repeated; it is also on line %d",
					 setup->name, study->setups[i].node->line);
	return study_check_argv(&setup->prepare, err);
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
	share_subagents(study);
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
