#include "harness/mcp/session.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/util/clock.h"

#define PROTOCOL_VERSION "2025-11-25"
/* Claude Code's, since a server may choose its tools by them. */
#define CAPABILITIES "{\"roots\":{\"listChanged\":true},\"elicitation\":{\"form\":{},\"url\":{}}}"
#define METHOD_NOT_FOUND (-32601)
#define MAX_PAGES 1000
#define MAX_ROUNDS 10 /* in which a server may ask for more input to one call */

static cJSON *new_message(void)
{
	cJSON *message = mem_need(cJSON_CreateObject());

	json_add_text(message, "jsonrpc", "2.0");
	return message;
}

/* Frees `message`. */
static char *printed(cJSON *message)
{
	struct buf text = BUF_INIT;

	json_print(&text, message);
	cJSON_Delete(message);
	return buf_detach(&text);
}

static void add_root(cJSON *roots)
{
	char *folder = path_real("."), *uri = xformat("file://%s", folder);

	json_add_text(json_add_object(roots, NULL), "uri", uri);
	free(uri);
	free(folder);
}

/* The one root is the working folder, and there is no person to ask. NULL for an unknown method. */
static cJSON *result_for(const cJSON *request)
{
	cJSON *result = mem_need(cJSON_CreateObject());

	if (json_is(request, "method", "roots/list")) {
		add_root(json_add_array(result, "roots"));
	} else if (json_is(request, "method", "elicitation/create")) {
		json_add_text(result, "action", "cancel");
	} else if (!json_is(request, "method", "ping")) {
		cJSON_Delete(result);
		return NULL;
	}
	return result;
}

static char *reply_to(const cJSON *request)
{
	cJSON *reply = new_message(), *result = result_for(request), *error;

	json_add(reply, "id", cJSON_Duplicate(json_get(request, "id"), true));
	if (result) {
		json_add(reply, "result", result);
	} else {
		error = json_add_object(reply, "error");
		json_add_number(error, "code", METHOD_NOT_FOUND);
		json_add_text(error, "message", "Method not found");
	}
	return printed(reply);
}

char *mcp_receive(struct mcp *mcp, const char *text, size_t len)
{
	cJSON *message = json_parse_exact(text, len);
	char *reply = NULL;

	if (json_get(message, "method")) {
		mcp->tools_changed |=
			json_is(message, "method", "notifications/tools/list_changed");
		reply = json_get(message, "id") ? reply_to(message) : NULL;
	} else if (mcp->awaiting && json_number(message, "id") == mcp->last_id) {
		mcp->awaiting = false;
		mcp->response = message;
		return NULL;
	}
	cJSON_Delete(message);
	return reply;
}

/* Takes over `params`, without which the message is a notification. */
static int send_message(struct mcp *mcp, const char *method, cJSON *params, struct err *err)
{
	cJSON *message = new_message();
	char *text;
	int rc;

	cJSON_Delete(mcp->response);
	mcp->response = NULL;
	mcp->awaiting = params != NULL;
	json_add_text(message, "method", method);
	strvec_release(&mcp->routing);
	if (mcp->is_modern)
		mcp_modern_describe(mcp, method, params);
	if (params) {
		json_add_number(message, "id", ++mcp->last_id);
		json_add(message, "params", params);
	}
	text = printed(message);
	rc = json_text(mcp->config, "url") ? mcp_http_send(mcp, text, err)
					   : mcp_stdio_send(mcp, text, err);
	free(text);
	return rc < 0 ? err_wrap(err, "at %s", method) : 0;
}

static const char *refusal_in(const cJSON *response)
{
	if (cJSON_IsObject(json_get(response, "result")))
		return NULL;
	return json_text_or(json_get(response, "error"), "message", "the response has no result");
}

/* Returns the result, which the caller frees. */
static cJSON *ask(struct mcp *mcp, const char *method, cJSON *params, struct err *err)
{
	if (send_message(mcp, method, params, err) < 0)
		return NULL;
	if (!refusal_in(mcp->response))
		return cJSON_DetachItemFromObjectCaseSensitive(mcp->response, "result");
	err_set(err, ERR_MISSING, "at %s: %.500s", method, refusal_in(mcp->response));
	return NULL;
}

void mcp_add_client(cJSON *object, const char *info, const char *capabilities)
{
	cJSON *client = json_add_object(object, info);

	json_add_text(client, "name", "reastudy");
	json_add_text(client, "version", "1");
	json_add(object, capabilities, cJSON_CreateRaw(CAPABILITIES));
}

/* A server that refuses the handshake may speak only the later protocol. If it does not, its first
 * refusal says more. */
static int discover(struct mcp *mcp)
{
	struct err ignored;
	const cJSON *info;

	mcp->is_modern = true;
	mcp->greeting = ask(mcp, "server/discover", mem_need(cJSON_CreateObject()), &ignored);
	info = json_get(json_get(mcp->greeting, "_meta"), "io.modelcontextprotocol/serverInfo");
	if (info)
		json_add(mcp->greeting, "serverInfo", cJSON_Duplicate(info, true));
	return mcp->greeting ? 0 : -1;
}

static int greet(struct mcp *mcp, struct err *err)
{
	cJSON *params = mem_need(cJSON_CreateObject());

	mcp_add_client(params, "clientInfo", "capabilities");
	json_add_text(params, "protocolVersion", PROTOCOL_VERSION);
	cJSON_Delete(mcp->greeting);
	mcp->greeting = NULL;
	mcp->greeting = ask(mcp, "initialize", params, err);
	if (!mcp->greeting)
		return mcp->response || json_text(mcp->config, "url") ? discover(mcp) : -1;
	if (json_text(mcp->config, "url"))
		mcp_http_listen(mcp);
	return send_message(mcp, "notifications/initialized", NULL, err);
}

/* As send_message, but it borrows `params`. A server that has forgotten the session has not acted
 * on the request, so that can be sent again in a new one. */
static int request(struct mcp *mcp, const char *method, const cJSON *params, struct err *err)
{
	int rc = send_message(mcp, method, mem_need(cJSON_Duplicate(params, true)), err);

	if (!mcp->session_lost)
		return rc;
	mcp_http_end(mcp);
	return greet(mcp, err) < 0
		       ? -1
		       : send_message(mcp, method, mem_need(cJSON_Duplicate(params, true)), err);
}

static int list_tools(struct mcp *mcp, struct err *err)
{
	cJSON *params = mem_need(cJSON_CreateObject());

	for (int pages = 0; params && pages < MAX_PAGES; pages++) {
		cJSON *page = ask(mcp, "tools/list", params, err);
		const char *cursor = json_text(page, "nextCursor");
		const cJSON *tool;

		if (!page)
			return -1;
		cJSON_ArrayForEach (tool, json_get(page, "tools"))
			if (json_text(tool, "name"))
				json_add(mcp->tools, NULL, cJSON_Duplicate(tool, true));
		params = cursor && *cursor ? mem_need(cJSON_CreateObject()) : NULL;
		if (params)
			json_add_text(params, "cursor", cursor);
		cJSON_Delete(page);
	}
	if (!params)
		return 0;
	cJSON_Delete(params);
	return err_set(err, ERR_MISSING, "its list of tools goes on past %d pages", MAX_PAGES);
}

bool mcp_has(const struct mcp *mcp, const char *capability)
{
	return json_get(json_get(mcp->greeting, "capabilities"), capability) != NULL;
}

bool mcp_refresh(struct mcp *mcp)
{
	cJSON *old = mcp->tools;
	struct buf news = BUF_INIT;
	struct err ignored;

	/* Without a session, a server tells of a change only to those who subscribe. */
	mcp->tools_changed |= mcp->is_modern &&
			      json_true(json_get(json_get(mcp->greeting, "capabilities"), "tools"),
					"listChanged");
	mcp->tools_changed |= proc_read(&mcp->news, &news) > 0;
	buf_release(&news);
	if (!mcp->tools_changed)
		return false;
	mcp->tools_changed = false;
	mcp->tools = mem_need(cJSON_CreateArray());
	if (list_tools(mcp, &ignored) == 0) {
		cJSON_Delete(old);
		return true;
	}
	cJSON_Delete(mcp->tools);
	mcp->tools = old;
	return false;
}

/* The APIs allow only letters, digits, _ and -. */
char *mcp_tool_name(const char *server, const char *tool)
{
	char *name = xformat("mcp__%s__%s", server, tool);

	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && *c != '-')
			*c = '_';
	return name;
}

struct mcp *mcp_open(const cJSON *config, double seconds, struct err *err)
{
	struct mcp *mcp = xmalloc(sizeof(*mcp));

	*mcp = (struct mcp){
		.config = config,
		.tools = mem_need(cJSON_CreateArray()),
		.deadline = clock_awake() + seconds,
		.proc = PROC_INIT,
		.unsent = BUF_INIT,
		.received = BUF_INIT,
		.complaints = BUF_INIT,
		.routing = STRVEC_INIT,
		.news = -1,
	};
	if ((json_text(config, "url") || mcp_start_server(config, &mcp->proc, err) == 0) &&
	    greet(mcp, err) == 0 && (!mcp_has(mcp, "tools") || list_tools(mcp, err) == 0))
		return mcp;
	mcp_close(mcp);
	return NULL;
}

void mcp_close(struct mcp *mcp)
{
	if (!mcp)
		return;
	mcp_http_end(mcp);
	mcp_stdio_end(mcp);
	cJSON_Delete(mcp->greeting);
	cJSON_Delete(mcp->tools);
	cJSON_Delete(mcp->response);
	strvec_release(&mcp->routing);
	free(mcp);
}

const cJSON *mcp_tools(const struct mcp *mcp)
{
	return mcp->tools;
}

const cJSON *mcp_greeting(const struct mcp *mcp)
{
	return mcp->greeting;
}

/* As in Claude Code, structured content stands for the text. */
static void add_result(struct buf *text, const cJSON *result)
{
	const cJSON *part, *structured = json_get(result, "structuredContent");
	bool is_structured =
		structured && !cJSON_IsNull(structured) && !json_true(result, "isError");
	size_t start = text->len;

	if (is_structured)
		json_print(text, structured);
	cJSON_ArrayForEach (part, json_get(result, "content")) {
		const char *words =
			json_text_or(part, "text", json_text(json_get(part, "resource"), "text"));

		if (is_structured && json_is(part, "type", "text"))
			continue;
		if (text->len > start)
			buf_addc(text, '\n');
		if (words)
			buf_adds(text, words);
		else
			buf_addf(text, "[%s]",
				 json_text_or(part, "uri", json_text_or(part, "type", "?")));
	}
}

/* Returns false unless the result asks for input. Then the answers are put in `params`. */
static bool add_inputs(cJSON *params, const cJSON *result)
{
	const cJSON *asked, *state = json_get(result, "requestState");

	if (!json_is(result, "resultType", "input_required"))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(params, "inputResponses");
	cJSON_DeleteItemFromObjectCaseSensitive(params, "requestState");
	cJSON_ArrayForEach (asked, json_get(result, "inputRequests")) {
		cJSON *answer = asked->string ? result_for(asked) : NULL;

		if (answer)
			json_add(json_member(params, "inputResponses"), asked->string, answer);
	}
	if (state)
		json_add(params, "requestState", cJSON_Duplicate(state, true));
	return true;
}

int mcp_call(struct mcp *mcp, const char *tool, const cJSON *arguments, double seconds,
	     struct buf *text, struct err *err)
{
	cJSON *params = mem_need(cJSON_CreateObject());
	int rc, rounds = 0;

	json_add_text(params, "name", tool);
	json_add(params, "arguments",
		 arguments ? cJSON_Duplicate(arguments, true) : cJSON_CreateObject());
	mcp->deadline = clock_awake() + seconds;
	do
		rc = ++rounds > MAX_ROUNDS
			     ? err_set(err, ERR_MISSING, "it keeps asking for more input")
			     : request(mcp, "tools/call", params, err);
	while (rc == 0 && add_inputs(params, json_get(mcp->response, "result")));
	cJSON_Delete(params);
	if (rc < 0)
		return -1;
	if (refusal_in(mcp->response)) {
		buf_adds(text, refusal_in(mcp->response));
		return 0;
	}
	add_result(text, json_get(mcp->response, "result"));
	return !json_true(json_get(mcp->response, "result"), "isError");
}

int mcp_resources(struct mcp *mcp, const char *uri, double seconds, struct buf *text,
		  struct err *err)
{
	cJSON *params = mem_need(cJSON_CreateObject()), *result;

	if (uri)
		json_add_text(params, "uri", uri);
	mcp->deadline = clock_awake() + seconds;
	result = ask(mcp, uri ? "resources/read" : "resources/list", params, err);
	if (result)
		json_print(text, result);
	cJSON_Delete(result);
	return result ? 1 : -1;
}
