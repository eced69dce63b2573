/* MCP over streamable HTTP: each message is a POST, answered by JSON or by a stream of events. */
#include "harness/mcp/session.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/http_client.h"
#include "core/util/text.h"

#define ASIDE_SECONDS 5
#define RESUME_MS 100
#define OPEN_MS 500

/* The events of one request, which may come over several connections. */
struct stream {
	struct mcp *mcp;
	struct http_event event;
	int news; /* for the listener: where to tell that the tools changed; else -1 */
};

static int exchange(struct mcp *mcp, struct http_request *request, struct http_response *response,
		    struct err *err)
{
	const char *version = json_text(mcp->greeting, "protocolVersion");
	struct strvec headers = STRVEC_INIT;
	const cJSON *header;
	int rc;

	strvec_push_all(&headers, LIST("Content-Type: application/json",
				       "Accept: application/json, text/event-stream"));
	strvec_push_all(&headers, mcp->routing.v);
	strvec_push_all(&headers, request->headers);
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
	struct stream *stream = context;
	struct mcp *mcp = stream->mcp;
	bool listens = stream->news >= 0;

	if (session_id && !mcp->session_id)
		mcp->session_id = xstrdup(session_id);
	if (!is_stream(response))
		return false;
	while ((listens || mcp->awaiting) && http_next_event(&response->body, &stream->event)) {
		char *reply = mcp_receive(mcp, stream->event.data.data, stream->event.data.len);

		if (reply)
			send_aside(mcp, NULL, reply);
		free(reply);
	}
	if (listens && mcp->tools_changed)
		mcp->tools_changed = fs_write_fd(stream->news, "!", 1) < 0;
	return !listens && !mcp->awaiting;
}

/* Posts a message, or with none opens the stream again after its last event. */
static int follow(struct stream *stream, const char *message, struct http_response *response,
		  struct err *err)
{
	char *resume = xformat("Last-Event-ID: %s", stream->event.id.data);
	struct http_request request = {
		.body = message,
		.headers = stream->event.id.len ? LIST(resume) : NULL,
		.seconds =
			stream->news < 0 ? fmax(stream->mcp->deadline - clock_awake(), 0.001) : 0,
		.enough = read_events,
		.context = stream,
	};
	int rc;

	http_response_release(response);
	*response = HTTP_RESPONSE_INIT;
	rc = exchange(stream->mcp, &request, response, err);
	free(resume);
	return rc;
}

static void wait_to_resume(const struct stream *stream)
{
	double ms = RESUME_MS;

	text_number(stream->event.retry_ms.data, &ms);
	clock_sleep(fmin(fmax(ms, RESUME_MS) / 1000, ASIDE_SECONDS));
}

int mcp_http_send(struct mcp *mcp, const char *message, struct err *err)
{
	struct stream stream = { mcp, HTTP_EVENT_INIT, -1 };
	struct http_response response = HTTP_RESPONSE_INIT;
	bool had_session = mcp->session_id != NULL;
	int rc = follow(&stream, message, &response, err);

	mcp->session_lost = had_session && response.status == 404;
	while (mcp->awaiting && stream.event.id.len && is_stream(&response) &&
	       clock_awake() < mcp->deadline && !signals_interrupts()) {
		wait_to_resume(&stream);
		rc = follow(&stream, NULL, &response, err);
	}
	if (rc == 0 && !is_stream(&response))
		free(mcp_receive(mcp, response.body.data, response.body.len));
	if (rc == 0 && !mcp->response && (mcp->awaiting || response.status / 100 != 2))
		rc = err_set(err, ERR_MISSING,
			     "it answered with status %ld and no MCP response: %.200s",
			     response.status, response.body.data);
	http_event_release(&stream.event);
	http_response_release(&response);
	return rc;
}

static _Noreturn void listen_to_server(struct mcp *mcp, int news)
{
	struct stream stream = { mcp, HTTP_EVENT_INIT, news };
	struct http_response response = HTTP_RESPONSE_INIT;
	struct err ignored;

	mcp->awaiting = false;
	mcp->tools_changed = true; /* so that a first byte tells that the stream is open */
	for (follow(&stream, NULL, &response, &ignored);
	     is_stream(&response) && !signals_interrupts();
	     follow(&stream, NULL, &response, &ignored))
		wait_to_resume(&stream);
	_exit(0);
}

void mcp_http_listen(struct mcp *mcp)
{
	struct err ignored;
	int ends[2];

	if (!mcp->session_id || proc_pipe(ends, &ignored) < 0)
		return;
	mcp->listener = fork();
	if (mcp->listener == 0)
		listen_to_server(mcp, ends[1]);
	close(ends[1]);
	mcp->news = ends[0];
	fcntl(mcp->news, F_SETFL, O_NONBLOCK);
	/* What a server asks before the stream is open is lost. */
	poll(&(struct pollfd){ mcp->news, POLLIN }, 1, OPEN_MS);
}

void mcp_http_end(struct mcp *mcp)
{
	if (mcp->listener > 0) {
		kill(mcp->listener, SIGKILL);
		waitpid(mcp->listener, NULL, 0);
	}
	mcp->listener = 0;
	fs_close(&mcp->news);
	if (mcp->session_id && !mcp->session_lost)
		send_aside(mcp, "DELETE", NULL);
	free(mcp->session_id);
	mcp->session_id = NULL;
	mcp->session_lost = false;
}
