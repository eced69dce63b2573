#include "cli/cli.h"
#include "report/analysis/analysis.h"

static int run(struct cli *cli, struct err *err)
{
	struct analysis *analysis;

	if (cli_store(cli, STORE_READ, err) < 0 || marks_update(cli->db, cli->study, err) < 0)
		return -1;
	analysis = analysis_new(cli->db, cli->study, err);
	if (!analysis)
		return -1;
	if (cli->json)
		analysis_json(cli->data, analysis);
	else
		analysis_print(analysis);
	if (analysis->unread_count)
		cli_next(cli, "judge --pending");
	else
		cli_next(cli, analysis->scored_count ? "paper" : "sweep");
	analysis_free(analysis);
	return 0;
}

const struct command cmd_results = {
	.name = "results",
	.summary = "mark the runs and compare the set-ups",
	.details = "Marks each run that today's key has not marked; earlier marks are kept. "
		   "Held-out results stand on the frozen keys. The question is the unit of every "
		   "comparison. It works while a sweep runs.",
	.example = "reastudy results --json",
	.run = run,
};
