#include "cli/cli.h"

static const struct option options[] = {
	{ "reason", OPTION_TEXT, "TEXT", "why; the report lists it" },
	{ 0 },
};

static int set_aside(struct cli *cli, const char *name, struct runs *runs, struct err *err)
{
	const struct run *run;

	if (cli_run(cli, name, runs, err) < 0)
		return -1;
	run = &runs->v[runs->n - 1];
	if (run->aside)
		return err_set(err, ERR_INPUT, "run %lld is set aside already: %s", run->id,
			       run->aside_reason);
	if (!run->counted)
		return err_set(err, ERR_INPUT,
			       "run %lld is not counted as it is: its outcome is %s", run->id,
			       outcome_name(run->end.outcome));
	return store_set_aside(cli->db, run->id, "set_aside", cli_text(cli, "reason"), err);
}

static void report(struct cli *cli, const struct runs *runs)
{
	cJSON *ids = json_add_array(cli->data, "runs");
	bool cell_free = false;

	for (const struct run *run = runs->v; run < runs->v + runs->n; run++) {
		json_add_number(ids, NULL, (double)run->id);
		cell_free |= !run->heldout;
		log_out("Run %lld is kept, but no longer scored. %s\n", run->id,
			run->heldout ? "Its held-out cell stays closed, unless `heldout --redo` "
				       "opens it."
				     : "Its cell is free again.");
	}
	json_add(cli->data, "run", cJSON_Duplicate(ids->child, false));
	json_add_bool(cli->data, "cell_free", cell_free);
	if (cell_free)
		cli_next(cli, "sweep");
}

static int run(struct cli *cli, struct err *err)
{
	struct runs runs = { 0 };
	int rc = 0;

	if (!cli_flag(cli, "reason"))
		return err_set(err, ERR_INPUT,
			       "set-aside needs --reason TEXT, which the report lists");
	if (cli_store(cli, STORE_WRITE, err) < 0 || db_begin(cli->db, err) < 0)
		return -1;
	for (size_t i = 0; rc == 0 && i < cli->operands.n; i++)
		rc = set_aside(cli, cli->operands.v[i], &runs, err);
	rc = db_end(cli->db, rc, err);
	if (rc == 0)
		report(cli, &runs);
	runs_release(&runs);
	return rc;
}

const struct command cmd_set_aside = {
	.name = "set-aside",
	.operands = "RUN...",
	.summary = "keep runs but stop scoring them, and free their development cells",
	.example = "reastudy set-aside 12 --reason 'the laptop slept'",
	.options = options,
	.run = run,
};
