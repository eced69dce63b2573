#include <math.h>

#include "cli/shared/plan_power.h"
#include "cli/shared/run_options.h"
#include "core/util/clock.h"
#include "core/util/table.h"
#include "harness/sweep/estimate.h"

static const struct option options[] = {
	CELL_OPTIONS,
	JOBS_OPTION,
	{ "order", OPTION_FLAG, NULL, "also list the free cells, in the order that they will run" },
	POWER_OPTIONS,
	{ 0 },
};

static void add_row(struct table *table, cJSON *json, const char *name, struct estimate estimate,
		    double jobs)
{
	const double seconds[] = { estimate.seconds / jobs, estimate.most_seconds / jobs };

	json_add_count(json, "cells", estimate.cells);
	json_add_count(json, "free", estimate.free);
	json_add_number(json, "seconds", seconds[0]);
	json_add_number(json, "most_seconds", seconds[1]);
	json_add_number(json, "cost_usd", estimate.usd);
	json_add_number(json, "most_usd", estimate.most_usd);
	table_cell(table, "%s", name);
	table_cell(table, "%zu", estimate.cells);
	table_cell(table, "%zu", estimate.free);
	for (size_t i = 0; i < COUNT(seconds); i++)
		table_cell(table, "%s", isnan(seconds[i]) ? "-" : clock_duration(seconds[i]).text);
	table_number(table, estimate.usd, 2);
	table_number(table, estimate.most_usd, 2);
}

static void list_cells(const struct cli *cli, const struct plan *plan, cJSON *list)
{
	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		cJSON *json = json_add_object(list, NULL);

		json_add_text(json, "question", cell->question->id);
		json_add_text(json, "setup", cell->setup->name);
		json_add_number(json, "repeat", cell->repeat);
		json_add_count(json, "block", cell->block + 1);
		json_add_number(json, "run", cell->run ? (double)cell->run : NAN);
		if (!cell->run && cli_flag(cli, "order"))
			log_out("  block %zu: %s %s #%d\n", cell->block + 1, cell->question->id,
				cell->setup->name, cell->repeat);
	}
}

static int print_split(struct cli *cli, const struct plan_spec *spec, const struct runs *runs,
		       struct err *err)
{
	const struct study *study = cli->study;
	double jobs = (double)cli_integer(cli, "jobs", 1);
	struct table *table;
	cJSON *json, *setups;
	struct plan plan;

	if (plan_make(study, spec, &plan, err) < 0)
		return -1;
	plan_fill(&plan, runs);
	json = json_add_object(cli->data, split_name(spec->heldout));
	json_add_number(json, "repeats", spec->repeats);
	setups = json_add_object(json, "setups");
	table = table_new(LIST(spec->heldout ? "held out" : "development", ">cells", ">free",
			       ">likely time", ">at most", ">likely usd", ">at most"));
	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++)
		add_row(table, json_add_object(setups, s->name), s->name,
			estimate_plan(study, &plan, runs, s), jobs);
	add_row(table, json, "(all)", estimate_plan(study, &plan, runs, NULL), jobs);
	table_print(table);
	list_cells(cli, &plan, json_add_array(json, "order"));
	log_out("\n");
	plan_release(&plan);
	return 0;
}

static int print_plan(struct cli *cli, const struct runs *runs, const char *const *left_out,
		      struct err *err)
{
	struct plan_spec spec = cli_plan_spec(cli);
	size_t counted = estimate_plan(cli->study, &(struct plan){ 0 }, runs, NULL).guides;

	spec.without = left_out;
	if (!spec.repeats)
		spec.repeats = plan_repeats_so_far(runs);
	if (print_split(cli, &spec, runs, err) < 0 ||
	    print_split(cli,
			&(struct plan_spec){ .heldout = true, .repeats = 1, .without = left_out },
			runs, err) < 0)
		return -1;
	json_add_list(cli->data, "left_out", left_out);
	for (; *left_out; left_out++)
		log_out("%s is left out.\n", *left_out);
	json_add_count(cli->data, "runs_to_go_by", counted);
	if (counted)
		log_out("\"Likely\" goes by %zu earlier runs, and \"at most\" by the limits.\n",
			counted);
	else
		log_out("There are no runs to go by yet; \"at most\" follows from the limits.\n");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	struct strvec left_out = STRVEC_INIT;
	struct runs runs = { 0 };
	struct targets *targets;
	int rc;

	if (cli_store(cli, STORE_READ, err) < 0)
		return -1;
	if (cli_flag(cli, "power"))
		return cli_power(cli, err);
	targets = targets_open(cli->study, err); /* only to check the targets' names */
	if (!targets)
		return -1;
	targets_close(targets);
	rc = store_runs(cli->db, &runs, err);
	if (rc == 0)
		rc = store_left_out(cli->db, &left_out, err);
	if (rc == 0)
		rc = print_plan(cli, &runs, left_out.v, err);
	strvec_release(&left_out);
	runs_release(&runs);
	return rc;
}

const struct command cmd_plan = {
	.name = "plan",
	.summary = "show what a sweep would run, and its likely time and cost",
	.example = "reastudy plan --repeats 3 --jobs 2",
	.options = options,
	.run = run,
};
