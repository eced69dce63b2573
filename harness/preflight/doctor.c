#include "harness/preflight/doctor.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/preflight/check_servers.h"
#include "harness/preflight/rehearse.h"
#include "harness/setup/packages.h"
#include "harness/setup/prepare.h"

void doctor_add(cJSON *checks, const char *subject, const char *state, const char *format, ...)
{
	struct buf detail = BUF_INIT;
	const cJSON *old;
	bool known = false;
	va_list args;

	va_start(args, format);
	buf_vaddf(&detail, format, args);
	va_end(args);
	cJSON_ArrayForEach (old, checks)
		known |= json_is(old, "subject", subject) && json_is(old, "detail", detail.data);
	if (!known) {
		cJSON *check = json_add_object(checks, NULL);

		json_add_text(check, "subject", subject);
		json_add_text(check, "state", state);
		json_add_text(check, "detail", detail.data);
	}
	buf_release(&detail);
}

int doctor_lacks(cJSON *checks, const char *subject, const struct err *err)
{
	if (err->code == ERR_INPUT || err->code == ERR_INTERRUPTED)
		return -1;
	doctor_add(checks, subject, "missing", "%s", err->msg);
	return 0;
}

static int check_targets(struct workspace *workspace, cJSON *checks, const struct question **sample,
			 struct err *err)
{
	size_t ready = 0;

	for (size_t i = 0; i < workspace->study->question_count; i++) {
		const struct question *question = &workspace->study->questions[i];
		const char *left_out;

		if (workspace_build(workspace, question, &left_out, err) < 0 ||
		    (!left_out &&
		     !workspace_task(workspace, question, workspace->study->setups, err))) {
			if (doctor_lacks(checks, "targets", err) < 0)
				return -1;
		} else if (left_out) {
			doctor_add(checks, "targets", "note", "%s will be left out: %s",
				   question->id, left_out);
		} else {
			ready++;
			if (!*sample || (*sample)->heldout)
				*sample = question;
		}
	}
	doctor_add(checks, "targets", ready ? "ok" : "missing", "%zu of %zu questions can be run",
		   ready, workspace->study->question_count);
	return 0;
}

static void find_variables(const struct yaml *node, struct strvec *names)
{
	if (!node || (node->name && text_starts(node->name, "prompt")))
		return;
	if (node->text)
		expand_names(node->text, true, names);
	for (size_t i = 0; i < node->count; i++)
		find_variables(&node->items[i], names);
}

static bool check_variables(const struct prepared_setup *prepared, cJSON *checks)
{
	struct strvec names = STRVEC_INIT;
	bool all_set = true;

	find_variables(yaml_get(prepared->study->root, "sandbox"), &names);
	find_variables(prepared->agent.node, &names);
	for (const struct setup *setup = prepared->setup; setup; setup = setup->parent)
		find_variables(setup->node, &names);
	for (const char **name = names.v; *name; name++) {
		const char *value = getenv(*name);

		if (!value || !*value) {
			doctor_add(checks, "environment", "missing", "%s is not set", *name);
			all_set = false;
		}
	}
	strvec_release(&names);
	return all_set;
}

/* On a prepared set-up of its own, so that a missing login hides nothing else. */
static int check_login(const struct workspace *workspace, const struct setup *setup, cJSON *checks,
		       struct err *err)
{
	struct prepared_setup *prepared = setup_new(workspace->study, setup, true);
	int rc = 0;

	prepared->endpoint =
		setup->agent.base_url ? setup->agent.base_url : prepared->kind->endpoint;
	if (prepared->kind->check && prepared->kind->check(prepared, err) < 0)
		rc = doctor_lacks(checks, "login", err);
	else if (prepared->secrets.credential)
		doctor_add(checks, "login", "ok", "%s is set; only a run can show that it is valid",
			   prepared->secrets.credential_name);
	setup_free(prepared);
	return rc;
}

static void check_unprepared(const struct setup *setup, cJSON *checks)
{
	for (const struct setup *s = setup; s; s = s->parent) {
		char *program =
			s->prepare.n ? mounts_locate(s->prepare.v[0], s->node->dir, true) : NULL;

		if (s->prepare.n && !program && !strpbrk(s->prepare.v[0], "{$"))
			doctor_add(checks, s->name, "missing", "'prepare' needs the program %s",
				   s->prepare.v[0]);
		free(program);
	}
	doctor_add(
		checks, setup->name, "note",
		"its tools are not installed yet; `rehearse` and `sweep` install and probe them");
}

static int examine_servers(struct workspace *workspace, const struct prepared_setup *prepared,
			   const struct question *sample, cJSON *checks, struct err *err)
{
	const struct task *task =
		sample ? workspace_ready_task(workspace, sample, prepared->setup, err) : NULL;
	const cJSON *server;
	cJSON *verdict = NULL;
	int rc = sample && !task ? -1 : check_servers(prepared, task, &verdict, err);

	cJSON_ArrayForEach (server, json_get(verdict, "servers"))
		if (json_true(server, "ok"))
			doctor_add(checks, prepared->setup->name, "ok",
				   "the MCP server '%s' has %d tools, and passed %d probe calls",
				   json_text(server, "name"),
				   cJSON_GetArraySize(json_get(server, "tools")),
				   cJSON_GetArraySize(json_get(server, "calls")));
	cJSON_Delete(verdict);
	return rc < 0 ? doctor_lacks(checks, prepared->setup->name, err) : 0;
}

static int check_setup(struct workspace *workspace, const struct setup *setup,
		       const struct question *sample, bool can_run, cJSON *checks, struct err *err)
{
	struct prepared_setup *prepared = workspace_setup(workspace, setup);

	can_run &= check_variables(prepared, checks);
	if (check_login(workspace, setup, checks, err) < 0)
		return -1;
	if (!prepare_is_done(prepared) || !packages_are_fetched(prepared)) {
		check_unprepared(setup, checks);
		return 0;
	}
	if (!can_run) {
		doctor_add(checks, setup->name, "note",
			   "it cannot be tried until the above is mended");
		return 0;
	}
	prepared->secrets.made_up_credential = "made-up-credential";
	if (setup_resolve(prepared, err) < 0)
		return doctor_lacks(checks, setup->name, err);
	doctor_add(checks, setup->name, "ok", "its agent is %s%s%s, with %zu skill%s",
		   prepared->agent.kind, prepared->version ? " " : "",
		   prepared->version ? prepared->version : "", prepared->kit.skill_count,
		   text_plural(prepared->kit.skill_count));
	if (setup->server_count && examine_servers(workspace, prepared, sample, checks, err) < 0)
		return -1;
	return rehearse_start(workspace, setup, err) < 0 ? doctor_lacks(checks, setup->name, err)
							 : 0;
}

int doctor_examine(struct workspace *workspace, cJSON *checks, struct err *err)
{
	bool can_run = workspace->unconfined || sandbox_check(err) == 0;
	const struct question *sample = NULL;

	if (!can_run && doctor_lacks(checks, "sandbox", err) < 0)
		return -1;
	if (can_run)
		doctor_add(checks, "sandbox", workspace->unconfined ? "note" : "ok", "%s",
			   sandbox_name(workspace->unconfined));
	if (check_targets(workspace, checks, &sample, err) < 0)
		return -1;
	for (size_t i = 0; i < workspace->study->setup_count; i++)
		if (check_setup(workspace, &workspace->study->setups[i], sample, can_run, checks,
				err) < 0)
			return -1;
	return 0;
}
