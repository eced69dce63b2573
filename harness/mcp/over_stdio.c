/* MCP over a child's standard input and output, one message a line. */
#include "harness/mcp/session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/os/signals.h"
#include "core/util/clock.h"

#define KEPT_COMPLAINTS 1000
#define EXIT_SECONDS 2

int mcp_start_server(const cJSON *config, struct proc *proc, struct err *err)
{
	struct strvec argv = STRVEC_INIT, env = STRVEC_INIT;
	const cJSON *item;
	int rc;

	strvec_push(&argv, json_text_or(config, "command", ""));
	cJSON_ArrayForEach (item, json_get(config, "args"))
		if (cJSON_IsString(item))
			strvec_push(&argv, item->valuestring);
	strvec_push_all(&env, (const char *const *)environ);
	cJSON_ArrayForEach (item, json_get(config, "env"))
		if (cJSON_IsString(item) && item->string)
			strvec_set(&env, item->string, item->valuestring);
	signal(SIGPIPE, SIG_IGN);
	rc = proc_start(proc, &(struct proc_spec){ argv.v, env.v, .talk = true }, err);
	if (rc == 0)
		fcntl(proc->in, F_SETFL, O_NONBLOCK);
	strvec_release(&argv);
	strvec_release(&env);
	return rc;
}

static void write_some(struct mcp *mcp)
{
	ssize_t sent = mcp->unsent.len ? write(mcp->proc.in, mcp->unsent.data, mcp->unsent.len) : 0;

	if (sent >= 0)
		buf_drop(&mcp->unsent, (size_t)sent);
	else if (errno != EAGAIN && errno != EINTR)
		buf_set_len(&mcp->unsent, 0); /* it has stopped listening; its exit will say why */
}

/* Returns whether anything came on standard output. */
static bool read_some(struct mcp *mcp)
{
	struct buf *received = &mcp->received;
	size_t got = proc_read(&mcp->proc.out, received), start = 0;
	const char *end;

	proc_read(&mcp->proc.err, &mcp->complaints);
	if (mcp->complaints.len > KEPT_COMPLAINTS)
		buf_drop(&mcp->complaints, mcp->complaints.len - KEPT_COMPLAINTS);
	while ((end = memchr(received->data + mcp->searched, '\n',
			     received->len - mcp->searched))) {
		char *reply;

		mcp->searched = (size_t)(end + 1 - received->data);
		reply = mcp_receive(mcp, received->data + start, mcp->searched - start);
		if (reply)
			buf_addf(&mcp->unsent, "%s\n", reply);
		free(reply);
		start = mcp->searched;
	}
	buf_drop(received, start);
	mcp->searched = received->len;
	return got > 0;
}

static void wait_for(struct mcp *mcp, double deadline)
{
	struct pollfd fds[4] = { { mcp->proc.out, POLLIN },
				 { mcp->proc.err, POLLIN },
				 { mcp->unsent.len ? mcp->proc.in : -1, POLLOUT } };

	signals_poll(fds, 3, deadline - clock_awake());
}

static int fail(struct mcp *mcp, const char *why, struct err *err)
{
	char status[40] = "";

	if (mcp->proc.ended && mcp->proc.status)
		snprintf(status, sizeof(status), " with status %d", mcp->proc.status);
	buf_trim(&mcp->complaints);
	return err_set(err, ERR_MISSING, "%s%s%s%s", why, status,
		       mcp->complaints.len ? "; its last words: " : "", mcp->complaints.data);
}

int mcp_stdio_send(struct mcp *mcp, const char *message, struct err *err)
{
	buf_addf(&mcp->unsent, "%s\n", message);
	for (;;) {
		/* Asked before reading, so that all it wrote before its end is seen. */
		bool ended = proc_ended(&mcp->proc), heard;

		write_some(mcp);
		heard = read_some(mcp);
		if (!mcp->awaiting && !mcp->unsent.len)
			return 0;
		if (signals_check(err) < 0)
			return -1;
		if (mcp->received.len > MCP_MAX_MESSAGE || mcp->unsent.len > MCP_MAX_MESSAGE)
			return fail(mcp, "a message is over 64 MiB", err);
		if (ended && !heard)
			return fail(mcp, "it ended", err);
		if (clock_awake() > mcp->deadline)
			return fail(mcp, "it did not answer in time", err);
		if (!heard)
			wait_for(mcp, mcp->deadline);
	}
}

void mcp_stdio_end(struct mcp *mcp)
{
	double deadline = clock_awake() + EXIT_SECONDS;

	/* A server that still answers may have children and files to clear away. */
	fs_close(&mcp->proc.in);
	while (mcp->proc.pid && !mcp->awaiting && !proc_ended(&mcp->proc) &&
	       clock_awake() < deadline) {
		wait_for(mcp, deadline);
		read_some(mcp);
	}
	proc_finish(&mcp->proc);
	buf_release(&mcp->unsent);
	buf_release(&mcp->received);
	buf_release(&mcp->complaints);
}
