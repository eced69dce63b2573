#include <stdlib.h>

#include "cli/cli.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/exchange/import.h"

static const struct option options[] = {
	{ "into", OPTION_TEXT, "DIR", "the study folder to make (required)" },
	{ "name", OPTION_TEXT, "NAME", "the study's name (default: imported)" },
	{ "baseline", OPTION_TEXT, "SETUP",
	  "the set-up to put first (default: none or baseline, else the first one met)" },
	{ 0 },
};

static void print_counts(struct cli *cli, const struct import_counts *counts, const char *path)
{
	struct buf next = BUF_INIT;

	json_add_text(cli->data, "study", path);
	json_add_count(cli->data, "runs", counts->runs);
	json_add_count(cli->data, "set_aside", counts->set_aside);
	json_add_count(cli->data, "uncounted", counts->uncounted);
	json_add_count(cli->data, "marked_again", counts->marked_again);
	json_add_count(cli->data, "questions", counts->questions);
	json_add_count(cli->data, "setups", counts->setups);
	log_out("Imported %zu run%s of %zu question%s under %zu set-up%s into %s\n", counts->runs,
		text_plural(counts->runs), counts->questions, text_plural(counts->questions),
		counts->setups, text_plural(counts->setups), path);
	log_out("Set aside: %zu. Not counted: %zu. %s\n", counts->set_aside, counts->uncounted,
		counts->marked_again ? "The replies were marked again with their own keys."
				     : "The grades stay as given.");
	text_shell_word(&next, cli->argv[0]);
	buf_adds(&next, " --study ");
	text_shell_word(&next, path);
	log_note("Next: %s results", next.data);
	buf_release(&next);
}

static int run(struct cli *cli, struct err *err)
{
	struct import_request request = {
		.source = cli->operands.v[0],
		.dir = cli_text(cli, "into"),
		.name = cli_flag(cli, "name") ? cli_text(cli, "name") : "imported",
		.baseline = cli_text(cli, "baseline"),
	};
	struct import_counts counts;
	char *path;

	if (!request.dir || !*request.dir)
		return err_set(err, ERR_INPUT, "import needs --into DIR, the study folder to make");
	if (!yaml_is_name(request.name))
		return err_set(err, ERR_INPUT,
			       "--name takes up to 64 letters, digits and _ . + -, not '%s'",
			       request.name);
	if (import_study(&request, &counts, err) < 0)
		return -1;
	path = path_join(request.dir, "study.yaml");
	print_counts(cli, &counts, path);
	free(path);
	return 0;
}

const struct command cmd_import = {
	.name = "import",
	.operands = "SOURCE",
	.summary = "make a study folder from runs made elsewhere",
	.details = "SOURCE is a CSV file with one run to a row and at least the columns question, "
		   "setup and grade, or a folder with records under results/raw and keys in "
		   "targets/keys.json. If any of it is refused, nothing is written.",
	.example = "reastudy import runs.csv --into elsewhere",
	.options = options,
	.run = run,
};
