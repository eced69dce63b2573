#include "harness/setup/setup_box.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/os.h"
#include "core/study/slots.h"
#include "core/util/rng.h"
#include "core/util/text.h"
#include "harness/mcp/bridge.h"
#include "harness/relay/relay.h"

#define FIRST_SERVER_PORT 29170 /* below the range from which the system picks */
#define LAST_WORDS_BYTES 1000

struct server_box {
	struct sandbox *sandbox;
	struct relay *relay;
	struct proc proc;
	int report; /* the file behind BRIDGE_REPORT_FD */
	char token[33];
};

static struct sandbox *new_sandbox(const struct prepared_setup *prepared,
				   const struct access *access, const struct task *task,
				   struct sandbox_spec spec, struct err *err)
{
	struct sandbox *sandbox;

	spec.hidden = prepared->study->hidden_paths;
	spec.withheld = &access->mounts.withheld;
	spec.unconfined = prepared->unconfined;
	spec.processes = prepared->limits.processes;
	spec.memory_mib = prepared->limits.memory_mib;
	spec.disk_mib = prepared->limits.disk_mib;
	sandbox = task ? task_sandbox(&task->start, spec, err) : sandbox_new(&spec, err);
	if (sandbox)
		mounts_apply(&access->mounts, sandbox);
	return sandbox;
}

static const char *put_json(struct sandbox *sandbox, const char *name, const cJSON *value,
			    struct err *err)
{
	struct buf text = BUF_INIT;
	const char *path;

	json_print(&text, value);
	path = sandbox_put(sandbox, SANDBOX_HOME, name, text.data, text.len, false, err);
	buf_release(&text);
	return path;
}

/* The first port from `port` up that the study does not pass on to the host's loopback. */
static int unused_port(const struct access *access, int port)
{
	int taken[RELAY_MAX_PORTS];
	size_t count = access->policy ? relay_policy_ports(access->policy, taken) : 0;

	for (size_t i = 0; i < count; i++)
		if (taken[i] == port)
			return unused_port(access, port + 1);
	return port;
}

/* Tells the agent of a server that is at `port` in its own sandbox. */
static int add_stand_in(struct setup_box *box, size_t index, int port, struct err *err)
{
	const struct mcp_server *server = &box->prepared->setup->servers[index];
	cJSON *config = json_add_object(json_member(box->mcp, "mcpServers"), server->name),
	      *address;
	const char *token = box->servers[index].token, *path;
	char text[200];

	if (server->url && !server->is_sse) {
		snprintf(text, sizeof(text), "http://127.0.0.1:%d/%s", port, token);
		json_add_text(config, "type", "http");
		json_add_text(config, "url", text);
		return 0;
	}
	address = mem_need(cJSON_CreateObject());
	json_add_number(address, "port", port);
	json_add_text(address, "token", token);
	snprintf(text, sizeof(text), ".config/%zu" SERVER_ADDRESS_SUFFIX, index + 1);
	path = put_json(box->sandbox, text, address, err);
	json_add_text(config, "command", sandbox_share_self(box->sandbox));
	json_add_list(config, "args", LIST("mcp-connect", path));
	cJSON_Delete(address);
	return path ? 0 : -1;
}

static int add_servers(struct setup_box *box, struct err *err)
{
	const struct prepared_setup *prepared = box->prepared;
	int port = FIRST_SERVER_PORT;

	box->servers = xcalloc(prepared->setup->server_count, sizeof(*box->servers));
	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		struct server_box *server = &box->servers[box->server_count++];
		int given;

		*server = (struct server_box){ .proc = PROC_INIT, .report = os_nameless_file() };
		if (server->report < 0)
			return err_sys(err, "cannot make a temporary file");
		rng_token(server->token, sizeof(server->token));
		server->sandbox = new_sandbox(prepared, &prepared->servers[i].access, NULL,
					      (struct sandbox_spec){ .beside = box->sandbox }, err);
		port = unused_port(&prepared->access, port + 1);
		given = server->sandbox ? sandbox_listen(box->sandbox, port, false, err) : -1;
		if (given < 0 || add_stand_in(box, i, given, err) < 0)
			return -1;
	}
	return 0;
}

struct setup_box *setup_box_new(const struct prepared_setup *prepared,
				const struct box_contents *contents, struct err *err)
{
	struct setup_box *box = xcalloc(1, sizeof(*box));
	const struct sandbox_spec spec = {
		.keep_task = contents->keep_task,
		.polled = true,
		.share_task = contents->servers && prepared->setup->server_count,
	};

	box->prepared = prepared;
	box->mcp = mem_need(cJSON_CreateObject());
	json_add_object(box->mcp, "mcpServers");
	box->sandbox = new_sandbox(prepared, &prepared->access, contents->task, spec, err);
	if (!box->sandbox || (spec.share_task && add_servers(box, err) < 0)) {
		setup_box_free(box);
		return NULL;
	}
	return box;
}

void setup_box_stop(struct setup_box *box, struct strvec *refused)
{
	relay_stop(box->relay, refused);
	box->relay = NULL;
	for (size_t i = 0; i < box->server_count; i++) {
		struct server_box *server = &box->servers[i];

		proc_kill(&server->proc);
		relay_stop(server->relay, refused);
		server->relay = NULL;
	}
}

void setup_box_free(struct setup_box *box)
{
	if (!box)
		return;
	setup_box_stop(box, NULL);
	for (size_t i = 0; i < box->server_count; i++) {
		proc_finish(&box->servers[i].proc);
		sandbox_free(box->servers[i].sandbox);
		fs_close(&box->servers[i].report);
	}
	sandbox_free(box->sandbox);
	cJSON_Delete(box->mcp);
	free(box->servers);
	free(box);
}

static int open_ports(const struct access *access, struct sandbox *sandbox, struct strvec *env,
		      struct err *err)
{
	int ports[RELAY_MAX_PORTS];
	size_t count = access->policy ? relay_policy_ports(access->policy, ports) : 0;

	for (size_t i = 0; i < count; i++) {
		int port = sandbox_listen(sandbox, ports[i], i > 0, err);

		if (port < 0)
			return -1;
		if (i == 0)
			relay_env(port, env);
	}
	return 0;
}

static int start(const struct access *access, struct sandbox *sandbox, struct proc_spec spec,
		 struct proc *proc, struct err *err)
{
	struct strvec env = STRVEC_INIT;
	struct buf path = BUF_INIT;
	int rc;

	list_join(&path, access->mounts.search.v, ":");
	buf_separate(&path, ":");
	strvec_pushf(&env, "PATH=%s%s", path.data, SANDBOX_PATH);
	rc = open_ports(access, sandbox, &env, err);
	strvec_push_all(&env, spec.env);
	spec.env = env.v;
	if (rc == 0)
		rc = sandbox_start(sandbox, &spec, proc, err);
	buf_release(&path);
	strvec_release(&env);
	return rc;
}

static int start_relay(const struct access *access, const int *listeners, size_t count,
		       struct relay **relay, struct err *err)
{
	if (!access->policy)
		return 0;
	*relay = relay_start(access->policy, listeners, count, err);
	return *relay ? 0 : -1;
}

/* Fills the slots that stand for Claude Code's variables. */
static int place_server(struct setup_box *box, size_t index, cJSON *config, struct err *err)
{
	const struct prepared_setup *prepared = box->prepared;
	const struct plugin *plugin = prepared->setup->servers[index].plugin;
	struct sandbox *sandbox = box->servers[index].sandbox;
	const char *home = sandbox_dir(sandbox, SANDBOX_HOME), *root = "";

	if (plugin) {
		root = sandbox_copy(sandbox, SANDBOX_HOME, "plugin",
				    prepared->kit.plugins[plugin - prepared->setup->plugins].copy,
				    false, err);
		json_add_text(json_member(config, "env"), "CLAUDE_PLUGIN_ROOT", root);
		json_add_text(json_member(config, "env"), "CLAUDE_PLUGIN_DATA", home);
	}
	if (root)
		expand_json(config, LIST("plugin_root", root, "plugin_data", home, "project_dir",
					 sandbox_dir(sandbox, SANDBOX_TASK)));
	return root ? 0 : -1;
}

/* `listener` is the server's port in the agent's sandbox. */
static int start_server(struct setup_box *box, size_t index, int listener, struct err *err)
{
	const struct prepared_server *prepared = &box->prepared->servers[index];
	struct server_box *server = &box->servers[index];
	cJSON *config = mem_need(cJSON_Duplicate(prepared->config, true));
	const int fds[] = { listener, server->report };
	int listeners[RELAY_MAX_PORTS];
	const char *path;

	json_add_text(config, "token", server->token);
	path = place_server(box, index, config, err) < 0
		       ? NULL
		       : put_json(server->sandbox, ".config/server.json", config, err);
	cJSON_Delete(config);
	if (!path || start(&prepared->access, server->sandbox,
			   (struct proc_spec){ .argv = LIST(sandbox_share_self(server->sandbox),
							    "mcp-serve", path),
					       .env = box->prepared->env.v,
					       .fds = fds,
					       .fd_count = COUNT(fds) },
			   &server->proc, err) < 0)
		return -1;
	return start_relay(&prepared->access, listeners,
			   sandbox_listeners(server->sandbox, listeners, COUNT(listeners)),
			   &server->relay, err);
}

int setup_box_start(struct setup_box *box, const struct proc_spec *spec, struct proc *proc,
		    struct err *err)
{
	const struct access *access = &box->prepared->access;
	int listeners[RELAY_MAX_PORTS], rc;
	size_t count;

	*proc = PROC_INIT;
	if (start(access, box->sandbox, *spec, proc, err) < 0)
		return -1;
	/* The servers' ports were asked for first. A connection waits there until it is taken. */
	count = sandbox_listeners(box->sandbox, listeners, COUNT(listeners));
	rc = start_relay(access, listeners + box->server_count, count - box->server_count,
			 &box->relay, err);
	for (size_t i = 0; i < box->server_count; i++) {
		if (rc == 0)
			rc = start_server(box, i, listeners[i], err);
		close(listeners[i]);
	}
	if (rc < 0)
		proc_finish(proc);
	return rc;
}

int setup_box_run(struct setup_box *box, const struct proc_spec *spec, struct proc_result *result,
		  struct err *err)
{
	struct proc proc;
	int rc = -1;

	*result = PROC_RESULT_INIT;
	if (setup_box_start(box, spec, &proc, err) == 0)
		rc = sandbox_collect(box->sandbox, &proc, spec, result, err);
	secrets_mask(&box->prepared->secrets, &result->out);
	secrets_mask(&box->prepared->secrets, &result->err);
	return rc;
}

/* A secret is masked before the text is cut, or half of it could stay. */
static void add_trouble(struct setup_box *box, struct server_box *server, cJSON *report)
{
	const char *hint = box->prepared->servers[server - box->servers].hint;
	double status = json_number(report, "status");
	struct buf said = BUF_INIT, trouble = BUF_INIT;

	buf_adds(&said, json_text_or(report, "said", ""));
	proc_read(&server->proc.err, &said); /* from a sandbox that could not start */
	secrets_mask(&box->prepared->secrets, &said);
	buf_trim(&said);
	if (said.len > LAST_WORDS_BYTES)
		buf_drop(&said, said.len - LAST_WORDS_BYTES);
	if (status > 0)
		buf_addf(&trouble, "it exited with status %.0f", status);
	if (said.len) {
		buf_separate(&trouble, "; ");
		buf_addf(&trouble, "its last words: %s", said.data);
	}
	if (hint && (strstr(said.data, "No module named") || strstr(said.data, "MODULE_NOT_FOUND")))
		buf_addf(&trouble, ". %s", hint);
	if (trouble.len)
		json_add_text(report, "trouble", trouble.data);
	buf_release(&trouble);
	buf_release(&said);
}

cJSON *setup_box_server_report(struct setup_box *box, size_t index)
{
	struct server_box *server = &box->servers[index];
	struct buf text = BUF_INIT;
	struct err ignored;
	cJSON *report;

	lseek(server->report, 0, SEEK_SET);
	fs_read_fd(server->report, "the server's report", MIB, &text, &ignored);
	secrets_mask(&box->prepared->secrets, &text);
	report = json_parse(text.data, strlen(text.data));
	if (!report)
		report = mem_need(cJSON_CreateObject());
	add_trouble(box, server, report);
	buf_release(&text);
	return report;
}
