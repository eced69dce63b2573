#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/os/fs.h"
#include "core/os/new_folder.h"
#include "core/util/text.h"
#include "report/exchange/export.h"
#include "scorer/store/marks.h"

static const struct option options[] = {
	{ "format", OPTION_TEXT, "NAME",
	  "csv, jsonl, atif or keys (default: csv, or with --into all of them)" },
	{ "into", OPTION_TEXT, "DIR", "write files into a new folder, not to standard output" },
	{ "public", OPTION_FLAG, NULL, "leave out replies, transcripts and keys" },
	{ 0 },
};

/* EXPORT_COUNT if none is asked for. */
static int choose_format(const struct cli *cli, enum export_format *format, struct err *err)
{
	const char *name = cli_text(cli, "format");
	int at = 0;

	while (at < EXPORT_COUNT && !text_same(export_formats[at], name))
		at++;
	*format = at;
	if (name && at == EXPORT_COUNT)
		return err_set(err, ERR_INPUT,
			       "--format must be csv, jsonl, atif or keys, not '%s'", name);
	if (name && at >= EXPORT_ATIF && cli_flag(cli, "public"))
		return err_set(err, ERR_INPUT,
			       "--public leaves out transcripts and keys, so it takes the formats "
			       "csv and jsonl only");
	if (at == EXPORT_KEYS && !cli_flag(cli, "into"))
		return err_set(err, ERR_INPUT, "--format keys needs --into DIR");
	return 0;
}

static int write_files(struct cli *cli, const cJSON *runs, enum export_format format,
		       struct err *err)
{
	const char *dir = cli_text(cli, "into");
	bool is_public = cli_flag(cli, "public");
	enum export_format end = is_public ? EXPORT_ATIF : EXPORT_COUNT;
	struct strvec paths = STRVEC_INIT;
	size_t count = (size_t)cJSON_GetArraySize(runs);
	struct new_folder folder;
	size_t draft_len;
	int rc = 0;

	/* Files of an earlier, private export must not pass for part of a public one. */
	if (new_folder_begin(&folder, dir, err) < 0)
		return -1;
	draft_len = strlen(folder.draft);
	for (enum export_format each = EXPORT_CSV; rc == 0 && each < end; each++)
		if (format == each || format == EXPORT_COUNT)
			rc = export_files(cli->db, runs, each, is_public, folder.draft, &paths,
					  err);
	rc = new_folder_end(&folder, rc, err);
	if (rc == 0) {
		cJSON *files = json_add_array(cli->data, "files");

		for (size_t i = 0; i < paths.n; i++)
			json_add_text(files, NULL,
				      arena_format(&cli->study->arena, "%s%s", dir,
						   paths.v[i] + draft_len));
		json_add_count(cli->data, "runs", count);
		log_out("Exported %zu run%s as %zu file%s in %s\n", count, text_plural(count),
			paths.n, text_plural(paths.n), dir);
	}
	strvec_release(&paths);
	return rc;
}

static int print_text(struct cli *cli, const cJSON *runs, enum export_format format,
		      struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = export_text(cli->db, runs, format, cli_flag(cli, "public"), &text, err);

	if (rc == 0 && cli->json) {
		json_add_count(cli->data, "runs", (size_t)cJSON_GetArraySize(runs));
		json_add_text(cli->data, "format", export_formats[format]);
		json_add_text(cli->data, "text", text.data);
	} else if (rc == 0 && isatty(STDOUT_FILENO)) {
		text_unify_lines(&text); /* CSV's line ends would be spelt out */
		log_out("%s", text.data);
	} else if (rc == 0) {
		log_bytes(text.data, text.len);
	}
	buf_release(&text);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	enum export_format format;
	struct analysis *analysis;
	cJSON *runs;
	int rc;

	if (choose_format(cli, &format, err) < 0 || cli_store(cli, STORE_READ, err) < 0)
		return -1;
	if (marks_update(cli->db, cli->study, err) < 0) {
		if (err->code != ERR_MISSING)
			return -1;
		log_warn("some runs are exported without a grade: %s", err->msg);
	}
	analysis = analysis_new(cli->db, cli->study, err);
	runs = analysis ? export_runs(cli->db, analysis, cli_flag(cli, "public"), err) : NULL;
	analysis_free(analysis);
	if (!runs)
		return -1;
	rc = cli_flag(cli, "into")
		     ? write_files(cli, runs, format, err)
		     : print_text(cli, runs, format == EXPORT_COUNT ? EXPORT_CSV : format, err);
	cJSON_Delete(runs);
	return rc;
}

const struct command cmd_export = {
	.name = "export",
	.summary = "write every run as CSV, JSON Lines or ATIF trajectories",
	.details =
		"The CSV is safe to open in a spreadsheet, and `import` reads it back. JSON Lines "
		"and ATIF also hold the transcripts. The seed of a build is never exported.",
	.example = "reastudy export --public --into shared",
	.options = options,
	.run = run,
};
