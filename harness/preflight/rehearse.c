#include "harness/preflight/rehearse.h"

#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/preflight/check_servers.h"
#include "harness/run/runner.h"
#include "harness/scripted_model/scripted_model.h"
#include "harness/setup/program_files.h"

#define STALL_SECONDS 6
#define LOOK_AROUND "echo \"$PWD holds:\" $(ls -A); echo 'variables:' $(env | cut -d= -f1 | sort)"

static const struct fault {
	const char *name, *script;
	enum outcome outcome;
	const char *handled;
} faults[] = {
	{ "usage limit", "steps: [{fault: usage_limit}]", OUTCOME_USAGE_LIMIT,
	  "the cell stayed free, and no further run started" },
	{ "stall", "steps: [{fault: hang}]", OUTCOME_PROVIDER_ERROR,
	  "the idle limit ended the run, and its cell stayed free" },
	{ "crash", "steps: [{shell: kill -KILL $PPID}, {say: It lived.}]", OUTCOME_CRASHED,
	  "the run was counted as failed, and its messages were kept" },
};

/* One set-up against one script. */
struct rehearsal {
	struct scripted *model;
	struct prepared_setup *prepared;
	struct question question; /* without its own limits and tools, which no script would fit */
	struct job jobs[2];
	struct runner runner;
	struct runs runs;
};

static void rehearsal_release(struct rehearsal *rehearsal)
{
	runs_release(&rehearsal->runs);
	setup_free(rehearsal->prepared);
	scripted_stop(rehearsal->model);
}

/* Without `sample` there is neither a question nor a target. */
static int rehearsal_init(struct rehearsal *rehearsal, struct workspace *workspace,
			  const struct setup *setup, bool sample, const char *script,
			  struct err *err)
{
	static const struct question none = { .id = "none", .prompt = "This is a rehearsal." };
	const struct question *question = sample ? workspace_sample(workspace, err) : &none;
	const struct prepared_server *probed;
	const struct task *task = NULL;

	if (question && sample)
		task = workspace_ready_task(workspace, question, setup, err);
	if (sample && !task)
		return -1;
	rehearsal->question = *question;
	rehearsal->question.turns = 0;
	rehearsal->question.tools = (struct texts){ 0 };
	rehearsal->model = scripted_start(&(struct scripted_spec){ "the rehearsal", script }, err);
	if (!rehearsal->model)
		return -1;
	rehearsal->prepared = setup_new(workspace->study, setup, workspace->unconfined);
	rehearsal->prepared->secrets.made_up_credential = "made-up-for-the-rehearsal";
	rehearsal->prepared->agent.base_url = scripted_url(rehearsal->model);
	rehearsal->prepared->agent.key_env = NULL;
	for (int i = 0; i < 2; i++)
		rehearsal->jobs[i] = (struct job){ .prepared = rehearsal->prepared,
						   .question = &rehearsal->question,
						   .task = task,
						   .repeat = i + 1,
						   .has_keys = !workspace->pack };
	if (setup_resolve(rehearsal->prepared, err) < 0)
		return err_wrap(err, "the set-up '%s'", setup->name);
	probed = workspace_setup(workspace, setup)->servers;
	for (size_t i = 0; probed && i < setup->server_count; i++)
		rehearsal->prepared->servers[i].listed = cJSON_Duplicate(probed[i].listed, true);
	return 0;
}

/* Leaves the runs in rehearsal->runs. What stopped the runner is for the caller to judge from
 * those. */
static int rehearsal_run(struct rehearsal *rehearsal, size_t count, cJSON *calls, struct err *err)
{
	struct db *db = store_scratch(err);
	int rc = db ? 0 : -1;

	rehearsal->runner = (struct runner){ .db = db, .options.jobs = 1, .quiet = true };
	if (rc == 0 && runner_run(&rehearsal->runner, rehearsal->jobs, count, err) < 0 &&
	    (err->code == ERR_INTERRUPTED || !rehearsal->runner.started))
		rc = -1;
	if (rc == 0)
		rc = store_runs_whole(db, &rehearsal->runs, err);
	if (rc == 0 && calls)
		rc = db_json(db, "messages/calls", ARGS(DB_INT("run", 1)), calls, err);
	db_close(db);
	return rc;
}

static void add_probe_call(cJSON *steps, const struct mcp_server *server, const char *target)
{
	const struct yaml *call = &server->probe->items[0],
			  *arguments = yaml_get(call, "arguments");
	char *tool = xformat("mcp__%s__%s", server->name, yaml_get(call, "tool")->text);
	cJSON *step = json_add_object(steps, NULL);

	json_add_text(step, "call", tool);
	if (arguments)
		expand_json(json_add(step, "input", yaml_to_json(arguments)),
			    LIST("target", target));
	free(tool);
}

/* The stand-in is as strict as the service that the agent will meet, if its address tells which. */
static const char *service_of(const struct agent *agent)
{
	static const char *const signs[][2] = {
		{ "api.openai.com", "openai" },  { "generativelanguage.googleapis.com", "gemini" },
		{ "api.mistral.ai", "mistral" }, { "api.groq.com", "groq" },
		{ ":11434", "ollama" },
	};
	char *url = word_expanded(agent->base_url ? agent->base_url : signs[0][0], NULL);
	const char *service = "anthropic";

	for (size_t i = 0; url && text_same(agent->api, "openai") && i < COUNT(signs); i++)
		if (strstr(url, signs[i][0]))
			service = signs[i][1];
	free(url);
	return service;
}

static void write_script(const struct prepared_setup *prepared, const struct question *sample,
			 struct buf *out)
{
	const struct kit *kit = &prepared->kit;
	bool moves = sandbox_moves_paths(prepared->unconfined);
	const char *program = moves ? "/task/target" : "target", *folder = moves ? "/task" : ".";
	cJSON *script = cJSON_CreateObject(), *steps = json_add_array(script, "steps");
	cJSON *shell = json_add_object(steps, NULL);

	json_add_text(script, "service", service_of(&prepared->agent));
	json_add_text(shell, "shell", LOOK_AROUND);
	json_add_bool(shell, "optional", true);
	for (const struct skill *s = kit->skills; s < kit->skills + kit->skill_count; s++)
		if (!s->about.is_manual && !s->about.forks)
			json_add_text(json_add_object(steps, NULL), "skill", s->name);
	for (size_t i = 0; i < prepared->setup->server_count; i++)
		if (prepared->setup->servers[i].probe && prepared->setup->servers[i].probe->count)
			add_probe_call(steps, &prepared->setup->servers[i],
				       sample->target || sample->file ? program : folder);
	json_add_text(json_add_object(steps, NULL), "say", "This was a rehearsal, with:\n{tools}");
	json_print(out, script);
	cJSON_Delete(script);
}

static void set_state(cJSON *report, const char *state, const char *detail)
{
	json_add_text(report, "state", state);
	json_add_text(report, "detail", detail);
}

/* For an agent that does not say what it has: the scripted model's answer lists it. */
static void add_seen_tools(cJSON *offered, const char *answer)
{
	cJSON *tools = json_add_array(offered, "tools");

	for (const char *end = strchr(answer, '\n'); end; end = strchr(end + 1, '\n')) {
		char *name = xmemdup(end + 1, strcspn(end + 1, "\n"));

		json_add_text(tools, NULL, name);
		free(name);
	}
}

static int play_setup(struct rehearsal *rehearsal, cJSON *report, struct err *err)
{
	cJSON *calls = json_add_array(report, "calls"), *verdict = NULL;
	const char *failure = NULL;
	const struct ending *end;
	const cJSON *call;

	if (rehearsal->prepared->setup->server_count &&
	    check_servers(rehearsal->prepared, rehearsal->jobs[0].task, &verdict, err) < 0)
		failure = err->msg;
	if (json_get(verdict, "servers"))
		json_add(report, "servers", cJSON_Duplicate(json_get(verdict, "servers"), true));
	cJSON_Delete(verdict);
	if (failure) {
		set_state(report, "failed", failure);
		return err->code == ERR_INTERRUPTED ? -1 : 0;
	}
	if (rehearsal_run(rehearsal, 1, calls, err) < 0)
		return -1;
	end = &rehearsal->runs.v->end;
	if (end->offered)
		json_add(report, "offered", json_parse(end->offered, strlen(end->offered)));
	else if (end->scripted && end->answer)
		add_seen_tools(json_add_object(report, "offered"), end->answer);
	cJSON_ArrayForEach (call, calls)
		if (end->scripted && json_number(call, "is_error") != 0)
			failure = "a call failed";
	json_add_text(report, "outcome", outcome_name(end->outcome));
	set_state(report, failure || end->detail ? "failed" : "ok",
		  end->detail ? end->detail : failure);
	return 0;
}

int rehearse_setup(struct workspace *workspace, const struct setup *setup, cJSON *report,
		   struct err *err)
{
	struct buf script = BUF_INIT;
	struct rehearsal rehearsal = { 0 };
	const struct prepared_setup *prepared;
	const struct question *sample;
	int rc = -1;

	if (text_same(setup->agent.kind, "command") && !setup->agent.control &&
	    (setup->reach.network.n || workspace->study->reach.network.n)) {
		set_state(report, "not run", "a command with a network might call a real model");
		return 0;
	}
	prepared = workspace_described(workspace, setup, err);
	sample = prepared ? workspace_sample(workspace, err) : NULL;
	if (sample)
		write_script(prepared, sample, &script);
	if (sample && rehearsal_init(&rehearsal, workspace, setup, true, script.data, err) == 0)
		rc = play_setup(&rehearsal, report, err);
	rehearsal_release(&rehearsal);
	buf_release(&script);
	return rc;
}

int rehearse_start(struct workspace *workspace, const struct setup *setup, struct err *err)
{
	struct rehearsal rehearsal = { 0 };
	int rc = 0;

	if (!workspace_setup(workspace, setup)->kind->program)
		return 0;
	if (rehearsal_init(&rehearsal, workspace, setup, false, "steps: [{say: Ready.}]", err) <
		    0 ||
	    rehearsal_run(&rehearsal, 1, NULL, err) < 0)
		rc = -1;
	else if (rehearsal.runs.v->end.outcome == OUTCOME_SETUP_BROKEN)
		rc = err_set(err, ERR_MISSING, "%s", rehearsal.runs.v->end.detail);
	rehearsal_release(&rehearsal);
	workspace_unlock(workspace);
	return rc;
}

static void judge_fault(const struct rehearsal *rehearsal, const struct fault *fault, cJSON *report)
{
	const struct run *run = rehearsal->runs.v;
	bool handled = run->end.outcome == fault->outcome && rehearsal->runs.n == 1;

	json_add_text(report, "outcome", outcome_name(run->end.outcome));
	set_state(report, handled ? "ok" : "failed", handled ? fault->handled : run->end.detail);
}

static bool can_meet(const struct agent *agent, const struct fault *fault)
{
	return !text_same(agent->kind, "command") &&
	       (fault->outcome != OUTCOME_CRASHED || !agent->tools.v ||
		list_has(agent->tools.v, "Bash"));
}

int rehearse_faults(struct workspace *workspace, const struct setup *setup, cJSON *reports,
		    struct err *err)
{
	int rc = 0;

	for (const struct fault *fault = faults; rc == 0 && fault < faults + COUNT(faults);
	     fault++) {
		cJSON *report = json_add_object(reports, NULL);
		struct rehearsal rehearsal = { 0 };

		json_add_text(report, "fault", fault->name);
		json_add_text(report, "agent", setup->agent.kind);
		if (!can_meet(&setup->agent, fault)) {
			set_state(report, "not run",
				  "the scripted model cannot cause it in this agent");
			continue;
		}
		rc = rehearsal_init(&rehearsal, workspace, setup, true, fault->script, err);
		if (rc == 0 && fault->outcome == OUTCOME_PROVIDER_ERROR)
			rehearsal.prepared->limits.idle_seconds = STALL_SECONDS;
		if (rc == 0)
			rc = rehearsal_run(&rehearsal, outcome_counts(fault->outcome) ? 1 : 2, NULL,
					   err);
		if (rc == 0)
			judge_fault(&rehearsal, fault, report);
		rehearsal_release(&rehearsal);
	}
	return rc;
}
