#include "harness/agents/builtin/toolbox.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/embed.h"
#include "core/util/text.h"
#include "core/util/yaml.h"
#include "harness/agents/builtin/wire.h"
#include "harness/mcp/mcp.h"
#include "harness/setup/skill_file.h"

#define WORDS "harness/agents/builtin/toolbox.yaml"
#define SHELL_SECONDS 120
#define LONGEST_CALL 600
#define START_SECONDS 120
#define SHELL_SHOWN ((size_t)30000)
#define TOOL_SHOWN ((size_t)100000)

struct server {
	const char *name;
	struct mcp *mcp;
};

static int list_skill(struct buf *system, const cJSON *skill, struct err *err)
{
	struct arena arena = ARENA_INIT;
	struct skill_about about;
	int rc = skill_file_about(skill->valuestring, &arena, &about, err);

	buf_addf(system, "\n- %s: %s", skill->string, about.description ? about.description : "");
	arena_release(&arena);
	return rc;
}

/* The name that the model sees. The APIs allow only letters, digits, _ and -. */
static char *public_name(const struct server *server, const cJSON *tool)
{
	char *name = xformat("mcp__%s__%s", server->name, json_text(tool, "name"));

	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && *c != '-')
			*c = '_';
	return name;
}

static int add_server(struct toolbox *box, const cJSON *config, struct err *err)
{
	struct server *server = PUSH(box->servers, box->server_count);
	const char *instructions;
	const cJSON *tool;

	*server = (struct server){ config->string, mcp_open(config, START_SECONDS, err) };
	if (!server->mcp)
		return err_wrap(err, "MCP server '%s'", server->name);
	instructions = json_text(mcp_greeting(server->mcp), "instructions");
	if (instructions)
		buf_addf(&box->system, "\n\n# %s\n\n%s", server->name, instructions);
	cJSON_ArrayForEach (tool, mcp_tools(server->mcp)) {
		const cJSON *schema = json_get(tool, "inputSchema");
		cJSON *entry = json_add_object(box->tools, NULL);
		char *name = public_name(server, tool);

		json_add_text(entry, "name", name);
		json_add_text(entry, "description", json_text_or(tool, "description", ""));
		if (cJSON_IsObject(schema))
			json_add(entry, "input_schema", cJSON_CreateObjectReference(schema->child));
		else
			json_add_text(json_add_object(entry, "input_schema"), "type", "object");
		free(name);
	}
	return 0;
}

static int fill(struct toolbox *box, const struct yaml *words, struct err *err)
{
	const cJSON *skills = json_get(box->config, "skills"), *item;

	buf_adds(&box->system, yaml_get(words, "system")->text);
	if (json_true(box->config, "shell"))
		json_add(box->tools, NULL, yaml_to_json(yaml_get(words, "Bash")));
	if (cJSON_GetArraySize(skills)) {
		json_add(box->tools, NULL, yaml_to_json(yaml_get(words, "Skill")));
		buf_addf(&box->system, "\n\n%s", yaml_get(words, "skills")->text);
	}
	cJSON_ArrayForEach (item, skills)
		if (item->string && cJSON_IsString(item) && list_skill(&box->system, item, err) < 0)
			return -1;
	cJSON_ArrayForEach (item, json_get(box->config, "mcpServers"))
		if (item->string && add_server(box, item, err) < 0)
			return -1;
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

static int call_skill(const struct toolbox *box, const cJSON *input, struct buf *result,
		      struct err *err)
{
	const char *name = json_text_or(input, "skill", "");
	const char *folder = json_text(json_get(box->config, "skills"), name);

	if (!folder)
		return err_set(err, ERR_INPUT, "There is no skill named '%.100s'.", name);
	buf_addf(result, "The skill's files are in %s.\n\n", folder);
	return skill_file_read(folder, result, err) < 0 ? -1 : 1;
}

static int call_server(const struct toolbox *box, const char *wanted, const cJSON *input,
		       struct buf *result, struct err *err)
{
	for (const struct server *s = box->servers; s < box->servers + box->server_count; s++) {
		const cJSON *tool;

		cJSON_ArrayForEach (tool, mcp_tools(s->mcp)) {
			char *name = public_name(s, tool);
			bool found = text_same(name, wanted);

			free(name);
			if (found)
				return mcp_call(s->mcp, json_text(tool, "name"), input,
						LONGEST_CALL, result, err);
		}
	}
	return err_set(err, ERR_INPUT, "There is no tool named '%.100s'.", wanted);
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
		rc = call_skill(box, input, result, &err);
	else
		rc = call_server(box, tool, input, result, &err);
	if (rc < 0)
		buf_adds(result, err.msg);
	if (!result->len)
		buf_adds(result, "(no output)");
	make_showable(result, TOOL_SHOWN);
	return rc > 0;
}
