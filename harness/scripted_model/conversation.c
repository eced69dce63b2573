#include "harness/scripted_model/conversation.h"

#include <string.h>

#include "core/util/text.h"

void talk_read(struct talk *talk, const struct dialect *dialect, const cJSON *request)
{
	*talk = (struct talk){
		.dialect = dialect,
		.model = json_text_or(request, "model", "scripted"),
		.stream = json_true(request, "stream"),
		.system = BUF_INIT,
		.prompt = BUF_INIT,
		.results = BUF_INIT,
		.tools = STRVEC_INIT,
		.deferred = STRVEC_INIT,
	};
	dialect->read(talk, request);
}

void talk_release(struct talk *talk)
{
	buf_release(&talk->system);
	buf_release(&talk->prompt);
	buf_release(&talk->results);
	strvec_release(&talk->tools);
	strvec_release(&talk->deferred);
}

const char *talk_find(const struct strvec *list, const char *tool)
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

void talk_add_text(struct buf *out, const cJSON *content)
{
	const cJSON *part;

	add_line(out, cJSON_GetStringValue(content));
	cJSON_ArrayForEach (part, content)
		add_line(out, json_text(part, "text"));
}

void talk_add_message(struct talk *talk, const char *role, const cJSON *content)
{
	if (text_same(role, "user"))
		talk_add_text(&talk->prompt, content);
	else if (text_same(role, "tool"))
		talk_add_text(&talk->results, content);
	else if (!text_same(role, "assistant"))
		talk_add_text(&talk->system, content);
}

void talk_add_reply(struct talk *talk, const char *call_id)
{
	talk->searched = call_id && strstr(call_id, TALK_SEARCH_MARK);
	if (talk->searched)
		return;
	talk->played++;
	talk->last_results = talk->results.len;
}

void talk_add_event(struct strvec *events, cJSON *data)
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

cJSON *talk_typed(cJSON *parent, const char *name, const char *type)
{
	cJSON *object = parent ? json_add_object(parent, name) : mem_need(cJSON_CreateObject());

	json_add_text(object, "type", type);
	return object;
}

void talk_add_arguments(cJSON *parent, const char *name, const cJSON *call)
{
	struct buf text = BUF_INIT;

	json_print(&text, json_get(call, "input"));
	json_add_text(parent, name, text.data);
	buf_release(&text);
}

cJSON *talk_openai_error(const struct failure *failure, struct strvec *headers)
{
	bool used_up = text_same(failure->kind, "usage_limit");
	cJSON *body = mem_need(cJSON_CreateObject());
	cJSON *error = talk_typed(body, "error",
				  used_up                  ? "usage_limit_reached"
				  : failure->status >= 500 ? "server_error"
							   : "invalid_request_error");

	(void)headers;
	json_add_text(error, "message", failure->message);
	json_add_text(error, "code",
		      text_same(failure->kind, "too_long") ? "context_length_exceeded" : NULL);
	if (used_up)
		json_add_number(error, "resets_at", failure->resets_at);
	return body;
}
