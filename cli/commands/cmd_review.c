#include <stdlib.h>

#include "cli/shared/review_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/review/review.h"
#include "scorer/review/sheet.h"

static const struct option options[] = {
	{ "reader", OPTION_TEXT, "NAME", "who reads; by default your login, or the sheet's name" },
	{ "sample", OPTION_INTEGER, "N",
	  "how many replies to read besides the doubtful and held-out", 0, 1e9 },
	{ "all", OPTION_FLAG, NULL, "read every reply" },
	READER_OPTIONS,
	{ "export", OPTION_TEXT, "FILE", "write the replies to a CSV sheet instead" },
	{ "import", OPTION_TEXT, "FILE", "store the answers in such a sheet" },
	{ 0 },
};

static int export_sheet(struct cli *cli, struct queue *queue, const char *path, struct err *err)
{
	if (fs_is_file(path))
		return err_set(err, ERR_INPUT,
			       "%s exists, and may hold somebody's answers; name another file",
			       path);
	if (sheet_export(queue, path, err) < 0)
		return -1;
	json_add_text(cli->data, "file", path);
	json_add_count(cli->data, "exported", queue->n);
	log_out("Wrote %zu repl%s to %s. The reader puts y or n in the column 'answer'.\n",
		queue->n, queue->n == 1 ? "y" : "ies", path);
	cli_next(cli, "review --import FILE --reader NAME");
	return 0;
}

static int import_sheet(struct cli *cli, struct queue *queue, const char *path, struct err *err)
{
	const char *reader = cli_text(cli, "reader") ? cli_text(cli, "reader") : path_base(path);
	struct sheet_counts counts;

	if (sheet_import(queue, path, reader, &counts, err) < 0)
		return -1;
	json_add_text(cli->data, "reader", reader);
	json_add_count(cli->data, "read", counts.stored);
	json_add_count(cli->data, "unfinished", counts.unfinished);
	log_out("Stored %zu reading%s by %s.\n", counts.stored, text_plural(counts.stored), reader);
	return readers_agreement(cli, "person", err);
}

static int read_replies(struct cli *cli, struct queue *queue, const char *reader, struct err *err)
{
	struct review_counts counts;

	if (cli->json)
		return err_set(err, ERR_INPUT,
			       "review takes --json only with --export or --import");
	if (review_run(queue, reader, &counts, err) < 0)
		return -1;
	log_out("\n%s read %zu now and %zu before; %zu left.\n", reader, counts.read, queue->read,
		queue->n - counts.read);
	if (queue->unsampled)
		log_out("%zu more are outside the sample; --all includes them.\n",
			queue->unsampled);
	if (readers_agreement(cli, "person", err) < 0)
		return -1;
	if (counts.wordings)
		cli_next(cli, "keys check");
	else
		cli_next(cli, counts.read < queue->n ? "review" : "results");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	const char *export = cli_text(cli, "export"), *import = cli_text(cli, "import");
	const char *login = getenv("USER");
	struct queue_spec spec = { cli_text(cli, "reader"),
				   .sample = cli_integer(cli, "sample", -1),
				   .all = cli_flag(cli, "all") };
	struct queue queue = { 0 };
	int rc;

	if (export && import)
		return err_set(err, ERR_INPUT, "give --export or --import, not both");
	if (spec.reader && !*spec.reader)
		return err_set(err, ERR_INPUT, "--reader needs a name");
	if (!spec.reader && !export)
		spec.reader = login && *login ? login : "reader";
	rc = readers_queue(cli, spec, &queue, err);
	if (rc == 0 && export)
		rc = export_sheet(cli, &queue, export, err);
	else if (rc == 0 && import)
		rc = import_sheet(cli, &queue, import, err);
	else if (rc == 0)
		rc = read_replies(cli, &queue, spec.reader, err);
	queue_release(&queue);
	return rc;
}

const struct command cmd_review = {
	.name = "review",
	.summary = "read replies blind, fact by fact, as a check on the marks",
	.details =
		"Replies that the judge disputes come first, then doubtful ones, the held-out ones "
		"and a sample of the rest. The set-up, the tools and the script's verdict stay "
		"hidden until you have answered. Stop with q; the same command goes on. A reading "
		"never replaces a mark.",
	.example = "reastudy review --sample 20",
	.options = options,
	.run = run,
};
