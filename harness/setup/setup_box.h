/* setup_box.h: the sandboxes of one run: the agent's, and one for each of its MCP servers.
 *
 * They share the task folder and their limits, and nothing else, so a server's secrets, arguments
 * and data are out of the agent's reach. mcp/bridge.h tells how the two talk.
 *
 * Call setup_box_new, furnish the agent's sandbox, use it once with setup_box_run or
 * setup_box_start, and free it. */
#ifndef HARNESS_SETUP_SETUP_BOX_H
#define HARNESS_SETUP_SETUP_BOX_H

#include "core/task/task.h"
#include "harness/setup/prepared_setup.h"

/* The name of the file, in the agent's sandbox, that leads to a server ends so. */
#define SERVER_ADDRESS_SUFFIX ".mcp-address"

struct box_contents {
	const struct task *task; /* prepared, or NULL */
	bool servers;            /* start the set-up's MCP servers too */
	bool keep_task;          /* the task folder will be read afterwards */
};

struct setup_box {
	const struct prepared_setup *prepared;
	struct sandbox *sandbox; /* the agent's */
	struct relay *relay;     /* the agent's, or NULL */
	cJSON *mcp; /* {"mcpServers": {...}} for the agent: stand-ins that lead to the servers */
	struct server_box *servers;
	size_t server_count;
};

struct setup_box *setup_box_new(const struct prepared_setup *prepared,
				const struct box_contents *contents, struct err *err);
void setup_box_free(struct setup_box *box); /* NULL is harmless */

/* As sandbox_start, with the set-up's PATH, network and servers. */
int setup_box_start(struct setup_box *box, const struct proc_spec *spec, struct proc *proc,
		    struct err *err);

/* As sandbox_run, likewise, with secrets masked. */
int setup_box_run(struct setup_box *box, const struct proc_spec *spec, struct proc_result *result,
		  struct err *err);

/* Ends the servers and cuts the network. `refused` gains the hosts that were asked for in vain. */
void setup_box_stop(struct setup_box *box, struct strvec *refused);

/* What one server said of itself, with secrets masked; the caller frees it. Each member may be
 * absent: "name" and "version" are from its greeting, and "trouble" says how it ended, with the end
 * of its standard error. */
cJSON *setup_box_server_report(struct setup_box *box, size_t index);

#endif
