/* Reads MCP servers: in the study's own form, or as a README or a .mcp.json has them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/study/setup.h"
#include "core/util/mem.h"
#include "core/util/pattern.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

struct servers {
	struct mcp_server *v;
	size_t n;
};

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
	return expect && pattern_test(expect, 0, "", 0, err) < 0
		       ? yaml_blame(yaml_get(node, "expect"), err)
		       : 0;
}

/* Claude Code's own variables become slots, which are filled when a run has its folders. */
static void make_slots(struct arena *arena, const struct yaml *node)
{
	static const char *const slots[][2] = { { "${CLAUDE_PLUGIN_ROOT}", "{plugin_root}" },
						{ "${CLAUDE_PLUGIN_DATA}", "{plugin_data}" },
						{ "${CLAUDE_PROJECT_DIR}", "{project_dir}" },
						{ "${workspaceFolder}", "{project_dir}" } };

	for (size_t i = 0; node->text && i < COUNT(slots); i++)
		for (const char *at; (at = strstr(node->text, slots[i][0]));)
			((struct yaml *)node)->text =
				arena_format(arena, "%.*s%s%s", (int)(at - node->text), node->text,
					     slots[i][1], at + strlen(slots[i][0]));
	for (size_t i = 0; i < node->count; i++)
		make_slots(arena, &node->items[i]);
}

/* Such a value is asked of a person, who is not there. */
static const struct yaml *find_question(const struct yaml *node)
{
	const struct yaml *found = NULL;

	if (node->text && (strstr(node->text, "${user_config.") || strstr(node->text, "${input:")))
		return node;
	for (size_t i = 0; !found && i < node->count; i++)
		found = find_question(&node->items[i]);
	return found;
}

static struct texts joined(struct arena *arena, const struct texts *first, const struct texts *more)
{
	size_t count = first->n + more->n;
	struct yaml *nodes = arena_alloc(arena, count + 1, sizeof(*nodes)), *list = &nodes[count];
	const char **words = arena_alloc(arena, count + 1, sizeof(*words));

	for (size_t i = 0; i < count; i++) {
		nodes[i] = i < first->n ? *texts_node(first, i) : *texts_node(more, i - first->n);
		words[i] = nodes[i].text;
	}
	*list = *first->node;
	list->type = YAML_LIST;
	list->text = NULL;
	list->items = nodes;
	list->count = count;
	return (struct texts){ words, count, list };
}

static int check_server(struct arena *arena, const struct mcp_server *server, const char *type,
			struct err *err)
{
	const struct yaml *node = server->node, *asked = find_question(node);

	if (!server->url == !server->command.node)
		return yaml_fail(node, err, "an MCP server needs either 'command' or 'url'");
	if (type && text_same(type, "stdio") != !server->url)
		return yaml_fail(node, err, "a server of type %s needs '%s'", type,
				 server->url ? "command" : "url");
	if (server->url ? server->env || server->read.node || server->writable
			: server->headers != NULL)
		return yaml_fail(
			node, err,
			"'env', 'read' and 'writable' go with 'command', and 'headers' with 'url'");
	if (asked)
		return yaml_fail(
			asked, err,
			"nobody can be asked for '%s'; give the server '%s' a value or a ${NAME} "
			"there, under the set-up's 'mcp'",
			asked->text, server->name);
	for (size_t i = 0; server->probe && i < server->probe->count; i++)
		if (check_probe(arena, &server->probe->items[i], err) < 0)
			return -1;
	if (study_check_argv(&server->command, err) < 0 || study_check_env(server->env, err) < 0)
		return -1;
	return study_check_url(yaml_get(node, "url"), err);
}

/* Comments, and what other clients keep there for their own use. */
static const char *const *idle_fields(struct arena *arena, const struct yaml *node)
{
	const char **idle = arena_alloc(arena, node->count + 1, sizeof(*idle));
	size_t count = 0;

	for (size_t i = 0; i < node->count; i++) {
		const struct yaml *field = &node->items[i];

		if (strspn(field->name, "_$/") ||
		    list_has(LIST("disabled", "autoApprove", "alwaysAllow", "alwaysLoad",
				  "description", "timeout", "trust", "transportType"),
			     field->name))
			idle[count++] = field->name;
	}
	return idle;
}

static int read_server(struct arena *arena, const struct yaml *node, struct mcp_server *server,
		       struct err *err)
{
	struct texts args = { 0 };
	const char *type = NULL;
	const struct field fields[] = {
		{ "command", FIELD_TEXTS, &server->command },
		{ "args", FIELD_TEXTS, &args },
		{ "type", FIELD_CHOICE, &type,
		  .choices = LIST("stdio", "http", "streamable-http", "sse") },
		{ "url", FIELD_TEXT, &server->url },
		{ "env", FIELD_PAIRS, &server->env },
		{ "read", FIELD_TEXTS, &server->read },
		{ "writable", FIELD_BOOL, &server->writable },
		{ "headers", FIELD_PAIRS, &server->headers },
		{ "tools", FIELD_INTEGER, &server->tools, false, 1, 1e6 },
		{ "probe", FIELD_LIST, &server->probe },
		{ 0 },
	};
	struct yaml bare = *node;

	bare.count = 0;
	make_slots(arena, node);
	server->node = node->type == YAML_MAP
			       ? yaml_overlay(arena, &bare, node, idle_fields(arena, node))
			       : node;
	if (yaml_fields(arena, server->node, "an MCP server", fields, err) < 0)
		return -1;
	if (args.v && !server->command.node)
		return yaml_fail(args.node, err, "'args' goes with 'command'");
	if (args.v)
		server->command = joined(arena, &server->command, &args);
	server->is_sse = text_same(type, "sse");
	return check_server(arena, server, type, err);
}

/* Agents would rewrite any other character inside mcp__SERVER__TOOL. */
static char *plain_name(char *name)
{
	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && *c != '-')
			*c = '_';
	return name;
}

static bool is_there(const struct servers *servers, const char *name)
{
	for (size_t i = 0; i < servers->n; i++)
		if (text_same(servers->v[i].name, name))
			return true;
	return false;
}

static int add_server(struct arena *arena, struct servers *servers, const struct yaml *node,
		      struct mcp_server server, struct err *err)
{
	if (text_same(yaml_text(node, "disabled"), "true") || is_there(servers, server.name))
		return 0;
	*PUSH(servers->v, servers->n) = server;
	return read_server(arena, node, &servers->v[servers->n - 1], err);
}

/* They get the names that Claude Code gives them. What the set-up says under such a name goes on
 * top. */
static int add_plugin(struct arena *arena, const struct setup *setup, const struct plugin *plugin,
		      struct servers *servers, struct err *err)
{
	const struct yaml *map = plugin_parts(arena, plugin, "mcpServers", ".mcp.json", err);

	for (size_t i = 0; map && i < map->count; i++) {
		const struct yaml *node = &map->items[i], *own;
		const char *name =
			plain_name(arena_format(arena, "plugin_%s_%s", plugin->name, node->name));

		own = yaml_get(setup->mcp, name);
		if (add_server(arena, servers,
			       own && own->type == YAML_MAP ? yaml_overlay(arena, own, node, NULL)
							    : node,
			       (struct mcp_server){ name, plugin }, err) < 0)
			return -1;
	}
	return map ? 0 : -1;
}

static int add_own(struct arena *arena, const struct setup *setup, const struct yaml *node,
		   struct servers *servers, struct err *err)
{
	const char *name = node->name;

	if (!*name || !text_same(name, plain_name(arena_strdup(arena, name))) || strstr(name, "__"))
		return yaml_fail(node, err,
				 "an MCP server's name takes ASCII letters, digits, - and single "
				 "_, not '%s'",
				 name);
	if (text_starts(name, "plugin_") && !setup_is_whole(setup))
		return 0;
	return add_server(arena, servers, node, (struct mcp_server){ name }, err);
}

/* Puts the servers themselves in the place of a file's name or a wrapper, so that a pack or a
 * published study needs no other file. */
static int unwrap(struct arena *arena, struct yaml *mcp, struct err *err)
{
	const struct yaml *node = mcp, *inner;

	if (mcp->text) {
		node = yaml_load(arena, arena_take(arena, path_join(mcp->dir, mcp->text)), err);
		if (!node)
			return yaml_blame(mcp, err);
	}
	inner = yaml_get(node, "mcpServers");
	if (!inner && !yaml_get(yaml_get(node, "servers"), "command") &&
	    !yaml_get(yaml_get(node, "servers"), "url"))
		inner = yaml_get(node, "servers");
	node = inner ? inner : node;
	if (node->type != YAML_MAP || yaml_text(node, "command") || yaml_text(node, "url"))
		return yaml_fail(
			node, err,
			"'mcp' takes servers by name, as in {mine: {command: [my-server]}}, or "
			"the name of a file that has them");
	*mcp = *node;
	mcp->name = "mcp";
	return 0;
}

int study_read_servers(struct arena *arena, struct setup *setup, struct err *err)
{
	struct servers servers = { 0 };
	int rc = yaml_get(setup->node, "mcp") ? unwrap(arena, (struct yaml *)setup->mcp, err) : 0;

	for (size_t i = 0; rc == 0 && i < setup->plugin_count; i++)
		if (setup->plugins[i].dir)
			rc = add_plugin(arena, setup, &setup->plugins[i], &servers, err);
	for (size_t i = 0; rc == 0 && setup->mcp && i < setup->mcp->count; i++)
		rc = add_own(arena, setup, &setup->mcp->items[i], &servers, err);
	setup->server_count = servers.n;
	setup->servers = arena_alloc(arena, servers.n, sizeof(*servers.v));
	for (size_t i = 0; i < servers.n; i++)
		setup->servers[i] = servers.v[i];
	free(servers.v);
	return rc;
}
