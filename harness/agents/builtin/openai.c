/* OpenAI's chat completions, which most local servers speak too. */
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "harness/agents/builtin/wire.h"

char *wire_openai_url(const char *base, const char *path)
{
	const char *host = strstr(base, "//");

	return xformat("%s%s/%s", base, host && strchr(host + 2, '/') ? "" : "/v1", path);
}

static char *url(const char *base)
{
	return wire_openai_url(base, "chat/completions");
}

void wire_openai_headers(const char *key, struct strvec *headers)
{
	if (*key)
		strvec_pushf(headers, "Authorization: Bearer %s", key);
}

static cJSON *add_message(cJSON *messages, const char *role, const char *text)
{
	cJSON *message = json_add_object(messages, NULL);

	json_add_text(message, "role", role);
	json_add_text(message, "content", text);
	return message;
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
	json_add_number(body,
			conversation->counts_completion ? "max_completion_tokens" : "max_tokens",
			json_number(config, "max_tokens"));
	if (json_text(config, "effort"))
		json_add_text(body, "reasoning_effort", json_text(config, "effort"));
	cJSON_ArrayForEach (item, conversation->tools) {
		cJSON *tool = json_add_object(tools, NULL),
		      *function = json_add_object(tool, "function");

		json_add_text(tool, "type", "function");
		json_add_text(function, "name", json_text(item, "name"));
		json_add_text(function, "description", json_text(item, "description"));
		json_add(function, "parameters",
			 cJSON_CreateObjectReference(json_get(item, "input_schema")->child));
	}
	add_message(messages, "system", conversation->system);
	cJSON_ArrayForEach (item, conversation->messages) {
		if (json_get(item, "native"))
			json_add(messages, NULL,
				 cJSON_CreateObjectReference(json_get(item, "native")->child));
		else
			add_user(messages, json_get(item, "content"));
	}
	return body;
}

cJSON *wire_new_reply(const cJSON *body, const cJSON *native, cJSON **content)
{
	cJSON *reply = mem_need(cJSON_CreateObject());

	json_add_text(reply, "id", json_text(body, "id"));
	json_add_text(reply, "model", json_text(body, "model"));
	json_add_text(reply, "role", "assistant");
	json_add(reply, "native", cJSON_Duplicate(native, true));
	*content = json_add_array(reply, "content");
	return reply;
}

void wire_add_words(cJSON *content, const char *type, const cJSON *words)
{
	struct buf text = BUF_INIT;
	const cJSON *part;

	buf_adds(&text, cJSON_IsString(words) ? words->valuestring : "");
	cJSON_ArrayForEach (part, words) {
		if (json_get(part, "thinking"))
			wire_add_words(content, "thinking", json_get(part, "thinking"));
		buf_adds(&text, json_text_or(part, "text", json_text_or(part, "refusal", "")));
	}
	if (text.len) {
		cJSON *block = json_add_object(content, NULL);

		json_add_text(block, "type", type);
		json_add_text(block, type, text.data);
	}
	buf_release(&text);
}

/* They should be JSON in a string, but servers also send an object, and models send anything. */
static cJSON *read_arguments(const cJSON *arguments)
{
	const char *text = cJSON_GetStringValue(arguments);
	cJSON *input =
		text ? json_parse_exact(text, strlen(text)) : cJSON_Duplicate(arguments, true);

	if (cJSON_IsObject(input))
		return input;
	cJSON_Delete(input);
	input = mem_need(cJSON_CreateObject());
	if (text && *text)
		json_add_text(input, WIRE_BAD_ARGUMENTS, text);
	return input;
}

void wire_add_call(cJSON *content, const char *id, const cJSON *function)
{
	cJSON *block = json_add_object(content, NULL);

	json_add_text(block, "type", "tool_use");
	json_add_text(block, "id", id ? id : "call");
	json_add_text(block, "name", json_text_or(function, "name", ""));
	json_add(block, "input", read_arguments(json_get(function, "arguments")));
}

/* Here the cached tokens are part of the input; the Messages API counts them apart. Some services
 * show the tokens of reasoning only in the total. */
void wire_add_usage(cJSON *reply, const cJSON *usage, const char *const *names)
{
	double input = json_number(usage, names[0]),
	       cached = json_number(json_get(usage, names[2]), "cached_tokens");
	cJSON *out = json_add_object(reply, "usage");

	json_add_number(out, "input_tokens", input - fmax(cached, 0));
	json_add_number(
		out, "output_tokens",
		fmax(json_number(usage, names[1]), json_number(usage, "total_tokens") - input));
	json_add_number(out, "cache_read_input_tokens", cached);
}

static const char *stop_reason(const cJSON *choice)
{
	const cJSON *message = json_get(choice, "message");
	const char *reason = json_text_or(choice, "finish_reason", "");

	if (text_starts(reason, "content_filter") || *json_text_or(message, "refusal", ""))
		return "refusal";
	if (text_ends(reason, "length"))
		return "max_tokens";
	return cJSON_GetArraySize(json_get(message, "tool_calls")) ? "tool_use" : "end_turn";
}

static cJSON *reply(const cJSON *body)
{
	const cJSON *choice = cJSON_GetArrayItem(json_get(body, "choices"), 0);
	const cJSON *message = json_get(choice, "message"), *call;
	cJSON *out, *content;

	if (!cJSON_IsObject(message) || json_is(choice, "finish_reason", "error"))
		return NULL;
	out = wire_new_reply(body, message, &content);
	wire_add_words(content, "thinking",
		       json_get(message, json_text(message, "reasoning") ? "reasoning"
									 : "reasoning_content"));
	wire_add_words(content, "text", json_get(message, "content"));
	wire_add_words(content, "text", json_get(message, "refusal"));
	cJSON_ArrayForEach (call, json_get(message, "tool_calls"))
		wire_add_call(content, json_text(call, "id"), json_get(call, "function"));
	json_add_text(out, "stop_reason", stop_reason(choice));
	wire_add_usage(out, json_get(body, "usage"),
		       LIST("prompt_tokens", "completion_tokens", "prompt_tokens_details"));
	return out;
}

const struct wire wire_openai = { url, wire_openai_headers, request, reply };
