#include "cli/shared/run_options.h"
#include "core/util/text.h"
#include "harness/preflight/rehearse.h"

#define NAMES_SHOWN 12

static const struct option options[] = {
	{ "setup", OPTION_LIST, "NAME", "only these set-ups" },
	SANDBOX_OPTION,
	{ 0 },
};

static void print_names(const char *label, const cJSON *names)
{
	int count = cJSON_GetArraySize(names), shown = 0;
	const cJSON *name;

	if (!names)
		return;
	log_out("  %-12s %s", label, count ? "" : "none");
	cJSON_ArrayForEach (name, names)
		if (shown++ < NAMES_SHOWN && name->valuestring)
			log_out("%s%s", shown > 1 ? ", " : "", name->valuestring);
	if (count > NAMES_SHOWN)
		log_out(" and %d more", count - NAMES_SHOWN);
	log_out("\n");
}

static void print_setup(const cJSON *report)
{
	const cJSON *offered = json_get(report, "offered"), *item;
	const char *detail = json_text(report, "detail");

	log_out("%s: %s%s%s\n", json_text(report, "name"), json_text(report, "state"),
		detail ? ": " : "", detail ? detail : "");
	print_names("tools", json_get(offered, "tools"));
	print_names("skills", json_get(offered, "skills"));
	print_names("MCP servers", json_get(offered, "mcp_servers"));
	cJSON_ArrayForEach (item, json_get(report, "servers"))
		log_out("  %-12s %s has %d tools; probe calls made: %d\n", "probed",
			json_text(item, "name"), cJSON_GetArraySize(json_get(item, "tools")),
			cJSON_GetArraySize(json_get(item, "calls")));
	cJSON_ArrayForEach (item, json_get(report, "calls")) {
		struct buf result = BUF_INIT;

		text_brief(&result, json_text_or(item, "result", "(no result)"), 70);
		log_out("  %-12s %s: %s\n",
			json_number(item, "is_error") != 0 ? "call FAILED" : "called",
			json_text(item, "tool"), result.data);
		buf_release(&result);
	}
}

/* Faults are met once for each kind of agent, under the first set-up that works with it. */
static int rehearse(struct workspace *workspace, const struct setup *setup, struct strvec *kinds,
		    cJSON *data, struct err *err)
{
	cJSON *report = json_add_object(cJSON_GetObjectItem(data, "setups"), NULL);

	log_note("Rehearsing the set-up '%s'", setup->name);
	json_add_text(report, "name", setup->name);
	if (rehearse_setup(workspace, setup, report, err) < 0)
		return -1;
	print_setup(report);
	if (!json_is(report, "state", "ok") || list_has(kinds->v, setup->agent.kind))
		return 0;
	strvec_push(kinds, setup->agent.kind);
	return rehearse_faults(workspace, setup, cJSON_GetObjectItem(data, "faults"), err);
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	const cJSON *setups = json_add_array(cli->data, "setups"), *item;
	const cJSON *faults = json_add_array(cli->data, "faults");
	struct plan_spec spec = cli_plan_spec(cli);
	struct strvec kinds = STRVEC_INIT;
	size_t failed = 0;
	struct plan plan;
	int rc = plan_make(cli->study, &spec, &plan, err); /* checks the names */

	plan_release(&plan);
	for (size_t i = 0; rc == 0 && i < cli->study->setup_count; i++)
		if (list_admits(spec.setups, cli->study->setups[i].name))
			rc = rehearse(workspace, &cli->study->setups[i], &kinds, cli->data, err);
	strvec_release(&kinds);
	if (rc < 0)
		return -1;
	cJSON_ArrayForEach (item, setups)
		if (json_is(item, "state", "failed"))
			failed++;
	cJSON_ArrayForEach (item, faults) {
		log_out("A %s in %s: %s: %s%s%s\n", json_text(item, "fault"),
			json_text(item, "agent"), json_text(item, "state"),
			json_text_or(item, "outcome", ""), json_text(item, "outcome") ? "; " : "",
			json_text_or(item, "detail", ""));
		if (json_is(item, "state", "failed"))
			failed++;
	}
	log_out("No model was called, and nothing was added to the study's runs.\n");
	if (failed)
		return err_set(err, ERR_FAULT, "the rehearsal found %zu fault%s", failed,
			       text_plural(failed));
	cli_next(cli, "sweep --repeats 3");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	if (cli_study(cli, err) < 0)
		return -1;
	cli->db = store_scratch(err);
	return cli->db ? cli_with_workspace(cli, work, err) : -1;
}

const struct command cmd_rehearse = {
	.name = "rehearse",
	.summary = "try the study against the scripted model, with no login and no cost",
	.details =
		"Runs your CLI, MCP servers, skills and sandbox on one development question, and "
		"reports what the agent could see and call under each set-up. Then it causes a "
		"usage limit, a stall and a crash, and checks that each is handled.",
	.example = "reastudy rehearse",
	.options = options,
	.run = run,
};
