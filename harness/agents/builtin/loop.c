/* Asks the model, runs what it calls, and asks again. */
#include "harness/agents/builtin/api.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/text.h"
#include "harness/agents/builtin/service.h"
#include "harness/agents/builtin/toolbox.h"

#define SMALLEST_CONTEXT 2000

static const char *const token_kinds[] = { "input_tokens", "output_tokens",
					   "cache_read_input_tokens",
					   "cache_creation_input_tokens" };

struct loop {
	const cJSON *config;
	struct buf key;
	struct toolbox toolbox;
	struct conversation conversation;
	cJSON *reply; /* the last one */
	size_t turns;
	double tokens[COUNT(token_kinds)]; /* NAN until the service reports some */
	double usd;
	double context, news; /* the tokens of the last request, and the words added to it since */
	struct halt halt;
};

static void tell_start(const struct loop *loop)
{
	cJSON *event = event_new("system", "init"), *tools = json_add_array(event, "tools");
	cJSON *skills = json_add_array(event, "skills");
	cJSON *servers = json_add_array(event, "mcp_servers");
	const cJSON *item;

	json_add_text(event, "model", json_text(loop->config, "model"));
	cJSON_ArrayForEach (item, loop->toolbox.tools)
		json_add_text(tools, NULL, json_text(item, "name"));
	cJSON_ArrayForEach (item, json_get(loop->config, "skills"))
		json_add_text(skills, NULL, item->string);
	cJSON_ArrayForEach (item, json_get(loop->config, "mcpServers")) {
		cJSON *server = json_add_object(servers, NULL);

		json_add_text(server, "name", item->string);
		json_add_text(server, "status", "connected");
	}
	event_emit(event);
}

static void tell_message(const char *role, const cJSON *message)
{
	cJSON *event = event_new(role, NULL);

	json_add(event, "message", cJSON_CreateObjectReference(message->child));
	event_emit(event);
}

/* The cost is left out: the harness estimates it from the tokens, and labels it so. */
static void tell_result(const struct loop *loop)
{
	const struct halt *halt = &loop->halt;
	cJSON *event = event_new("result", NULL), *usage = json_add_object(event, "usage");

	if (halt->field)
		json_add_text(event, halt->field, halt->value);
	if (!json_get(event, "subtype"))
		json_add_text(event, "subtype", "success");
	json_add_bool(event, "is_error", halt->field != NULL);
	json_add_text(event, "result", halt->field ? halt->text : NULL);
	json_add_number(event, "api_error_status", halt->status ? (double)halt->status : NAN);
	json_add_count(event, "num_turns", loop->turns);
	for (size_t i = 0; i < COUNT(token_kinds); i++)
		json_add_number(usage, token_kinds[i], loop->tokens[i]);
	event_emit(event);
}

static cJSON *add_message(struct loop *loop, const char *role)
{
	cJSON *message = json_add_object(loop->conversation.messages, NULL);

	json_add_text(message, "role", role);
	return message;
}

static void take_reply(struct loop *loop, cJSON *reply)
{
	const char *given = json_text_or(reply, "id", "reply");
	/* Turns are told apart by id, and some servers give every reply the same one. */
	char *id = xformat("%s/%zu", given, ++loop->turns);
	cJSON *message;

	cJSON_DeleteItemFromObjectCaseSensitive(reply, "id");
	json_add_text(reply, "id", id);
	free(id);
	for (size_t i = 0; i < COUNT(token_kinds); i++) {
		double count = json_number(json_get(reply, "usage"), token_kinds[i]);

		if (isnan(count))
			continue;
		loop->tokens[i] = fmax(loop->tokens[i], 0) + count;
		loop->usd +=
			count * json_number(json_get(loop->config, "price"), token_kinds[i]) / 1e6;
	}
	message = add_message(loop, "assistant");
	json_add(message, "content", cJSON_Duplicate(json_get(reply, "content"), true));
	if (json_get(reply, "native"))
		json_add(message, "native",
			 cJSON_DetachItemFromObjectCaseSensitive(reply, "native"));
	tell_message("assistant", reply);
	cJSON_Delete(loop->reply);
	loop->reply = reply;
}

static bool has_calls(const cJSON *reply)
{
	const cJSON *block;

	cJSON_ArrayForEach (block, json_get(reply, "content"))
		if (json_is(block, "type", "tool_use"))
			return true;
	return false;
}

static double count_words(const char *text)
{
	double count = 0;

	for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, " \t\r\n"))
		count++;
	return count;
}

/* Ollama drops old messages without a word once its context is full, or cuts a first request to
 * exactly that size. A word is at least a token, so a count that grows by less shows the loss. */
static bool was_cut(struct loop *loop)
{
	const cJSON *usage = json_get(loop->reply, "usage");
	double before = loop->context, news = loop->news;
	int exponent;

	loop->context = json_number(usage, "input_tokens") +
			fmax(json_number(usage, "cache_read_input_tokens"), 0);
	loop->news = 0;
	if (!json_is(loop->config, "api", "openai") ||
	    !(fmax(loop->context, before) >= SMALLEST_CONTEXT))
		return false;
	return loop->context - before < news ||
	       (loop->turns == 1 && frexp(loop->context, &exponent) == 0.5);
}

/* A limit that is not set is NAN, and no comparison with that holds. */
static bool goes_on(struct loop *loop)
{
	const char *stop = json_text(loop->reply, "stop_reason");
	struct halt *halt = &loop->halt;

	if (was_cut(loop))
		halt_set(halt, "error", "context_cut",
			 "the server read only %.0f tokens of a longer request; give it a larger "
			 "context, "
			 "for Ollama with OLLAMA_CONTEXT_LENGTH",
			 loop->context);
	else if (text_same(stop, "refusal"))
		halt_set(halt, "stop_reason", "refusal", "the model refused");
	else if (text_same(stop, "max_tokens"))
		halt_set(halt, "api_error", "max_output_tokens",
			 "the reply was cut off at max_tokens or the end of the context");
	else if (text_same(stop, "model_context_window_exceeded"))
		halt_set(halt, "terminal_reason", "prompt_too_long", "the context is full");
	else if (loop->usd > json_number(loop->config, "usd"))
		halt_set(halt, "subtype", "error_max_budget_usd", "it spent more than limits.usd");
	else if (!has_calls(loop->reply))
		return false;
	else if ((double)loop->turns >= json_number(loop->config, "turns"))
		halt_set(halt, "subtype", "error_max_turns", "it used all of limits.turns");
	return !halt->field;
}

static void run_calls(struct loop *loop)
{
	cJSON *message = add_message(loop, "user"), *content = json_add_array(message, "content");
	const cJSON *call;

	cJSON_ArrayForEach (call, json_get(loop->reply, "content")) {
		struct buf text = BUF_INIT;
		cJSON *result;
		bool worked;

		if (!json_is(call, "type", "tool_use") || signals_interrupts())
			continue;
		worked = toolbox_call(&loop->toolbox, json_text_or(call, "name", ""),
				      json_get(call, "input"), &text);
		loop->news += count_words(text.data);
		result = json_add_object(content, NULL);
		json_add_text(result, "type", "tool_result");
		json_add_text(result, "tool_use_id", json_text(call, "id"));
		json_add_text(result, "content", text.data);
		json_add_bool(result, "is_error", !worked);
		buf_release(&text);
	}
	tell_message("user", message);
}

static void converse(struct loop *loop, const char *text)
{
	cJSON *prompt = json_add_object(json_add_array(add_message(loop, "user"), "content"), NULL);

	json_add_text(prompt, "type", "text");
	json_add_text(prompt, "text", text);
	tell_start(loop);
	for (;;) {
		cJSON *reply = service_ask(&loop->conversation, loop->key.data, &loop->halt);

		if (!reply)
			break;
		take_reply(loop, reply);
		if (!goes_on(loop))
			break;
		run_calls(loop);
	}
	tell_result(loop);
}

/* The descriptor is closed before any child starts, so the key stays in this process alone. */
static int read_key(struct loop *loop, struct err *err)
{
	double number = json_number(loop->config, "credential_fd");
	int fd = number >= 0 && number < 1024 ? (int)number : -1;
	int rc = fd < 0 ? 0 : fs_read_fd(fd, "the credential", MIB, &loop->key, err);

	fs_close(&fd);
	buf_trim(&loop->key);
	return rc;
}

int api_run(const cJSON *config, struct err *err)
{
	struct loop loop = { .config = config, .key = BUF_INIT, .tokens = { NAN, NAN, NAN, NAN } };
	struct buf prompt = BUF_INIT;
	int rc = -1;

	for (const char *const *name = LIST("url", "model", "prompt"); *name; name++)
		if (!json_text(config, *name))
			return err_set(err, ERR_INPUT, "the agent's settings lack '%s'", *name);
	signals_catch();
	if (read_key(&loop, err) == 0 && toolbox_open(&loop.toolbox, config, err) == 0 &&
	    toolbox_prompt(&loop.toolbox, &prompt, err) == 0) {
		loop.conversation =
			(struct conversation){ config, loop.toolbox.system.data, loop.toolbox.tools,
					       mem_need(cJSON_CreateArray()) };
		converse(&loop, prompt.data);
		rc = 0;
	}
	cJSON_Delete(loop.conversation.messages);
	cJSON_Delete(loop.reply);
	toolbox_close(&loop.toolbox);
	buf_release(&prompt);
	buf_release(&loop.key);
	return rc;
}
