/* session.h: what the MCP client shares with its two transports. */
#ifndef HARNESS_MCP_SESSION_H
#define HARNESS_MCP_SESSION_H

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/strvec.h"
#include "harness/mcp/mcp.h"

#define MCP_MAX_MESSAGE (64 * MIB)
#define MCP_MODERN "2026-07-28"

struct mcp {
	const cJSON *config;
	cJSON *greeting, *tools;
	double deadline; /* on clock_awake */
	int last_id;
	bool tools_changed;
	bool is_modern;        /* it speaks MCP_MODERN, which has no session */
	struct strvec routing; /* the headers that such a message needs over HTTP */
	bool awaiting;         /* the response to `last_id`, */
	cJSON *response;       /* which is here once it has come */

	/* stdio */
	struct proc proc;
	struct buf unsent, received, complaints;
	size_t searched; /* how much of `received` holds no line end */

	/* HTTP */
	char *session_id;
	bool session_lost; /* the server answered 404 */
	pid_t listener;    /* a child that holds the server's own stream, or 0 */
	int news;          /* then, a pipe that it writes to when the tools change */
};

/* Takes in one message from the server. Returns a reply that the transport must send and free, or
 * NULL. */
char *mcp_receive(struct mcp *mcp, const char *text, size_t len);

/* Starts the `command` of a server's configuration, with a pipe to it that does not block. */
int mcp_start_server(const cJSON *config, struct proc *proc, struct err *err);

/* Each `send` delivers a message, and passes what comes to mcp_receive while `awaiting` holds. */
int mcp_stdio_send(struct mcp *mcp, const char *message, struct err *err);
void mcp_stdio_end(struct mcp *mcp);

int mcp_http_send(struct mcp *mcp, const char *message, struct err *err);
void mcp_http_end(struct mcp *mcp);

/* Answers what the server asks outside any request, until mcp_http_end. */
void mcp_http_listen(struct mcp *mcp);

/* modern.c: adds what MCP_MODERN wants with each request, to `params` and to mcp->routing. */
void mcp_modern_describe(struct mcp *mcp, const char *method, cJSON *params);

/* What this client says of itself. */
void mcp_add_client(cJSON *object, const char *info, const char *capabilities);

#endif
