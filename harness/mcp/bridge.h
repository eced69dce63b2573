/* bridge.h: joins an agent to an MCP server that runs in another sandbox.
 *
 * The agent's sandbox has a loopback port for each server, and the socket that listens there is
 * handed to the server's sandbox. What runs in that is bridge_serve, which knows the server's real
 * command or URL. For each connection it starts the server and joins the two, or else passes one
 * HTTP request on with the server's headers added. The agent's CLI is given only the port: as a
 * URL, or through a stand-in command, bridge_connect.
 *
 * A connection must start with the run's token, since on macOS the port is the whole machine's. */
#ifndef HARNESS_MCP_BRIDGE_H
#define HARNESS_MCP_BRIDGE_H

#include "core/util/json.h"

/* The descriptors that bridge_serve is started with. */
#define BRIDGE_LISTENER_FD 3
#define BRIDGE_REPORT_FD 4

/* What the harness is told of a server, as JSON in the file at BRIDGE_REPORT_FD: "name" and
 * "version" from its greeting, "said", which is the end of its standard error, and its exit
 * "status". */
struct bridge_report {
	struct buf greeting; /* what the server has sent, until its name is found there */
	cJSON *fields;
};

void bridge_report_set(struct bridge_report *report, const char *name, cJSON *value);
void bridge_report_overhear(struct bridge_report *report, const char *bytes, size_t len);

/* The hidden command `mcp-serve`. `server` is a member of "mcpServers" as probe.h shows it, with
 * "token" added. Returns only on failure. */
int bridge_serve(cJSON *server, struct err *err);

/* The hidden command `mcp-connect`: joins standard input and output to the server, until that ends.
 * `address` is {"port", "token"}. */
int bridge_connect(const cJSON *address, struct err *err);

/* Copies each path under "copy" to the home, and has the server use the copies. */
int bridge_make_copies(cJSON *server, struct err *err);

/* Reads the token that a connection from bridge_connect starts with. */
bool bridge_has_token(const cJSON *config, int client);

/* Where `location` leads from `url`, or NULL if that is another server, which must not get this
 * one's headers. The caller frees it. */
char *bridge_same_server(const char *url, const char *location);

/* The ways in which bridge_serve serves a connection. */
void bridge_over_stdio(const cJSON *config, int client, struct bridge_report *report);
void bridge_over_sse(const cJSON *config, int client, struct bridge_report *report);
void bridge_over_http(const cJSON *config, int client, struct bridge_report *report);

#endif
