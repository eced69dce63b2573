#include "harness/preflight/check_servers.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "harness/agents/agent.h"
#include "harness/setup/setup_box.h"

/* Only a probe tells which tools a CLI has dropped. A command's events show that a server is
 * missing, but not that it is useless; and a held-out run must not be the one that shows it. A
 * server at a URL may have a new version. */
bool servers_need_check(const struct prepared_setup *prepared, bool heldout)
{
	bool run_checks = agent_reader(&prepared->agent) && prepared->kind == &agent_command;

	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		const struct mcp_server *server = &prepared->setup->servers[i];

		if (heldout || !run_checks || server->probe || server->tools || server->url)
			return true;
	}
	return false;
}

static const char *put_request(const struct setup_box *box, const struct task *task,
			       struct err *err)
{
	const struct setup *setup = box->prepared->setup;
	char *target = task_target_path(task, box->sandbox);
	cJSON *request = cJSON_Duplicate(box->mcp, true);
	cJSON *expect = json_add_object(request, "expect");
	struct buf text = BUF_INIT;
	const char *path;

	for (size_t i = 0; i < setup->server_count; i++) {
		const struct mcp_server *server = &setup->servers[i];
		cJSON *item = json_add_object(expect, server->name);

		if (server->tools)
			json_add_number(item, "tools", (double)server->tools);
		if (server->probe)
			expand_json(json_add(item, "probe", yaml_to_json(server->probe)),
				    LIST("target", target));
	}
	json_print(&text, request);
	path = sandbox_put(box->sandbox, SANDBOX_TMP, "probe.json", text.data, text.len, false,
			   err);
	buf_release(&text);
	cJSON_Delete(request);
	free(target);
	return path;
}

static int explain(struct setup_box *box, const cJSON *verdict, struct proc_result *result,
		   struct err *err)
{
	struct buf why = BUF_INIT;
	const cJSON *server;
	size_t index = 0;

	buf_trim(&result->err);
	buf_addf(&why, "%.2000s", json_text_or(verdict, "error", result->err.data));
	cJSON_ArrayForEach (server, json_get(verdict, "servers")) {
		if (!json_true(server, "ok") && index < box->server_count) {
			cJSON *report = setup_box_server_report(box, index);

			if (json_text(report, "trouble"))
				buf_addf(&why, "; %s", json_text(report, "trouble"));
			cJSON_Delete(report);
			break;
		}
		index++;
	}
	if (result->stopped)
		buf_addf(&why, "; stopped by the limit on %s", result->stopped);
	err_set(err, ERR_MISSING, "%s", why.data);
	buf_release(&why);
	return -1;
}

static void remember_tools(const struct prepared_setup *prepared, const cJSON *verdict)
{
	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		const cJSON *report = cJSON_GetArrayItem(json_get(verdict, "servers"), (int)i);

		cJSON_Delete(prepared->servers[i].listed);
		prepared->servers[i].listed = cJSON_Duplicate(json_get(report, "tools"), true);
	}
}

int check_servers(const struct prepared_setup *prepared, const struct task *task, cJSON **verdict,
		  struct err *err)
{
	const struct box_contents contents = { .task = task, .servers = true };
	struct setup_box *box = setup_box_new(prepared, &contents, err);
	const char *request = box ? put_request(box, task, err) : NULL;
	struct proc_result result = PROC_RESULT_INIT;
	int rc = -1;

	if (request)
		rc = setup_box_run(
			box,
			&(struct proc_spec){ .argv = LIST(sandbox_share_self(box->sandbox),
							  "mcp-probe", request),
					     .env = prepared->env.v,
					     .max_output = 64 * MIB },
			&result, err);
	*verdict = json_parse(result.out.data, result.out.len);
	if (rc == 0 && !json_true(*verdict, "ok"))
		rc = explain(box, *verdict, &result, err);
	remember_tools(prepared, *verdict);
	proc_result_release(&result);
	setup_box_free(box);
	return rc;
}
