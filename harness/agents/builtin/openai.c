/* OpenAI's chat completions, which most local servers speak too. */
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "harness/agents/builtin/wire.h"

static char *url(const char *base)
{
	const char *host = strstr(base, "//");

	return xformat("%s%s/chat/completions", base, host && strchr(host + 2, '/') ? "" : "/v1");
}

static void headers(const char *key, struct strvec *list)
{
	if (*key)
		strvec_pushf(list, "Authorization: Bearer %s", key);
}

static cJSON *add_message(cJSON *messages, const char *role, const char *text)
{
	cJSON *message = json_add_object(messages, NULL);

	json_add_text(message, "role", role);
	json_add_text(message, "content", text);
	return message;
}

/* Adds {type: "function", function: {name}} to a list, and returns the inner object. */
static cJSON *add_function(cJSON *list, const cJSON *named)
{
	cJSON *item = json_add_object(list, NULL), *function = json_add_object(item, "function");

	json_add_text(item, "type", "function");
	if (json_text(named, "id"))
		json_add_text(item, "id", json_text(named, "id"));
	json_add_text(function, "name", json_text(named, "name"));
	return function;
}

static void add_reply(cJSON *messages, const cJSON *content)
{
	const char *text = "", *thinking = NULL;
	cJSON *calls = mem_need(cJSON_CreateArray()), *message;
	struct buf arguments = BUF_INIT;
	const cJSON *block;

	cJSON_ArrayForEach (block, content) {
		text = json_text_or(block, "text", text);
		thinking = json_text_or(block, "thinking", thinking);
		if (!json_is(block, "type", "tool_use"))
			continue;
		json_print(&arguments, json_get(block, "input"));
		json_add_text(add_function(calls, block), "arguments", arguments.data);
		buf_release(&arguments);
	}
	/* A reply without calls ends the conversation, so it is never sent back. */
	message = add_message(messages, "assistant", text);
	json_add(message, "tool_calls", calls);
	if (thinking)
		json_add_text(message, "reasoning_content", thinking);
}

static void add_user(cJSON *messages, const cJSON *content)
{
	const cJSON *block;

	cJSON_ArrayForEach (block, content) {
		if (json_is(block, "type", "tool_result"))
			json_add_text(add_message(messages, "tool", json_text(block, "content")),
				      "tool_call_id", json_text(block, "tool_use_id"));
		else
			add_message(messages, "user", json_text(block, "text"));
	}
}

static cJSON *request(const struct conversation *conversation)
{
	const cJSON *config = conversation->config, *item;
	cJSON *body = mem_need(cJSON_CreateObject()), *messages = json_add_array(body, "messages");
	cJSON *tools = conversation->tools->child ? json_add_array(body, "tools") : NULL;

	json_add_text(body, "model", json_text(config, "model"));
	json_add_number(body, "max_completion_tokens", json_number(config, "max_tokens"));
	if (json_text(config, "effort"))
		json_add_text(body, "reasoning_effort", json_text(config, "effort"));
	cJSON_ArrayForEach (item, conversation->tools) {
		cJSON *function = add_function(tools, item);

		json_add_text(function, "description", json_text(item, "description"));
		json_add(function, "parameters",
			 cJSON_CreateObjectReference(json_get(item, "input_schema")->child));
	}
	add_message(messages, "system", conversation->system);
	cJSON_ArrayForEach (item, conversation->messages) {
		if (json_is(item, "role", "assistant"))
			add_reply(messages, json_get(item, "content"));
		else
			add_user(messages, json_get(item, "content"));
	}
	return body;
}

static void add_words(cJSON *content, const char *type, const char *words)
{
	cJSON *block;

	if (!words || !*words)
		return;
	block = json_add_object(content, NULL);
	json_add_text(block, "type", type);
	json_add_text(block, type, words);
}

/* They should be JSON in a string, but servers also send an object, and models send anything. */
static cJSON *read_arguments(const cJSON *arguments)
{
	const char *text = cJSON_GetStringValue(arguments);
	cJSON *input = text ? json_parse(text, strlen(text)) : cJSON_Duplicate(arguments, true);

	if (cJSON_IsObject(input))
		return input;
	cJSON_Delete(input);
	input = mem_need(cJSON_CreateObject());
	if (text && *text)
		json_add_text(input, WIRE_BAD_ARGUMENTS, text);
	return input;
}

static const char *stop_reason(const cJSON *choice)
{
	const cJSON *message = json_get(choice, "message");

	if (json_is(choice, "finish_reason", "content_filter") ||
	    *json_text_or(message, "refusal", ""))
		return "refusal";
	if (json_is(choice, "finish_reason", "length"))
		return "max_tokens";
	return cJSON_GetArraySize(json_get(message, "tool_calls")) ? "tool_use" : "end_turn";
}

/* Here the cached tokens are part of the prompt's; the Messages API counts them apart. */
static void add_usage(cJSON *out, const cJSON *usage)
{
	double cached = json_number(json_get(usage, "prompt_tokens_details"), "cached_tokens");

	json_add_number(out, "input_tokens", json_number(usage, "prompt_tokens") - fmax(cached, 0));
	json_add_number(out, "output_tokens", json_number(usage, "completion_tokens"));
	json_add_number(out, "cache_read_input_tokens", cached);
}

static cJSON *reply(const cJSON *body)
{
	const cJSON *choice = cJSON_GetArrayItem(json_get(body, "choices"), 0);
	const cJSON *message = json_get(choice, "message"), *call;
	cJSON *out, *content;

	if (!cJSON_IsObject(message) || json_is(choice, "finish_reason", "error"))
		return NULL;
	out = mem_need(cJSON_CreateObject());
	json_add_text(out, "id", json_text(body, "id"));
	json_add_text(out, "model", json_text(body, "model"));
	json_add_text(out, "role", "assistant");
	content = json_add_array(out, "content");
	add_words(content, "thinking", json_text(message, "reasoning_content"));
	add_words(content, "text", json_text_or(message, "content", json_text(message, "refusal")));
	cJSON_ArrayForEach (call, json_get(message, "tool_calls")) {
		const cJSON *function = json_get(call, "function");
		cJSON *block = json_add_object(content, NULL);

		json_add_text(block, "type", "tool_use");
		json_add_text(block, "id", json_text_or(call, "id", "call"));
		json_add_text(block, "name", json_text_or(function, "name", ""));
		json_add(block, "input", read_arguments(json_get(function, "arguments")));
	}
	json_add_text(out, "stop_reason", stop_reason(choice));
	add_usage(json_add_object(out, "usage"), json_get(body, "usage"));
	return out;
}

const struct wire wire_openai = { url, headers, request, reply };
