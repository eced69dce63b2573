/* toolbox.h: what the api agent's model can call: Bash, Skill and the MCP servers' tools. */
#ifndef HARNESS_AGENTS_BUILTIN_TOOLBOX_H
#define HARNESS_AGENTS_BUILTIN_TOOLBOX_H

#include "core/util/json.h"

struct toolbox {
	const cJSON *config; /* as in api.h */
	cJSON *tools;        /* [{name, description, input_schema}] */
	struct buf system;   /* the system prompt, which tells of the skills and the servers */
	struct server *servers;
	size_t server_count;
};

/* Starts the MCP servers. Close the toolbox in any case. */
int toolbox_open(struct toolbox *box, const cJSON *config, struct err *err);
void toolbox_close(struct toolbox *box);

/* Fills an empty `result` with what the model is told, and returns whether the call worked. */
bool toolbox_call(struct toolbox *box, const char *tool, const cJSON *input, struct buf *result);

#endif
