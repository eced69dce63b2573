/* The bridge to a server of MCP's older HTTP transport, which the agent sees as one on standard
 * input and output. The server talks over one long stream, whose first event says where to post. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/http_client.h"
#include "core/util/text.h"
#include "harness/mcp/bridge.h"

struct link {
	const cJSON *config;
	int client;
	struct bridge_report *report;
	struct strvec headers;
	struct http_event event;
	pid_t poster;
};

/* When the agent leaves, the stream's process goes too. */
static _Noreturn void post_lines(struct link *link, const char *url)
{
	FILE *lines = fdopen(link->client, "r");
	char *line = NULL;
	struct err ignored;
	size_t room = 0;

	strvec_push(&link->headers, "Content-Type: application/json");
	while (lines && getline(&line, &room, lines) > 0) {
		struct http_response response = HTTP_RESPONSE_INIT;

		http_send(&(struct http_request){ url, .headers = link->headers.v, .body = line },
			  &response, &ignored);
		http_response_release(&response);
	}
	kill(getppid(), SIGKILL);
	_exit(0);
}

static bool start_posting(struct link *link)
{
	char *url = bridge_same_server(json_text(link->config, "url"), link->event.data.data);

	link->poster = url ? fork() : -1;
	if (link->poster == 0)
		post_lines(link, url);
	free(url);
	return link->poster > 0;
}

/* Returns true to stop. */
static bool pass_events(struct http_response *response, void *context)
{
	struct link *link = context;
	struct buf *data = &link->event.data;

	while (response->status == 200 && http_next_event(&response->body, &link->event)) {
		if (text_same(link->event.name.data, "endpoint")) {
			if (link->poster || !start_posting(link))
				return true;
			continue;
		}
		for (char *c = data->data; (c = strchr(c, '\n'));)
			*c = ' ';
		buf_addc(data, '\n');
		bridge_report_overhear(link->report, data->data, data->len);
		if (data->len > 1 && fs_write_fd(link->client, data->data, data->len) < 0)
			return true;
	}
	return response->status != 200;
}

void bridge_over_sse(const cJSON *config, int client, struct bridge_report *report)
{
	struct link link = { config, client, report, STRVEC_INIT, HTTP_EVENT_INIT };
	struct http_response response = HTTP_RESPONSE_INIT;
	struct strvec headers = STRVEC_INIT;
	const cJSON *header;
	struct err err;

	if (!bridge_has_token(config, client))
		return;
	cJSON_ArrayForEach (header, json_get(config, "headers"))
		strvec_pushf(&link.headers, "%s: %s", header->string, header->valuestring);
	strvec_push_all(&headers, link.headers.v);
	strvec_push(&headers, "Accept: text/event-stream");
	if (http_send(&(struct http_request){ json_text(config, "url"), .headers = headers.v,
					      .enough = pass_events, .context = &link },
		      &response, &err) == 0)
		err_set(&err, ERR_MISSING, "its stream of events ended, with status %ld",
			response.status);
	bridge_report_set(report, "said", cJSON_CreateString(err.msg));
	if (link.poster > 0)
		kill(link.poster, SIGKILL);
	http_response_release(&response);
	http_event_release(&link.event);
	strvec_release(&link.headers);
	strvec_release(&headers);
}
