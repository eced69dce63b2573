#include "harness/scripted_model/services.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/util/err.h"
#include "core/util/mem.h"
#include "core/util/pattern.h"
#include "core/util/text.h"

#define BYTES_A_TOKEN 4
#define MOST_TOOLS 128

static bool is(const struct script *script, const char *service)
{
	return text_same(script->service, service);
}

static double tokens_in(const cJSON *value)
{
	struct buf text = BUF_INIT;
	double tokens;

	if (value)
		json_print(&text, value);
	tokens = ceil((double)text.len / BYTES_A_TOKEN);
	buf_release(&text);
	return tokens;
}

static double prompt_tokens(const cJSON *request)
{
	return tokens_in(json_get(request, "messages")) + tokens_in(json_get(request, "tools"));
}

/* The makers of both APIs refuse these, so every script does. */
static const char *fault_of_tools(const struct conversation *conversation, const cJSON *tools)
{
	size_t longest = conversation->api == &anthropic_messages_api ? 128 : 64;
	struct strvec names = STRVEC_INIT;
	const char *fault = NULL;
	const cJSON *item;

	cJSON_ArrayForEach (item, tools) {
		const cJSON *tool = json_get(item, "function") ? json_get(item, "function") : item;
		const cJSON *schema = json_get(tool, json_get(tool, "parameters") ? "parameters"
										  : "input_schema");
		const char *name = json_text(tool, "name");
		size_t len = 0;

		if (!name || !schema)
			continue;
		while (isalnum((unsigned char)name[len]) || name[len] == '_' || name[len] == '-')
			len++;
		if (name[len] || len > longest || list_has(names.v, name))
			fault = "A tool's name is too long, has other characters than it may, or "
				"is repeated.";
		if (json_get(schema, "anyOf") || json_get(schema, "oneOf") ||
		    json_get(schema, "allOf"))
			fault = "A tool's schema cannot have oneOf, allOf or anyOf at the top "
				"level.";
		strvec_push(&names, name);
	}
	strvec_release(&names);
	return fault;
}

static bool lacks_signature(const cJSON *request)
{
	const cJSON *message;

	cJSON_ArrayForEach (message, json_get(request, "messages"))
		if (json_get(message, "tool_calls") &&
		    !json_get(cJSON_GetArrayItem(json_get(message, "tool_calls"), 0),
			      "extra_content"))
			return true;
	return false;
}

static bool reasons_with_tools(const struct conversation *conversation, const cJSON *request)
{
	const char *model = conversation->model;
	struct err ignored;

	return conversation->tools.n && !json_is(request, "reasoning_effort", "none") &&
	       pattern_test(json_text(request, "reasoning_effort") ? "^gpt-(5\\.[4-9]|[6-9])"
								   : "^gpt-(5\\.[6-9]|[6-9])",
			    0, model, strlen(model), &ignored) > 0;
}

static struct failure fault_of_chat(const struct script *script,
				    const struct conversation *conversation, const cJSON *request)
{
	double budget = fmax(fmax(json_number(request, "max_tokens"),
				  json_number(request, "max_completion_tokens")),
			     0);
	bool is_over = script->context && prompt_tokens(request) + budget > (double)script->context;
	const struct {
		bool met;
		struct failure failure;
	} faults[] = {
		{ (is(script, "openai") || is(script, "groq")) &&
			  conversation->tools.n > MOST_TOOLS,
		  { 400, "http", "Chat completions take at most 128 tools." } },
		{ is(script, "openai") && json_get(request, "max_tokens"),
		  { 400, "http",
		    "'max_tokens' is not supported with this model. Use 'max_completion_tokens' "
		    "instead." } },
		{ is(script, "openai") && reasons_with_tools(conversation, request),
		  { 400, "http",
		    "This model takes tools only in /v1/responses, or with no reasoning." } },
		{ is(script, "mistral") && json_get(request, "max_completion_tokens"),
		  { 422, "http", "max_completion_tokens: extra inputs are not permitted." } },
		{ is(script, "gemini") && lacks_signature(request),
		  { 400, "http", "A function call is missing its thought_signature." } },
		{ is(script, "groq") && is_over,
		  { 413, "rate_limit_exceeded",
		    "The request is too large for your limit on tokens per minute." } },
		{ !is(script, "ollama") && is_over,
		  { 400, "too_long",
		    "The messages and the reply's budget pass the maximum context length." } },
	};

	for (size_t i = 0; i < COUNT(faults); i++)
		if (faults[i].met)
			return faults[i].failure;
	return (struct failure){ 0 };
}

bool service_refuses(const struct script *script, const struct conversation *conversation,
		     const cJSON *request, struct failure *failure)
{
	*failure = (struct failure){ 400, "http",
				     fault_of_tools(conversation, json_get(request, "tools")) };
	if (!failure->message && conversation->api == &openai_chat_api)
		*failure = fault_of_chat(script, conversation, request);
	return failure->message != NULL;
}

static cJSON *member(cJSON *object, const char *name)
{
	return cJSON_GetObjectItemCaseSensitive(object, name);
}

static void put_in_parts(cJSON *message)
{
	cJSON *text = cJSON_DetachItemFromObjectCaseSensitive(message, "content");
	cJSON *parts = json_add_array(message, "content");

	json_add_text(conversation_typed(json_add_array(conversation_typed(parts, NULL, "thinking"),
							"thinking"),
					 NULL, "text"),
		      "text", json_text_or(message, "reasoning_content", "Let me see."));
	json_add_text(conversation_typed(parts, NULL, "text"), "text",
		      text->valuestring ? text->valuestring : "");
	cJSON_DeleteItemFromObjectCaseSensitive(message, "reasoning_content");
	cJSON_Delete(text);
}

/* What Ollama reads: the system prompt, the tools, and as many of the last messages as fit. */
static double tokens_kept(const cJSON *request, double context)
{
	const cJSON *messages = json_get(request, "messages");
	double tokens = prompt_tokens(request);

	for (const cJSON *old = cJSON_GetArrayItem(messages, 1);
	     tokens > context && old && old->next; old = old->next)
		tokens -= tokens_in(old);
	return fmin(tokens, context);
}

void service_dress(const struct script *script, const cJSON *request, cJSON *completion)
{
	cJSON *message = member(cJSON_GetArrayItem(member(completion, "choices"), 0), "message");
	cJSON *usage = member(completion, "usage"),
	      *call = cJSON_GetArrayItem(member(message, "tool_calls"), 0);
	double output = json_number(usage, "completion_tokens");

	if (!message)
		return;
	if (is(script, "mistral"))
		put_in_parts(message);
	if (is(script, "gemini") && call)
		json_add_text(json_add_object(json_add_object(call, "extra_content"), "google"),
			      "thought_signature", "c2NyaXB0ZWQ=");
	if (is(script, "gemini"))
		cJSON_SetNumberValue(member(usage, "completion_tokens"), 1);
	if (list_has(LIST("groq", "vllm", "ollama"), script->service ? script->service : "") &&
	    member(message, "reasoning_content"))
		json_add(message, "reasoning",
			 cJSON_DetachItemFromObjectCaseSensitive(message, "reasoning_content"));
	if (script->context) {
		double input = tokens_kept(request, (double)script->context);

		cJSON_SetNumberValue(member(usage, "prompt_tokens"), input);
		cJSON_SetNumberValue(member(usage, "total_tokens"), input + output);
	}
}
