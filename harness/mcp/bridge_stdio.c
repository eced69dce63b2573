/* Both ends of the bridge to a server on standard input and output. Bytes pass unread. The
 * server's standard error, where it may log its secrets, goes to the harness and never to the
 * agent. */
#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/os/signals.h"
#include "core/util/clock.h"
#include "harness/mcp/bridge.h"
#include "harness/mcp/session.h"

#define KEPT_BYTES 8000 /* of standard error */
#define EXIT_SECONDS 1  /* for a server to exit once it has closed its output */

/* Bytes on their way from one descriptor to another. */
struct flow {
	int from, to;
	char block[PIPE_BUF]; /* so that a write never blocks once poll allows it */
	size_t len, sent;
	bool ended;
};

static struct pollfd flow_awaits(const struct flow *flow)
{
	if (flow->ended)
		return (struct pollfd){ .fd = -1 };
	if (flow->sent < flow->len)
		return (struct pollfd){ .fd = flow->to, .events = POLLOUT };
	return (struct pollfd){ .fd = flow->from, .events = POLLIN };
}

/* Does what flow_awaits waited for, if that has come. Returns true as the flow ends. */
static bool flow_advance(struct flow *flow, const struct pollfd *awaited)
{
	bool writing = flow->sent < flow->len;
	ssize_t moved;

	if (!awaited->revents)
		return false;
	moved = writing ? write(flow->to, flow->block + flow->sent, flow->len - flow->sent)
			: read(flow->from, flow->block, sizeof(flow->block));
	if (moved <= 0) {
		flow->ended = moved == 0 || (errno != EAGAIN && errno != EINTR);
	} else if (writing) {
		flow->sent += (size_t)moved;
	} else {
		flow->len = (size_t)moved;
		flow->sent = 0;
	}
	return flow->ended;
}

int bridge_connect(const cJSON *address, struct err *err)
{
	struct sockaddr_in to = { .sin_family = AF_INET };
	const char *token = json_text(address, "token");
	int server = socket(AF_INET, SOCK_STREAM, 0), on = 1;
	struct flow up = { .from = STDIN_FILENO, .to = server };
	struct flow down = { .from = server, .to = STDOUT_FILENO };

	if (!token)
		return err_set(err, ERR_INPUT, "mcp-connect is for reastudy's own use");
	to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	to.sin_port = htons((uint16_t)json_number(address, "port"));
	signal(SIGPIPE, SIG_IGN);
	if (server < 0 || connect(server, (struct sockaddr *)&to, sizeof(to)) < 0 ||
	    fs_write_fd(server, token, strlen(token)) < 0)
		return err_sys(err, "cannot reach the server's sandbox");
	setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	while (!down.ended) {
		struct pollfd fds[] = { flow_awaits(&up), flow_awaits(&down) };

		poll(fds, COUNT(fds), -1);
		if (flow_advance(&up, &fds[0]))
			shutdown(server, SHUT_WR);
		flow_advance(&down, &fds[1]);
	}
	close(server);
	return 0;
}

static bool hear_complaints(struct proc *server, struct buf *said, struct bridge_report *report)
{
	if (!proc_read(&server->err, said))
		return false;
	if (said->len > KEPT_BYTES)
		buf_drop(said, said->len - KEPT_BYTES);
	bridge_report_set(report, "said", cJSON_CreateString(said->data));
	return true;
}

bool bridge_has_token(const cJSON *config, int client)
{
	const char *token = json_text(config, "token");
	size_t len = strlen(token);
	char *given = xcalloc(len + 1, 1);
	bool right = recv(client, given, len, MSG_WAITALL) == (ssize_t)len && !strcmp(given, token);

	free(given);
	return right;
}

static void join(int client, struct proc *server, struct buf *said, struct bridge_report *report)
{
	struct flow up = { .from = client, .to = server->in };
	struct flow down = { .from = server->out, .to = client };

	while (!down.ended) {
		struct pollfd fds[4] = { flow_awaits(&up),
					 flow_awaits(&down),
					 { .fd = server->err, .events = POLLIN } };

		signals_poll(fds, 3, 60);
		/* Once it has ended this kills its children, which may hold its output open. */
		proc_ended(server);
		if (flow_advance(&up, &fds[0]))
			fs_close(&server->in);
		flow_advance(&down, &fds[1]);
		if (fds[1].revents && fds[1].events == POLLIN && !down.sent)
			bridge_report_overhear(report, down.block, down.len);
		if (fds[2].revents)
			hear_complaints(server, said, report);
	}
}

void bridge_over_stdio(const cJSON *config, int client, struct bridge_report *report)
{
	struct proc server = PROC_INIT;
	struct buf said = BUF_INIT;
	double deadline;
	struct err err;

	if (!bridge_has_token(config, client))
		return;
	if (mcp_start_server(config, &server, &err) < 0) {
		bridge_report_set(report, "said", cJSON_CreateString(err.msg));
	} else {
		join(client, &server, &said, report);
		for (deadline = clock_awake() + EXIT_SECONDS;
		     !proc_ended(&server) && clock_awake() < deadline;)
			clock_sleep(0.005);
		while (hear_complaints(&server, &said, report) && clock_awake() < deadline)
			continue;
	}
	if (server.ended)
		bridge_report_set(report, "status", cJSON_CreateNumber(server.status));
	proc_finish(&server);
	buf_release(&said);
}
