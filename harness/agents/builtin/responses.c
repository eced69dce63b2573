/* OpenAI's Responses API, with nothing stored at the service. */
#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/agents/builtin/wire.h"

static char *url(const char *base)
{
	return wire_openai_url(base, "responses");
}

static void add_user(cJSON *input, const cJSON *block)
{
	cJSON *item = json_add_object(input, NULL);

	if (json_is(block, "type", "tool_result")) {
		json_add_text(item, "type", "function_call_output");
		json_add_text(item, "call_id", json_text(block, "tool_use_id"));
		json_add_text(item, "output", json_text(block, "content"));
	} else {
		json_add_text(item, "role", "user");
		json_add_text(item, "content", json_text(block, "text"));
	}
}

/* Left strict, as it is by default, the service would make every argument a required one. */
static void add_tool(cJSON *tools, const cJSON *given)
{
	cJSON *tool = json_add_object(tools, NULL);

	json_add_text(tool, "type", "function");
	json_add_text(tool, "name", json_text(given, "name"));
	json_add_text(tool, "description", json_text(given, "description"));
	json_add(tool, "parameters",
		 cJSON_CreateObjectReference(json_get(given, "input_schema")->child));
	json_add_bool(tool, "strict", false);
}

static cJSON *request(const struct conversation *conversation)
{
	const cJSON *config = conversation->config, *message, *item;
	cJSON *body = mem_need(cJSON_CreateObject()), *input = json_add_array(body, "input");
	cJSON *tools = json_add_array(body, "tools");

	json_add_text(body, "model", json_text(config, "model"));
	json_add_number(body, "max_output_tokens", json_number(config, "max_tokens"));
	json_add_text(body, "instructions", conversation->system);
	json_add_bool(body, "store", false);
	json_add_list(body, "include", LIST("reasoning.encrypted_content"));
	if (json_text(config, "effort"))
		json_add_text(json_add_object(body, "reasoning"), "effort",
			      json_text(config, "effort"));
	cJSON_ArrayForEach (item, conversation->tools)
		add_tool(tools, item);
	cJSON_ArrayForEach (message, conversation->messages) {
		cJSON_ArrayForEach (item, json_get(message, "native"))
			json_add(input, NULL, cJSON_CreateObjectReference(item->child));
		if (json_is(message, "role", "user"))
			cJSON_ArrayForEach (item, json_get(message, "content"))
				add_user(input, item);
	}
	return body;
}

static cJSON *reply(const cJSON *body)
{
	const cJSON *output = json_get(body, "output"), *item;
	const char *cut = json_text(json_get(body, "incomplete_details"), "reason"),
		   *stop = "end_turn";
	cJSON *out, *content;

	if (!cJSON_IsArray(output) || json_is(body, "status", "failed"))
		return NULL;
	out = wire_new_reply(body, output, &content);
	cJSON_ArrayForEach (item, output) {
		if (json_is(item, "type", "function_call"))
			wire_add_call(content, json_text(item, "call_id"), item);
		else if (json_is(item, "type", "reasoning"))
			wire_add_words(content, "thinking", json_get(item, "summary"));
		else
			wire_add_words(content, "text", json_get(item, "content"));
		if (json_text(cJSON_GetArrayItem(json_get(item, "content"), 0), "refusal"))
			stop = "refusal";
	}
	if (cut)
		stop = text_same(cut, "content_filter") ? "refusal" : "max_tokens";
	json_add_text(out, "stop_reason", stop);
	wire_add_usage(out, json_get(body, "usage"),
		       LIST("input_tokens", "output_tokens", "input_tokens_details"));
	return out;
}

const struct wire wire_responses = { url, wire_openai_headers, request, reply };
