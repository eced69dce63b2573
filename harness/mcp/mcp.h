/* mcp.h: a client of the Model Context Protocol, over stdio or streamable HTTP.
 *
 * Call mcp_open, then mcp_call as often as needed, then mcp_close. It runs inside a sandbox, for
 * the probe and the api agent. */
#ifndef HARNESS_MCP_MCP_H
#define HARNESS_MCP_MCP_H

#include "core/util/json.h"

struct mcp;

/* Starts or reaches the server, greets it and lists its tools, all within `seconds`. `config` is a
 * member of "mcpServers" as probe.h shows it, and must outlive the session. */
struct mcp *mcp_open(const cJSON *config, double seconds, struct err *err);
void mcp_close(struct mcp *mcp); /* NULL is harmless */

/* These last until mcp_refresh or mcp_close. */
const cJSON *mcp_tools(const struct mcp *mcp);    /* [{name, description, inputSchema}] */
const cJSON *mcp_greeting(const struct mcp *mcp); /* {serverInfo, instructions, ...} */

/* Appends the result's text. Returns 1 if the tool worked, 0 if the server says that it did not,
 * and -1 if the server itself failed or took longer than `seconds`. `arguments` may be NULL. */
int mcp_call(struct mcp *mcp, const char *tool, const cJSON *arguments, double seconds,
	     struct buf *text, struct err *err);

/* As mcp_call, for one resource, or with a NULL `uri` for the list of them. */
int mcp_resources(struct mcp *mcp, const char *uri, double seconds, struct buf *text,
		  struct err *err);

/* Lists the tools again if the server has said that they changed, and returns whether it did. */
bool mcp_refresh(struct mcp *mcp);

/* True if the server has "tools", "resources" or the like. */
bool mcp_has(const struct mcp *mcp, const char *capability);

/* What agents call a server's tool. The caller frees it. */
char *mcp_tool_name(const char *server, const char *tool);

#endif
