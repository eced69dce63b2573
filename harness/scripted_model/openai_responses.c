/* OpenAI's Responses API, as Codex uses it. Depending on the model, Codex offers a tool directly,
 * behind `tool_search`, or as a function to call from JavaScript ("code mode"). */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "harness/scripted_model/conversation.h"

#define MCP_PREFIX "mcp__"

/* Code mode describes each function under a heading of its own. */
static void read_functions(struct conversation *conversation, const char *description)
{
	const char *heading = "\n### `";

	conversation->code_mode = true;
	for (const char *at = strstr(description, heading); at; at = strstr(at, heading)) {
		at += strlen(heading);
		strvec_take(&conversation->tools, xmemdup(at, strcspn(at, "`\n")));
	}
}

static void read_tool(struct conversation *conversation, const char *space, const cJSON *tool)
{
	const char *name = json_text_or(tool, "name", json_text_or(tool, "type", ""));

	if (json_is(tool, "type", "custom") && text_same(name, "exec"))
		read_functions(conversation, json_text_or(tool, "description", ""));
	else if (text_starts(space, MCP_PREFIX))
		strvec_pushf(&conversation->tools, "%s__%s", space, name);
	else
		strvec_push(&conversation->tools, name);
}

static void read_tools(struct conversation *conversation, const cJSON *tools)
{
	const cJSON *tool, *member;

	cJSON_ArrayForEach (tool, tools) {
		if (!json_is(tool, "type", "namespace"))
			read_tool(conversation, "", tool);
		cJSON_ArrayForEach (member, json_get(tool, "tools"))
			read_tool(conversation, json_text_or(tool, "name", ""), member);
	}
}

/* Of a deferred MCP server only the name is told, in a list in the instructions. */
static void read_deferred(struct conversation *conversation)
{
	const char *text = strstr(conversation->system.data, "Deferred tool namespaces:");
	const char *item = "\n- " MCP_PREFIX;

	if (!text)
		return;
	for (text = strstr(text, item); text; text = strstr(text, item)) {
		text += strlen("\n- ");
		strvec_pushf(conversation->code_mode ? &conversation->tools
						     : &conversation->deferred,
			     "%.*s__*", (int)strcspn(text, ":\n"), text);
	}
}

/* A reply is a run of items that the model made. */
static void read_input(struct conversation *conversation, const cJSON *input)
{
	const cJSON *item;
	bool replying = false;

	cJSON_ArrayForEach (item, input) {
		const char *type = json_text_or(item, "type", "message");
		bool by_model = json_is(item, "role", "assistant") || text_ends(type, "_call") ||
				text_same(type, "reasoning");

		if (by_model && !replying)
			conversation_add_reply(conversation, json_text(item, "call_id"));
		replying = by_model;
		read_tools(conversation, json_get(item, "tools"));
		if (text_same(type, "message"))
			conversation_add_message(conversation, json_text(item, "role"),
						 json_get(item, "content"));
		else if (text_ends(type, "_call_output"))
			conversation_add_text(&conversation->results, json_get(item, "output"));
	}
}

static void read_request(struct conversation *conversation, const cJSON *request)
{
	const cJSON *input = json_get(request, "input");

	conversation_add_text(&conversation->system, json_get(request, "instructions"));
	read_tools(conversation, json_get(request, "tools"));
	if (cJSON_IsString(input))
		conversation_add_text(&conversation->prompt, input);
	else
		read_input(conversation, input);
	read_deferred(conversation);
}

static void fill_search(cJSON *item, const cJSON *call)
{
	json_add_text(item, "type", "tool_search_call");
	json_add_text(item, "execution", "client");
	json_add(item, "arguments", cJSON_Duplicate(json_get(call, "input"), true));
}

static void fill_code(cJSON *item, const cJSON *call, const char *name)
{
	struct buf code = BUF_INIT;

	buf_addf(&code, "const result = await tools.%s(", name);
	json_print(&code, json_get(call, "input"));
	buf_adds(&code, ");\ntext(result.output ?? result.content?.map(p => p.text).join('\\n') "
			"?? result);");
	json_add_text(item, "type", "custom_tool_call");
	json_add_text(item, "name", "exec");
	json_add_text(item, "input", code.data);
	buf_release(&code);
}

/* A tool that was offered outside any namespace goes by its whole name. */
static bool is_flat(const struct conversation *conversation, const char *name)
{
	const cJSON *tool;

	cJSON_ArrayForEach (tool, json_get(conversation->request, "tools"))
		if (json_is(tool, "name", name))
			return true;
	return false;
}

static void fill_function(cJSON *item, const cJSON *call, char *name, bool flat)
{
	char *gap = !flat && text_starts(name, MCP_PREFIX) ? strstr(name + strlen(MCP_PREFIX), "__")
							   : NULL;

	json_add_text(item, "type", "function_call");
	json_add_text(item, "name", gap ? gap + 2 : name);
	if (gap) {
		*gap = '\0';
		json_add_text(item, "namespace", name);
	}
	conversation_add_arguments(item, "arguments", call);
}

static void add_call(const struct conversation *conversation, cJSON *output, const cJSON *call)
{
	cJSON *item = json_add_object(output, NULL);
	char *name = xstrdup(json_text_or(call, "name", ""));
	bool flat = is_flat(conversation, name);

	for (char *dash = name; !flat && (dash = strchr(dash, '-'));)
		*dash = '_';
	json_add_text(item, "call_id", json_text(call, "id"));
	if (!*name)
		fill_search(item, call);
	else if (conversation->code_mode)
		fill_code(item, call, name);
	else
		fill_function(item, call, name, flat);
	free(name);
}

/* Codex shows no ids, so this is the only sign in its output that the model is scripted. A search
 * goes without, since read_input knows one by its first item. */
static void add_reasoning(cJSON *output, const struct model_reply *reply)
{
	cJSON *summary = json_add_array(conversation_typed(output, NULL, "reasoning"), "summary");
	char *text = xformat("%s %s", reply->id, reply->think ? reply->think : "");

	json_add_text(conversation_typed(summary, NULL, "summary_text"), "text", text);
	free(text);
}

static void add_output(const struct conversation *conversation, cJSON *output,
		       const struct model_reply *reply)
{
	const cJSON *call;

	if (!reply->calls->child || json_text(reply->calls->child, "name"))
		add_reasoning(output, reply);
	if (reply->text) {
		cJSON *message = conversation_typed(output, NULL, "message");

		json_add_text(message, "id", reply->id);
		json_add_text(message, "role", "assistant");
		json_add_text(
			conversation_typed(json_add_array(message, "content"), NULL, "output_text"),
			"text", reply->text);
	}
	cJSON_ArrayForEach (call, reply->calls)
		add_call(conversation, output, call);
}

static cJSON *whole(const struct conversation *conversation, const struct model_reply *reply)
{
	cJSON *response = mem_need(cJSON_CreateObject()), *usage;

	json_add_text(response, "id", reply->id);
	json_add_text(response, "object", "response");
	json_add_text(response, "model", reply->model);
	json_add_text(response, "status", reply->stop ? "incomplete" : "completed");
	if (reply->stop)
		json_add_text(json_add_object(response, "incomplete_details"), "reason",
			      text_same(reply->stop, "refusal") ? "content_filter"
								: "max_output_tokens");
	add_output(conversation, json_add_array(response, "output"), reply);
	usage = json_add_object(response, "usage");
	json_add_number(usage, "input_tokens", reply->input_tokens);
	json_add_number(usage, "output_tokens", reply->output_tokens);
	json_add_number(usage, "total_tokens", reply->input_tokens + reply->output_tokens);
	return response;
}

static void add_opening(struct strvec *events, const char *type, const struct model_reply *reply)
{
	cJSON *event = conversation_typed(NULL, NULL, type);

	json_add_text(json_add_object(event, "response"), "id", reply->id);
	conversation_add_event(events, event);
}

static void stream(const struct conversation *conversation, const struct model_reply *reply,
		   struct strvec *events)
{
	cJSON *end = conversation_typed(NULL, NULL,
					reply->stop ? "response.incomplete" : "response.completed");
	const cJSON *response = json_add(end, "response", whole(conversation, reply)), *item;
	size_t index = 0;

	add_opening(events, "response.created", reply);
	add_opening(events, "response.in_progress", reply);
	cJSON_ArrayForEach (item, json_get(response, "output")) {
		cJSON *event = conversation_typed(NULL, NULL, "response.output_item.done");

		json_add_count(event, "output_index", index++);
		json_add(event, "item", cJSON_Duplicate(item, true));
		conversation_add_event(events, event);
	}
	conversation_add_event(events, end);
}

const struct api_format openai_responses_api = { "responses",  "/responses",
						 read_request, whole,
						 stream,       conversation_openai_error };
