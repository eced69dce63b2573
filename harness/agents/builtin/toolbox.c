#include "harness/agents/builtin/toolbox.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/embed.h"
#include "core/util/hash.h"
#include "core/util/text.h"
#include "core/util/yaml.h"
#include "harness/agents/builtin/wire.h"
#include "harness/mcp/mcp.h"
#include "harness/setup/skill_file.h"

#define WORDS "harness/agents/builtin/toolbox.yaml"
#define SHELL_SECONDS 120
#define LONGEST_CALL 600
#define START_SECONDS 120
#define LONGEST_NAME 64
#define RESOURCE_TOOLS LIST("ListMcpResourcesTool", "ReadMcpResourceTool")
#define SHELL_SHOWN ((size_t)30000)
#define TOOL_SHOWN ((size_t)100000)

struct server {
	const char *name;
	struct mcp *mcp;
};

/* Where a call of a server's tool goes. */
struct route {
	char *public_name, *own_name;
	struct mcp *mcp;
};

static void list_skills(struct toolbox *box, const struct yaml *words)
{
	struct arena arena = ARENA_INIT;
	const cJSON *skill;
	size_t count = 0;

	cJSON_ArrayForEach (skill, json_get(box->config, "skills")) {
		struct skill_about about =
			skill_file_about(skill->valuestring ? skill->valuestring : "", &arena);

		if (about.is_manual || !skill->string)
			continue;
		if (!count++) {
			json_add(box->tools, NULL, yaml_to_json(yaml_get(words, "Skill")));
			buf_addf(&box->system, "\n\n%s", yaml_text(words, "skills"));
		}
		buf_addf(&box->system, "\n- %s: %s", skill->string,
			 about.description ? about.description : "");
	}
	arena_release(&arena);
}

static const struct route *find_route(const struct toolbox *box, const char *name)
{
	for (size_t i = 0; i < box->route_count; i++)
		if (text_same(box->routes[i].public_name, name))
			return &box->routes[i];
	return NULL;
}

/* A name that is too long for a service, or is taken, ends in a hash instead. */
static char *public_name(const struct toolbox *box, const char *server, const char *tool)
{
	char *name = mcp_tool_name(server, tool), *other;

	if (strlen(name) <= LONGEST_NAME && !find_route(box, name))
		return name;
	other = xformat("%.*s_%.8s", LONGEST_NAME - 9, name, hash_text(tool).hex);
	free(name);
	return other;
}

/* The services refuse a schema that starts with a choice, and Claude Code leaves such a tool out.
 */
static void add_tool(struct toolbox *box, const struct server *server, const cJSON *tool)
{
	const cJSON *schema = json_get(tool, "inputSchema");
	const char *own = json_text(tool, "name");
	cJSON *entry;
	char *name;

	if (json_get(schema, "anyOf") || json_get(schema, "oneOf") || json_get(schema, "allOf"))
		return;
	name = public_name(box, server->name, own);
	*PUSH(box->routes, box->route_count) = (struct route){ name, xstrdup(own), server->mcp };
	entry = json_add_object(box->tools, NULL);
	json_add_text(entry, "name", name);
	json_add_text(entry, "description", json_text_or(tool, "description", ""));
	if (cJSON_IsObject(schema))
		json_add(entry, "input_schema", cJSON_Duplicate(schema, true));
	else
		json_add_text(json_add_object(entry, "input_schema"), "type", "object");
}

static void drop_routes(struct toolbox *box)
{
	while (cJSON_GetArraySize(box->tools) > box->own_tools)
		cJSON_DeleteItemFromArray(box->tools, box->own_tools);
	while (box->route_count) {
		free(box->routes[--box->route_count].public_name);
		free(box->routes[box->route_count].own_name);
	}
}

static void list_tools(struct toolbox *box)
{
	const cJSON *tool;

	drop_routes(box);
	for (const struct server *s = box->servers; s < box->servers + box->server_count; s++)
		cJSON_ArrayForEach (tool, mcp_tools(s->mcp))
			add_tool(box, s, tool);
}

static int add_server(struct toolbox *box, const cJSON *config, bool *only_resources,
		      struct err *err)
{
	struct server *server = PUSH(box->servers, box->server_count);
	const char *instructions;

	*server = (struct server){ config->string, mcp_open(config, START_SECONDS, err) };
	if (!server->mcp)
		return err_wrap(err, "MCP server '%s'", server->name);
	instructions = json_text(mcp_greeting(server->mcp), "instructions");
	if (instructions)
		buf_addf(&box->system, "\n\n# %s\n\n%s", server->name, instructions);
	if (!mcp_tools(server->mcp)->child && mcp_has(server->mcp, "resources")) {
		buf_addf(&box->system, "\n\nThe MCP server %s has resources.", server->name);
		*only_resources = true;
	}
	return 0;
}

static int fill(struct toolbox *box, const struct yaml *words, struct err *err)
{
	bool only_resources = false;
	const cJSON *item;

	buf_adds(&box->system, yaml_text(words, "system"));
	if (json_true(box->config, "shell"))
		json_add(box->tools, NULL, yaml_to_json(yaml_get(words, "Bash")));
	list_skills(box, words);
	cJSON_ArrayForEach (item, json_get(box->config, "mcpServers"))
		if (item->string && add_server(box, item, &only_resources, err) < 0)
			return -1;
	for (const char *const *name = LIST("system_prompt", "instructions"); *name; name++)
		if (*json_text_or(box->config, *name, ""))
			buf_addf(&box->system, "\n\n%s", json_text(box->config, *name));
	for (const char *const *name = RESOURCE_TOOLS; only_resources && *name; name++)
		json_add(box->tools, NULL, yaml_to_json(yaml_get(words, *name)));
	box->own_tools = cJSON_GetArraySize(box->tools);
	list_tools(box);
	return 0;
}

int toolbox_open(struct toolbox *box, const cJSON *config, struct err *err)
{
	const char *text = embed_text(WORDS);
	struct arena arena = ARENA_INIT;
	const struct yaml *words = yaml_parse(&arena, WORDS, text, strlen(text), err);
	int rc;

	*box = (struct toolbox){ .config = config,
				 .tools = mem_need(cJSON_CreateArray()),
				 .system = BUF_INIT };
	rc = words ? fill(box, words, err) : -1;
	arena_release(&arena);
	return rc;
}

void toolbox_close(struct toolbox *box)
{
	drop_routes(box);
	free(box->routes);
	cJSON_Delete(box->tools);
	for (size_t i = 0; i < box->server_count; i++)
		mcp_close(box->servers[i].mcp);
	free(box->servers);
	buf_release(&box->system);
}

/* Makes it valid text, and keeps the two ends of what is longer than `max`. */
static void make_showable(struct buf *text, size_t max)
{
	struct buf shown = BUF_INIT;
	size_t head = text->len > max ? text_cut(text->data, text->len, max / 2) : text->len;

	text_clean(&shown, text->data, head);
	if (head < text->len) {
		size_t tail = text_cut(text->data, text->len, text->len - max / 2);

		buf_addf(&shown, "\n[%zu bytes are left out]\n", tail - head);
		text_clean(&shown, text->data + tail, text->len - tail);
	}
	buf_release(text);
	*text = shown;
}

/* These return as mcp_call does. */

static int call_shell(const cJSON *input, struct buf *result, struct err *err)
{
	double seconds = json_number(input, "seconds");
	const struct proc_spec spec = {
		.argv = LIST("bash", "-c", json_text(input, "command")),
		.merge_err = true,
		.seconds = seconds > 0 ? fmin(seconds, LONGEST_CALL) : SHELL_SECONDS,
		.max_output = 16 * MIB,
	};
	struct proc_result ran = PROC_RESULT_INIT;
	int rc;

	if (!spec.argv[2])
		return err_set(err, ERR_INPUT, "Bash needs 'command', a string.");
	rc = proc_run(&spec, &ran, err);
	if (ran.stopped)
		buf_addf(result, "Stopped by the limit on %s\n", ran.stopped);
	else if (ran.status)
		buf_addf(result, "Exit code %d\n", ran.status);
	buf_add(result, ran.out.data, ran.out.len);
	make_showable(result, SHELL_SHOWN);
	if (rc == 0)
		rc = !ran.stopped && !ran.status;
	proc_result_release(&ran);
	return rc;
}

static int load_skill(const struct toolbox *box, const char *name, struct buf *result,
		      struct err *err)
{
	const char *folder = json_text(json_get(box->config, "skills"), name);
	struct buf text = BUF_INIT;
	char *path;
	int rc;

	if (!folder)
		return err_set(err, ERR_INPUT, "There is no skill named '%.100s'.", name);
	path = path_join(folder, "SKILL.md");
	rc = fs_read_text(path, YAML_MAX_BYTES, &text, err);
	buf_addf(result, "The skill's files are in %s.\n\n%s", folder, text.data);
	buf_release(&text);
	free(path);
	return rc < 0 ? -1 : 1;
}

int toolbox_prompt(const struct toolbox *box, struct buf *prompt, struct err *err)
{
	const char *skill = json_text(box->config, "prompt_skill"),
		   *text = json_text(box->config, "prompt");

	if (skill && load_skill(box, skill, prompt, err) < 0)
		return -1;
	buf_addf(prompt, "%s%s", skill ? "\n\nARGUMENTS:" : "",
		 text + (skill ? strcspn(text, " \t\n") : 0));
	return 0;
}

static int call_resources(const struct toolbox *box, const cJSON *input, struct buf *result,
			  struct err *err)
{
	for (const struct server *s = box->servers; s < box->servers + box->server_count; s++)
		if (json_is(input, "server", s->name))
			return mcp_resources(s->mcp, json_text(input, "uri"), LONGEST_CALL, result,
					     err);
	return err_set(err, ERR_INPUT, "There is no such server.");
}

/* A call may change which tools its server has. */
static int call_server(struct toolbox *box, const char *wanted, const cJSON *input,
		       struct buf *result, struct err *err)
{
	const struct route *route = find_route(box, wanted);
	int rc;

	if (!route)
		return err_set(err, ERR_INPUT, "There is no tool named '%.100s'.", wanted);
	rc = mcp_call(route->mcp, route->own_name, input, LONGEST_CALL, result, err);
	if (rc >= 0 && mcp_refresh(route->mcp))
		list_tools(box);
	return rc;
}

bool toolbox_call(struct toolbox *box, const char *tool, const cJSON *input, struct buf *result)
{
	struct err err;
	int rc;

	if (json_get(input, WIRE_BAD_ARGUMENTS))
		rc = err_set(&err, ERR_INPUT, "The arguments are not a JSON object.");
	else if (text_same(tool, "Bash") && json_true(box->config, "shell"))
		rc = call_shell(input, result, &err);
	else if (text_same(tool, "Skill"))
		rc = load_skill(box, json_text_or(input, "skill", ""), result, &err);
	else if (list_has(RESOURCE_TOOLS, tool))
		rc = call_resources(box, input, result, &err);
	else
		rc = call_server(box, tool, input, result, &err);
	if (rc < 0)
		buf_adds(result, err.msg);
	if (!result->len)
		buf_adds(result, "(no output)");
	make_showable(result, TOOL_SHOWN);
	return rc > 0;
}
