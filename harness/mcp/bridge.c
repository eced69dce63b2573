#include "harness/mcp/bridge.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/util/strvec.h"

#define MAX_GREETING_BYTES ((size_t)64 << 10)

void bridge_report_set(struct bridge_report *report, const char *name, cJSON *value)
{
	struct buf text = BUF_INIT;

	cJSON_DeleteItemFromObjectCaseSensitive(report->fields, name);
	json_add(report->fields, name, value);
	json_print(&text, report->fields);
	/* The terminator goes too, since what follows it may be left from a longer report. */
	if (pwrite(BRIDGE_REPORT_FD, text.data, text.len + 1, 0) < 0)
		_exit(1);
	buf_release(&text);
}

void bridge_report_overhear(struct bridge_report *report, const char *bytes, size_t len)
{
	struct buf *greeting = &report->greeting;
	const char *info;
	cJSON *found;

	if (json_get(report->fields, "name") || greeting->len > MAX_GREETING_BYTES)
		return;
	buf_add(greeting, bytes, len);
	info = strstr(greeting->data, "serverInfo\"");
	info = info ? strchr(info, '{') : NULL;
	found = info ? cJSON_ParseWithOpts(info, NULL, false) : NULL;
	for (const char *const *name = LIST("version", "name"); found && *name; name++)
		bridge_report_set(report, *name,
				  cJSON_CreateString(json_text_or(found, *name, "")));
	cJSON_Delete(found);
}

/* Each connection has a process of its own, so that none can hold up another. */
static _Noreturn void serve_connection(const cJSON *server, int client)
{
	struct bridge_report report = { BUF_INIT, mem_need(cJSON_CreateObject()) };
	int on = 1;

	close(BRIDGE_LISTENER_FD);
	signal(SIGCHLD, SIG_DFL);
	setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	if (json_true(server, "sse"))
		bridge_over_sse(server, client, &report);
	else if (json_text(server, "url"))
		bridge_over_http(server, client, &report);
	else
		bridge_over_stdio(server, client, &report);
	_exit(0);
}

int bridge_serve(cJSON *server, struct err *err)
{
	if (!json_text(server, "token"))
		return err_set(err, ERR_INPUT, "mcp-serve is for reastudy's own use");
	if (bridge_make_copies(server, err) < 0)
		return -1;
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_IGN);
	for (;;) {
		int client = accept(BRIDGE_LISTENER_FD, NULL, NULL);

		if (client < 0 && errno != EINTR && errno != ECONNABORTED)
			return err_sys(err, "cannot take the agent's connection");
		if (client < 0)
			continue;
		if (fork() == 0)
			serve_connection(server, client);
		close(client);
	}
}
