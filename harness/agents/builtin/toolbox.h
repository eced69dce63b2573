/* toolbox.h: what the api agent's model can call: Bash, Skill and the MCP servers' tools. */
#ifndef HARNESS_AGENTS_BUILTIN_TOOLBOX_H
#define HARNESS_AGENTS_BUILTIN_TOOLBOX_H

#include "core/util/json.h"

struct toolbox {
	const cJSON *config;  /* as in api.h */
	cJSON *tools;         /* [{name, description, input_schema}] */
	struct buf system;    /* the system prompt, which tells of the skills and the servers */
	int own_tools;        /* how many of the tools are no server's */
	struct route *routes; /* for the others */
	size_t route_count;
	struct server *servers;
	size_t server_count;
};

/* Starts the MCP servers. Close the toolbox in any case. */
int toolbox_open(struct toolbox *box, const cJSON *config, struct err *err);
void toolbox_close(struct toolbox *box);

/* Appends the prompt, with the text of the skill that it starts with. */
int toolbox_prompt(const struct toolbox *box, struct buf *prompt, struct err *err);

/* Fills an empty `result` with what the model is told, and returns whether the call worked. */
bool toolbox_call(struct toolbox *box, const char *tool, const cJSON *input, struct buf *result);

#endif
