#include "cli/shared/paper_check.h"
#include "cli/shared/report_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/paper/figures.h"
#include "report/paper/paper.h"

static const struct option options[] = {
	{ "check", OPTION_FLAG, NULL,
	  "write nothing; derive everything again, and exit 1 if it differs" },
	{ "templates", OPTION_FLAG, NULL, "only copy the templates into paper/, to be edited" },
	{ 0 },
};

static void warn_of_typed(struct cli *cli, const struct strvec *typed)
{
	struct strvec once = STRVEC_INIT;

	for (size_t i = 0; i < typed->n; i++)
		strvec_push_new(&once, typed->v[i]);
	for (size_t i = 0; i < once.n; i++)
		log_warn("%s is typed into the template; if it was measured, name it instead",
			 once.v[i]);
	json_add_list(cli->data, "typed", once.v);
	strvec_release(&once);
}

static void warn_of_undeclared(const cJSON *context)
{
	struct buf names = BUF_INIT;
	const cJSON *setup;

	cJSON_ArrayForEach (setup, json_get(context, "setups")) {
		if (json_true(setup, "has_tool") && json_is(setup, "prompting", "undeclared")) {
			buf_separate(&names, ", ");
			buf_adds(&names, setup->string);
		}
	}
	if (names.len)
		log_warn("does the prompt of %s say to use the tool? If so, add `report: "
			 "{directed: [%s]}` to the study file, and if not, `directed: []`; until "
			 "then claims C10 to C12 leave that out",
			 names.data, names.data);
	buf_release(&names);
}

static int make_paper(struct cli *cli, const struct audit *audit, cJSON *context,
		      struct outputs *outputs, struct err *err)
{
	struct figures_options formats = { .refresh = !cli_flag(cli, "check"),
					   .checking = cli_flag(cli, "check") };
	struct strvec typed = STRVEC_INIT;
	size_t figure_files;
	int rc;

	if (figures_draw(cli->study, context, &formats, outputs, err) < 0)
		return -1;
	figure_files = outputs->n;
	rc = paper_fill(cli->study, context, outputs, &typed, err);
	warn_of_typed(cli, &typed);
	warn_of_undeclared(context);
	strvec_release(&typed);
	if (rc < 0)
		return -1;
	if (cli_flag(cli, "check"))
		return check_outputs(cli, audit, outputs, err);
	json_add_text(cli->data, "report", outputs->v[outputs->n - 1]->path);
	return report_write(cli, outputs, figure_files, err);
}

static int run(struct cli *cli, struct err *err)
{
	struct outputs outputs = { 0 };
	struct audit audit = { 0 };
	cJSON *context = NULL;
	int rc;

	if (cli_flag(cli, "templates") && cli_flag(cli, "check"))
		return err_set(err, ERR_INPUT, "give --check or --templates, not both");
	if (cli_flag(cli, "templates"))
		return report_copy_templates(cli, "paper", err);
	if (!cli_flag(cli, "check"))
		context = report_context(cli, err);
	else if (cli_store(cli, STORE_COPY, err) == 0 && check_store(cli, &audit, err) == 0)
		context = report_context_as_marked(cli, err);
	rc = context ? make_paper(cli, &audit, context, &outputs, err) : -1;
	audit_release(&audit);
	outputs_release(&outputs);
	cJSON_Delete(context);
	return rc;
}

const struct command cmd_paper = {
	.name = "paper",
	.summary = "rebuild the report and its claims from the runs",
	.details = "Draws the figures, then writes numbers.json, report.md, claims.md and a "
		   "self-contained report.html in paper/NAME/. The same runs give the same bytes. "
		   "--check derives outcomes from messages, marks from answers and keys, and "
		   "numbers from marks, "
		   "and names the first run that differs.",
	.example = "reastudy paper --check",
	.options = options,
	.run = run,
};
