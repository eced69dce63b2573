/* Runs things in a ready prepared set-up's sandbox. */
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/json.h"
#include "harness/relay/relay.h"
#include "harness/setup/prepared_setup.h"

struct sandbox *setup_sandbox(const struct prepared_setup *prepared, const char *target,
			      bool keep_task, struct err *err)
{
	const struct sandbox_spec spec = { .hidden = prepared->study->hidden_paths,
					   .unconfined = prepared->unconfined,
					   .keep_task = keep_task,
					   .processes = prepared->limits.processes,
					   .disk_mib = prepared->limits.disk_mib };
	struct sandbox *box = sandbox_new(&spec, err);

	if (box && target && !sandbox_copy(box, SANDBOX_TASK, "target", target, true, err)) {
		sandbox_free(box);
		return NULL;
	}
	if (box)
		mounts_apply(&prepared->mounts, box);
	return box;
}

static int open_ports(const struct prepared_setup *prepared, struct sandbox *box,
		      struct strvec *env, struct err *err)
{
	int ports[RELAY_MAX_PORTS];
	size_t count = prepared->policy ? relay_policy_ports(prepared->policy, ports) : 0;

	for (size_t i = 0; i < count; i++) {
		int port = sandbox_listen(box, ports[i], i > 0, err);

		if (port < 0)
			return -1;
		if (i == 0)
			relay_env(port, env);
	}
	return 0;
}

int setup_start(const struct prepared_setup *prepared, struct sandbox *box,
		const struct proc_spec *spec, struct proc *proc, struct relay **relay,
		struct err *err)
{
	struct proc_spec whole = *spec;
	struct strvec env = STRVEC_INIT;
	struct buf path = BUF_INIT;
	int listeners[RELAY_MAX_PORTS], rc;

	*relay = NULL;
	*proc = PROC_INIT;
	list_join(&path, prepared->mounts.search.v, ":");
	buf_separate(&path, ":");
	strvec_pushf(&env, "PATH=%s%s", path.data, SANDBOX_PATH);
	rc = open_ports(prepared, box, &env, err);
	strvec_push_all(&env, spec->env);
	whole.env = env.v;
	if (rc == 0)
		rc = sandbox_start(box, &whole, proc, err);
	if (rc == 0 && prepared->policy) {
		size_t count = sandbox_listeners(box, listeners, COUNT(listeners));

		*relay = relay_start(prepared->policy, listeners, count, err);
		rc = *relay ? 0 : -1;
	}
	if (rc < 0)
		proc_finish(proc);
	buf_release(&path);
	strvec_release(&env);
	return rc;
}

int setup_run(const struct prepared_setup *prepared, struct sandbox *box,
	      const struct proc_spec *spec, struct proc_result *result, struct err *err)
{
	struct relay *relay = NULL;
	struct proc proc;
	int rc = -1;

	*result = PROC_RESULT_INIT;
	if (box && setup_start(prepared, box, spec, &proc, &relay, err) == 0)
		rc = sandbox_collect(box, &proc, spec, result, err);
	secrets_mask(&prepared->secrets, &result->out);
	secrets_mask(&prepared->secrets, &result->err);
	relay_stop(relay, NULL);
	sandbox_free(box);
	return rc;
}

static const char *put_request(const struct prepared_setup *prepared, struct sandbox *box,
			       struct err *err)
{
	char *target = path_join(sandbox_dir(box, SANDBOX_TASK), "target");
	cJSON *request = cJSON_Duplicate(prepared->mcp, true),
	      *expect = json_add_object(request, "expect");
	struct buf text = BUF_INIT;
	const char *path;

	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		const struct mcp_server *server = &prepared->setup->servers[i];
		cJSON *item = json_add_object(expect, server->name);

		if (server->tools)
			json_add_number(item, "tools", (double)server->tools);
		if (server->probe)
			expand_json(json_add(item, "probe", yaml_to_json(server->probe)),
				    LIST("target", target));
	}
	json_print(&text, request);
	path = sandbox_put(box, SANDBOX_TMP, "probe.json", text.data, text.len, false, err);
	buf_release(&text);
	cJSON_Delete(request);
	free(target);
	return path;
}

int setup_probe(const struct prepared_setup *prepared, const char *target, cJSON **verdict,
		struct err *err)
{
	struct sandbox *box = setup_sandbox(prepared, target, false, err);
	const char *request = box ? put_request(prepared, box, err) : NULL;
	struct proc_result result = PROC_RESULT_INIT;
	cJSON *said;
	int rc = -1;

	if (request)
		rc = setup_run(prepared, box,
			       &(struct proc_spec){
				       .argv = LIST(sandbox_share_self(box), "mcp-probe", request),
				       .env = prepared->env.v,
				       .max_output = 64 * MIB },
			       &result, err);
	else
		sandbox_free(box);
	said = json_parse(result.out.data, result.out.len);
	buf_trim(&result.err);
	if (rc == 0 && !json_true(said, "ok"))
		rc = err_set(err, ERR_MISSING, "%.2000s%s%s",
			     json_text_or(said, "error", result.err.data),
			     result.stopped ? "; stopped by the limit on " : "",
			     result.stopped ? result.stopped : "");
	if (verdict)
		*verdict = said;
	else
		cJSON_Delete(said);
	proc_result_release(&result);
	return rc;
}
