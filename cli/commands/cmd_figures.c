#include "cli/shared/report_options.h"
#include "report/paper/figures.h"

static const struct option options[] = {
	{ "png", OPTION_FLAG, NULL, "also write each figure as PNG" },
	{ "pdf", OPTION_FLAG, NULL, "also write each figure as PDF" },
	{ "templates", OPTION_FLAG, NULL, "only copy the scripts into figures/, to be edited" },
	{ 0 },
};

static int run(struct cli *cli, struct err *err)
{
	struct figures_options formats = { .png = cli_flag(cli, "png"),
					   .pdf = cli_flag(cli, "pdf"),
					   .refresh = true };
	struct outputs outputs = { 0 };
	cJSON *context;
	int rc = -1;

	if (cli_flag(cli, "templates"))
		return report_copy_templates(cli, "figures", err);
	context = report_context(cli, err);
	if (context && figures_draw(cli->study, context, &formats, &outputs, err) == 0)
		rc = report_write(cli, &outputs, 0, err);
	if (rc == 0)
		cli_next(cli, "paper");
	outputs_release(&outputs);
	cJSON_Delete(context);
	return rc;
}

const struct command cmd_figures = {
	.name = "figures",
	.summary = "draw the figures",
	.details = "Writes each figure as SVG in figures/NAME/, beside its data. A PNG or PDF that "
		   "is already there is drawn again.",
	.example = "reastudy figures --png",
	.options = options,
	.run = run,
};
