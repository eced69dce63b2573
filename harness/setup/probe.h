/* probe.h: proves that a set-up's MCP servers work, before any run is spent on them.
 *
 * It runs inside the set-up's sandbox, as the hidden command `reastudy mcp-probe FILE`, so that it
 * sees exactly what the agent will. FILE is the JSON that claude's --mcp-config takes, with two
 * optional members more:
 *
 *   {"mcpServers": {"rea": {"command": "/x/rea", "args": ["mcp"], "env": {"A": "b"}},
 *                   "web": {"type": "http", "url": "http://127.0.0.1:9000/mcp", "headers": {}}},
 *    "expect": {"rea": {"tools": 207,
 *                       "probe": [{"tool": "open", "arguments": {}, "expect": "PATTERN"}]}},
 *    "seconds": {"start": 120, "call": 600}}
 *
 * A server's calls are made in order, in one session. A call passes when it is not an error and
 * its text matches `expect`, if given. What a named group of `expect` captures, (?<id>\w+), stands
 * for {id} in the string arguments of the later calls.
 *
 * The verdict is one line of JSON on standard output:
 *
 *   {"ok": false, "error": "MCP server 'rea': it has 116 tools, not 207",
 *    "servers": [{"name": "rea", "ok": false, "error": "it has 116 tools, not 207",
 *                 "version": "rea 3.1.0", "start_seconds": 3.1, "tools": ["open", "..."],
 *                 "calls": [{"tool": "open", "ok": true, "seconds": 0.2, "text": "its start"}]}]}
 *
 * "error" is there only when "ok" is false; the outer one repeats the first server's. The exit
 * status is 0 when all is well, 1 when a server failed and 2, with no verdict, for a bad FILE. */
#ifndef HARNESS_SETUP_PROBE_H
#define HARNESS_SETUP_PROBE_H

#include <cjson/cJSON.h>

struct err;

/* Returns the verdict, which the caller frees, or NULL when `request` is malformed. */
cJSON *probe_run(const cJSON *request, struct err *err);

#endif
