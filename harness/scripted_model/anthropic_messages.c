/* The Anthropic Messages API. */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "harness/scripted_model/conversation.h"

/* Claude Code names its deferred tools only in prose: one a line, after this. */
#define DEFERRED_HEADING "deferred tools are now available via ToolSearch"

static void read_deferred(struct conversation *conversation, const char *text)
{
	for (text = strstr(text, DEFERRED_HEADING); text; text = strstr(text, DEFERRED_HEADING)) {
		text += strcspn(text, "\n");
		while (*text == '\n') {
			size_t len = strcspn(++text, " <\n");

			if (!len || text[len] == ' ')
				break;
			strvec_take(&conversation->deferred, xmemdup(text, len));
			text += len;
		}
	}
}

static void read_message(struct conversation *conversation, const cJSON *message)
{
	const cJSON *content = json_get(message, "content"), *block, *part;
	const char *call_id = NULL;

	conversation_add_message(conversation, json_text(message, "role"), content);
	cJSON_ArrayForEach (block, content) {
		if (json_is(block, "type", "tool_use"))
			call_id = json_text(block, "id");
		if (!json_is(block, "type", "tool_result"))
			continue;
		if (!conversation->searched)
			conversation_add_text(&conversation->results, json_get(block, "content"));
		cJSON_ArrayForEach (part, json_get(block, "content"))
			if (json_text(part, "tool_name"))
				strvec_push_new(&conversation->tools, json_text(part, "tool_name"));
	}
	if (json_is(message, "role", "assistant"))
		conversation_add_reply(conversation, call_id);
}

static void read_request(struct conversation *conversation, const cJSON *request)
{
	const cJSON *item;

	conversation_add_text(&conversation->system, json_get(request, "system"));
	cJSON_ArrayForEach (item, json_get(request, "tools")) {
		const char *name = json_text(item, "name");

		if (name && !text_same(name, "DeferredToolPlaceholder"))
			strvec_push(json_true(item, "defer_loading") ? &conversation->deferred
								     : &conversation->tools,
				    name);
	}
	cJSON_ArrayForEach (item, json_get(request, "messages"))
		read_message(conversation, item);
	read_deferred(conversation, conversation->system.data);
	read_deferred(conversation, conversation->prompt.data);
}

static void add_call(cJSON *content, const cJSON *call)
{
	cJSON *block = conversation_typed(content, NULL, "tool_use");
	const cJSON *input = json_get(call, "input");
	char *query;

	json_add_text(block, "id", json_text(call, "id"));
	json_add_text(block, "name", json_text_or(call, "name", "ToolSearch"));
	if (json_text(call, "name")) {
		json_add(block, "input", cJSON_Duplicate(input, true));
		return;
	}
	query = xformat("select:%s", json_text(input, "query"));
	json_add_text(json_add_object(block, "input"), "query", query);
	free(query);
}

static cJSON *whole(const struct conversation *conversation, const struct model_reply *reply)
{
	cJSON *message = conversation_typed(NULL, NULL, "message"), *content, *usage;
	const char *stop = reply->calls->child ? "tool_use" : "end_turn";
	const cJSON *call;

	(void)conversation;
	json_add_text(message, "id", reply->id);
	json_add_text(message, "role", "assistant");
	json_add_text(message, "model", reply->model);
	content = json_add_array(message, "content");
	if (reply->think) {
		cJSON *block = conversation_typed(content, NULL, "thinking");

		json_add_text(block, "thinking", reply->think);
		json_add_text(block, "signature", "scripted");
	}
	if (reply->text)
		json_add_text(conversation_typed(content, NULL, "text"), "text", reply->text);
	cJSON_ArrayForEach (call, reply->calls)
		add_call(content, call);
	json_add_text(message, "stop_reason", reply->stop ? reply->stop : stop);
	json_add_text(message, "stop_sequence", NULL);
	usage = json_add_object(message, "usage");
	json_add_number(usage, "input_tokens", reply->input_tokens);
	json_add_number(usage, "output_tokens", reply->output_tokens);
	return message;
}

static cJSON *block_event(const char *type, size_t index)
{
	cJSON *event = conversation_typed(NULL, NULL, type);

	json_add_count(event, "index", index);
	return event;
}

/* Puts `value` in place of a member, and returns the old one. */
static cJSON *swap(cJSON *object, const char *name, cJSON *value)
{
	cJSON *old = cJSON_DetachItemFromObjectCaseSensitive(object, name);

	json_add(object, name, value);
	return old;
}

/* Moves a member of a block into an event of its own, if it is there. */
static void move_to_delta(cJSON *block, const char *name, size_t index, cJSON *deltas)
{
	cJSON *event;
	char *type;

	if (!json_get(block, name))
		return;
	event = json_add(deltas, NULL, block_event("content_block_delta", index));
	if (text_same(name, "input")) {
		conversation_add_arguments(conversation_typed(event, "delta", "input_json_delta"),
					   "partial_json", block);
		cJSON_Delete(swap(block, name, cJSON_CreateObject()));
		return;
	}
	type = xformat("%s_delta", name);
	json_add(conversation_typed(event, "delta", type), name,
		 swap(block, name, cJSON_CreateString("")));
	free(type);
}

static void stream_block(cJSON *block, size_t index, struct strvec *events)
{
	cJSON *start = block_event("content_block_start", index);
	cJSON *deltas = mem_need(cJSON_CreateArray());
	static const char *const parts[] = { "text", "thinking", "signature", "input" };

	for (size_t i = 0; i < COUNT(parts); i++)
		move_to_delta(block, parts[i], index, deltas);
	json_add(start, "content_block", block);
	conversation_add_event(events, start);
	while (deltas->child)
		conversation_add_event(events, cJSON_DetachItemFromArray(deltas, 0));
	conversation_add_event(events, block_event("content_block_stop", index));
	cJSON_Delete(deltas);
}

static void stream(const struct conversation *conversation, const struct model_reply *reply,
		   struct strvec *events)
{
	cJSON *start = conversation_typed(NULL, NULL, "message_start");
	cJSON *end = conversation_typed(NULL, NULL, "message_delta");
	cJSON *message = json_add(start, "message", whole(conversation, reply));
	cJSON *content = swap(message, "content", cJSON_CreateArray());
	cJSON *usage = cJSON_GetObjectItemCaseSensitive(message, "usage");

	json_add(json_add_object(end, "delta"), "stop_reason",
		 swap(message, "stop_reason", cJSON_CreateNull()));
	json_add(json_add_object(end, "usage"), "output_tokens",
		 swap(usage, "output_tokens", cJSON_CreateNumber(1)));
	conversation_add_event(events, start);
	for (size_t i = 0; content->child; i++)
		stream_block(cJSON_DetachItemFromArray(content, 0), i, events);
	conversation_add_event(events, end);
	conversation_add_event(events, conversation_typed(NULL, NULL, "message_stop"));
	cJSON_Delete(content);
}

static const char *error_type(int status)
{
	static const struct {
		int status;
		const char *type;
	} types[] = {
		{ 401, "authentication_error" }, { 402, "billing_error" },
		{ 403, "permission_error" },     { 404, "not_found_error" },
		{ 413, "request_too_large" },    { 429, "rate_limit_error" },
		{ 529, "overloaded_error" },
	};

	for (size_t i = 0; i < COUNT(types); i++)
		if (types[i].status == status)
			return types[i].type;
	return status < 500 ? "invalid_request_error" : "api_error";
}

static cJSON *fail(const struct failure *failure, struct strvec *headers)
{
	const char *limit = "anthropic-ratelimit-unified";
	cJSON *body = conversation_typed(NULL, NULL, "error");

	json_add_text(conversation_typed(body, "error", error_type(failure->status)), "message",
		      failure->message);
	if (text_same(failure->kind, "usage_limit")) {
		strvec_pushf(headers, "%s-status: rejected", limit);
		strvec_pushf(headers, "%s-representative-claim: five_hour", limit);
		strvec_pushf(headers, "%s-reset: %.0f", limit, failure->resets_at);
		strvec_pushf(headers, "%s-5h-reset: %.0f", limit, failure->resets_at);
		strvec_pushf(headers, "%s-5h-utilization: 1", limit);
	}
	return body;
}

const struct api_format anthropic_messages_api = { "messages", "/messages", read_request,
						   whole,      stream,      fail };
