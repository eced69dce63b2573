#include "harness/scripted_model/conversation.h"

#include <string.h>

#include "core/util/text.h"

void conversation_read(struct conversation *conversation, const struct api_format *api,
		       const cJSON *request)
{
	*conversation = (struct conversation){
		.api = api,
		.request = request,
		.model = json_text_or(request, "model", "scripted"),
		.stream = json_true(request, "stream"),
		.system = BUF_INIT,
		.prompt = BUF_INIT,
		.results = BUF_INIT,
		.tools = STRVEC_INIT,
		.deferred = STRVEC_INIT,
	};
	api->read(conversation, request);
}

void conversation_release(struct conversation *conversation)
{
	buf_release(&conversation->system);
	buf_release(&conversation->prompt);
	buf_release(&conversation->results);
	strvec_release(&conversation->tools);
	strvec_release(&conversation->deferred);
}

const char *conversation_find(const struct strvec *list, const char *tool)
{
	for (size_t i = 0; i < list->n; i++) {
		const char *entry = list->v[i], *name = tool;

		while (*name && (*entry == *name || (*entry == '_' && *name == '-')))
			entry++, name++;
		if (*entry == '*' || (!*entry && !*name))
			return list->v[i];
	}
	return NULL;
}

static void add_line(struct buf *out, const char *text)
{
	if (text) {
		buf_separate(out, "\n");
		buf_adds(out, text);
	}
}

void conversation_add_text(struct buf *out, const cJSON *content)
{
	const cJSON *part;

	add_line(out, cJSON_GetStringValue(content));
	cJSON_ArrayForEach (part, content)
		add_line(out, json_text(part, "text"));
}

void conversation_add_message(struct conversation *conversation, const char *role,
			      const cJSON *content)
{
	if (text_same(role, "user"))
		conversation_add_text(&conversation->prompt, content);
	else if (text_same(role, "tool"))
		conversation_add_text(&conversation->results, content);
	else if (!text_same(role, "assistant"))
		conversation_add_text(&conversation->system, content);
}

void conversation_add_reply(struct conversation *conversation, const char *call_id)
{
	conversation->searched = call_id && strstr(call_id, CONVERSATION_SEARCH_MARK);
	if (conversation->searched)
		return;
	conversation->played++;
	conversation->last_results = conversation->results.len;
}

void conversation_add_event(struct strvec *events, cJSON *data)
{
	struct buf event = BUF_INIT;

	if (json_text(data, "type"))
		buf_addf(&event, "event: %s\n", json_text(data, "type"));
	buf_adds(&event, "data: ");
	json_print(&event, data);
	buf_adds(&event, "\n\n");
	strvec_take(events, buf_detach(&event));
	cJSON_Delete(data);
}

cJSON *conversation_typed(cJSON *parent, const char *name, const char *type)
{
	cJSON *object = parent ? json_add_object(parent, name) : mem_need(cJSON_CreateObject());

	json_add_text(object, "type", type);
	return object;
}

void conversation_add_arguments(cJSON *parent, const char *name, const cJSON *call)
{
	struct buf text = BUF_INIT;

	json_print(&text, json_get(call, "input"));
	json_add_text(parent, name, text.data);
	buf_release(&text);
}

cJSON *conversation_openai_error(const struct failure *failure, struct strvec *headers)
{
	bool used_up = text_same(failure->kind, "usage_limit");
	cJSON *body = mem_need(cJSON_CreateObject());
	cJSON *error = conversation_typed(body, "error",
					  used_up                  ? "usage_limit_reached"
					  : failure->status >= 500 ? "server_error"
								   : "invalid_request_error");

	(void)headers;
	json_add_text(error, "message", failure->message);
	json_add_text(error, "code",
		      text_same(failure->kind, "too_long")              ? "context_length_exceeded"
		      : text_same(failure->kind, "rate_limit_exceeded") ? failure->kind
									: NULL);
	if (used_up)
		json_add_number(error, "resets_at", failure->resets_at);
	return body;
}
