#include "cli/cli.h"
#include "core/store/run_json.h"
#include "core/util/table.h"

static const struct option options[] = {
	{ "question", OPTION_LIST, "ID", "only these questions" },
	{ "setup", OPTION_LIST, "NAME", "only these set-ups" },
	{ "outcome", OPTION_LIST, "NAME", "only these outcomes" },
	{ 0 },
};

static bool chosen(const struct cli *cli, const char *option, const char *value)
{
	struct strvec values = STRVEC_INIT;
	bool is_chosen;

	cli_list(cli, option, &values);
	is_chosen = list_admits(values.v, value);
	strvec_release(&values);
	return is_chosen;
}

static void add_row(struct table *table, const struct run *run, const cJSON *json)
{
	struct strvec notes = STRVEC_INIT;
	struct buf line = BUF_INIT;
	const cJSON *flag;

	if (!run->counted)
		strvec_push(&notes, run->aside ? run->aside : "not counted");
	if (!json_is(json, "source", "agent"))
		strvec_push(&notes, run->source);
	cJSON_ArrayForEach (flag, json_get(json, "flags"))
		strvec_push_new(&notes, json_text(flag, "kind"));
	list_join(&line, notes.v, ", ");
	table_cell(table, "%lld", run->id);
	table_cell(table, "%s", run->question);
	table_cell(table, "%s", run->setup);
	table_cell(table, "%s", split_name(run->heldout));
	table_cell(table, "%d", run->repeat);
	table_cell(table, "%s", outcome_name(run->end.outcome));
	table_number(table, run->end.seconds, 1);
	table_number(table, run->end.turns, 0);
	table_number(table, run->end.cost_usd, 3);
	table_cell(table, "%s", line.data);
	buf_release(&line);
	strvec_release(&notes);
}

static int list_runs(struct cli *cli, const struct runs *runs, struct err *err)
{
	struct table *table = table_new(LIST(">run", "question", "set-up", "split", ">repeat",
					     "outcome", ">seconds", ">turns", ">usd", "notes"));
	cJSON *list = json_add_array(cli->data, "runs");
	int rc = 0;

	for (const struct run *run = runs->v; rc == 0 && run < runs->v + runs->n; run++) {
		cJSON *json;

		if (!chosen(cli, "question", run->question) || !chosen(cli, "setup", run->setup) ||
		    !chosen(cli, "outcome", outcome_name(run->end.outcome)))
			continue;
		json = json_add_object(list, NULL);
		rc = run_json(cli->db, run, json, err);
		add_row(table, run, json);
	}
	table_print(table);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	struct runs runs = { 0 };
	int rc = -1;

	if (cli_store(cli, STORE_READ, err) == 0 && store_runs(cli->db, &runs, err) == 0)
		rc = list_runs(cli, &runs, err);
	if (rc == 0 && !runs.n)
		cli_next(cli, "sweep");
	runs_release(&runs);
	return rc;
}

const struct command cmd_runs = {
	.name = "runs",
	.summary = "list every run, counted or not",
	.example = "reastudy runs --question t01 --outcome time_limit,crashed",
	.options = options,
	.run = run,
};
