/* OpenAI's chat completions. */
#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/scripted_model/conversation.h"
#include "harness/scripted_model/services.h"

static void read_request(struct conversation *conversation, const cJSON *request)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, json_get(request, "tools"))
		strvec_push(&conversation->tools,
			    json_text_or(json_get(item, "function"), "name", ""));
	cJSON_ArrayForEach (item, json_get(request, "messages")) {
		conversation_add_message(conversation, json_text(item, "role"),
					 json_get(item, "content"));
		if (json_is(item, "role", "assistant"))
			conversation_add_reply(conversation, NULL);
	}
}

/* Returns a completion or a chunk with one choice. */
static cJSON *envelope(const struct model_reply *reply, const char *object, cJSON **choice)
{
	cJSON *body = mem_need(cJSON_CreateObject());

	json_add_text(body, "id", reply->id);
	json_add_text(body, "object", object);
	json_add_count(body, "created", (size_t)clock_now());
	json_add_text(body, "model", reply->model);
	*choice = json_add_object(json_add_array(body, "choices"), NULL);
	json_add_number(*choice, "index", 0);
	return body;
}

static void add_message(cJSON *message, const struct model_reply *reply)
{
	cJSON *calls = reply->calls->child ? json_add_array(message, "tool_calls") : NULL;
	const cJSON *call;
	size_t index = 0;

	json_add_text(message, "role", "assistant");
	json_add_text(message, "content", reply->text);
	if (reply->think)
		json_add_text(message, "reasoning_content", reply->think);
	cJSON_ArrayForEach (call, reply->calls) {
		cJSON *item = conversation_typed(calls, NULL, "function");
		cJSON *function = json_add_object(item, "function");

		json_add_count(item, "index", index++);
		json_add_text(item, "id", json_text(call, "id"));
		json_add_text(function, "name", json_text(call, "name"));
		conversation_add_arguments(function, "arguments", call);
	}
}

static void add_ending(cJSON *body, cJSON *choice, const struct model_reply *reply)
{
	cJSON *usage = json_add_object(body, "usage");
	const char *reason = reply->calls->child ? "tool_calls" : "stop";

	if (reply->stop)
		reason = text_same(reply->stop, "refusal") ? "content_filter" : "length";
	json_add_text(choice, "finish_reason", reason);
	json_add_number(usage, "prompt_tokens", reply->input_tokens);
	json_add_number(usage, "completion_tokens", reply->output_tokens);
	json_add_number(usage, "total_tokens", reply->input_tokens + reply->output_tokens);
}

static cJSON *whole(const struct conversation *conversation, const struct model_reply *reply)
{
	cJSON *choice, *body = envelope(reply, "chat.completion", &choice);

	add_message(json_add_object(choice, "message"), reply);
	add_ending(body, choice, reply);
	service_dress(conversation->script, conversation->request, body);
	return body;
}

static void stream(const struct conversation *conversation, const struct model_reply *reply,
		   struct strvec *events)
{
	cJSON *chunks[3], *choices[3], *deltas[3];

	(void)conversation;
	for (size_t i = 0; i < COUNT(chunks); i++) {
		chunks[i] = envelope(reply, "chat.completion.chunk", &choices[i]);
		deltas[i] = json_add_object(choices[i], "delta");
	}
	json_add_text(deltas[0], "role", "assistant");
	add_message(deltas[1], reply);
	add_ending(chunks[2], choices[2], reply);
	for (size_t i = 0; i < COUNT(chunks); i++)
		conversation_add_event(events, chunks[i]);
	strvec_push(events, "data: [DONE]\n\n");
}

const struct api_format openai_chat_api = { "chat", "/chat/completions",      read_request, whole,
					    stream, conversation_openai_error };
