#include "cli/shared/report_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/viewer/viewer.h"

static const struct option options[] = {
	{ "out", OPTION_TEXT, "FILE", "write the page here, not as paper/NAME/viewer.html" },
	{ "full", OPTION_FLAG, NULL, "cut no long text or transcript" },
	{ 0 },
};

/* Runs are worth reading even while a key is missing or broken. */
static int mark_if_possible(struct cli *cli, struct err *err)
{
	if (marks_update(cli->db, cli->study, err) == 0)
		return 0;
	if (err->code != ERR_MISSING && err->code != ERR_INPUT)
		return -1;
	log_warn("some runs are shown without a mark: %s", err->msg);
	return 0;
}

static int write_page(struct cli *cli, const struct buf *page, struct err *err)
{
	const struct study *study = cli->study;
	char *path = cli_flag(cli, "out")
			     ? path_real(cli_text(cli, "out"))
			     : xformat("%s/paper/%s/viewer.html", study->dir, study->name);
	int rc = fs_write(path, page->data, page->len, err);

	if (rc == 0) {
		json_add_text(cli->data, "viewer", path);
		report_wrote(cli, path);
	}
	free(path);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	const char *out = cli_text(cli, "out");
	struct analysis *analysis;
	struct buf page = BUF_INIT;
	int rc = -1;

	if (out && !text_ends(out, ".html"))
		return err_set(err, ERR_INPUT, "--out needs a name that ends in .html, not '%s'",
			       out);
	if (cli_store(cli, STORE_READ, err) < 0 || mark_if_possible(cli, err) < 0)
		return -1;
	analysis = analysis_new(cli->db, cli->study, err);
	if (analysis && viewer_page(cli->db, analysis, cli_flag(cli, "full"), &page, err) == 0)
		rc = write_page(cli, &page, err);
	analysis_free(analysis);
	buf_release(&page);
	return rc;
}

const struct command cmd_view = {
	.name = "view",
	.summary = "write one offline page for reading the runs",
	.details =
		"The page has a grid of questions and set-ups, filters and search, replies side "
		"by side with their evidence, and each transcript. It shows the keys' entries and "
		"any held-out replies, so share it with care.",
	.example = "reastudy view --out runs.html",
	.options = options,
	.run = run,
};
