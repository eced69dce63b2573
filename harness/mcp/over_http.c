/* MCP over streamable HTTP: each message is a POST, answered by JSON or by a stream of events. */
#include "harness/mcp/session.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/clock.h"
#include "core/util/http_client.h"
#include "core/util/text.h"

#define ASIDE_SECONDS 5

static int exchange(struct mcp *mcp, struct http_request *request, struct http_response *response,
		    struct err *err)
{
	const char *version = json_text(mcp->greeting, "protocolVersion");
	struct strvec headers = STRVEC_INIT;
	const cJSON *header;
	int rc;

	strvec_push_all(&headers, LIST("Content-Type: application/json",
				       "Accept: application/json, text/event-stream"));
	if (mcp->session_id)
		strvec_pushf(&headers, "Mcp-Session-Id: %s", mcp->session_id);
	if (version)
		strvec_pushf(&headers, "MCP-Protocol-Version: %s", version);
	cJSON_ArrayForEach (header, json_get(mcp->config, "headers"))
		if (cJSON_IsString(header) && header->string)
			strvec_pushf(&headers, "%s: %s", header->string, header->valuestring);
	request->url = json_text(mcp->config, "url");
	request->headers = headers.v;
	request->max_bytes = MCP_MAX_MESSAGE;
	rc = http_send(request, response, err);
	request->headers = NULL;
	strvec_release(&headers);
	return rc;
}

/* Sends something whose fate does not matter. */
static void send_aside(struct mcp *mcp, const char *method, const char *body)
{
	struct http_request request = { .method = method, .body = body, .seconds = ASIDE_SECONDS };
	struct http_response response = HTTP_RESPONSE_INIT;
	struct err ignored;

	exchange(mcp, &request, &response, &ignored);
	http_response_release(&response);
}

static bool is_stream(const struct http_response *response)
{
	const char *type = http_header(response, "Content-Type");

	return response->status == 200 && type && text_starts(type, "text/event-stream");
}

/* A server may hold its stream open after the response, so events are read as they come. */
static bool read_events(struct http_response *response, void *context)
{
	const char *session_id = http_header(response, "Mcp-Session-Id");
	struct mcp *mcp = context;
	struct buf data = BUF_INIT;

	if (session_id && !mcp->session_id)
		mcp->session_id = xstrdup(session_id);
	if (!is_stream(response))
		return false;
	while (mcp->awaiting && http_next_event(&response->body, &data)) {
		char *reply = mcp_receive(mcp, data.data, data.len);

		if (reply)
			send_aside(mcp, NULL, reply);
		free(reply);
	}
	buf_release(&data);
	return !mcp->awaiting;
}

int mcp_http_send(struct mcp *mcp, const char *message, struct err *err)
{
	struct http_request request = {
		.body = message,
		.seconds = fmax(mcp->deadline - clock_awake(), 0.001),
		.enough = read_events,
		.context = mcp,
	};
	struct http_response response = HTTP_RESPONSE_INIT;
	int rc = exchange(mcp, &request, &response, err);

	if (rc == 0 && !is_stream(&response))
		free(mcp_receive(mcp, response.body.data, response.body.len));
	if (rc == 0 && !mcp->response && (mcp->awaiting || response.status / 100 != 2))
		rc = err_set(err, ERR_MISSING,
			     "it answered with status %ld and no MCP response: %.200s",
			     response.status, response.body.data);
	http_response_release(&response);
	return rc;
}

void mcp_http_end(struct mcp *mcp)
{
	if (mcp->session_id)
		send_aside(mcp, "DELETE", NULL);
	free(mcp->session_id);
}
