#include <stdlib.h>

#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/remote/merge.h"
#include "scorer/store/marks.h"

static const struct option options[] = {
	{ "dev-only", OPTION_FLAG, NULL, "take no run of a held-out question" },
	VERSION_OPTION,
	{ 0 },
};

static int merge_one(struct cli *cli, struct workspace *workspace, const char *given, cJSON *json,
		     struct err *err)
{
	char *path = fs_is_dir(given) ? xformat("%s/runs/%s.sqlite", given, cli->study->name)
				      : xstrdup(given);
	struct merged merged;
	int rc = merge_file(workspace, path, cli_flag(cli, "dev-only"), &merged, err);

	json_add_text(json, "path", path);
	if (rc == 0) {
		json_add_number(json, "added", (double)merged.added);
		json_add_number(json, "known", (double)merged.known);
		json_add_number(json, "duplicates", (double)merged.duplicates);
		log_out("%s: %lld new run%s, %lld here already\n", path, merged.added,
			text_plural((size_t)merged.added), merged.known);
		if (merged.duplicates)
			log_warn("%lld of them are kept but set aside, as their cells were taken",
				 merged.duplicates);
	}
	free(path);
	return rc;
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	cJSON *files = json_add_array(cli->data, "files");
	struct err problem;

	workspace->accept_version = cli_flag(cli, "accept-version");
	if (stale_refuse(workspace, cli->db, err) < 0)
		return -1;
	for (const char **given = cli->operands.v; *given; given++)
		if (merge_one(cli, workspace, *given, json_add_object(files, NULL), err) < 0)
			return -1;
	if (!workspace->pack && marks_update(cli->db, cli->study, &problem) < 0)
		log_warn("the runs are stored, but not marked: %s", problem.msg);
	cli_next(cli, "results");
	return sweep_flag_slow(cli->db, err);
}

static int run(struct cli *cli, struct err *err)
{
	return cli_store(cli, STORE_WRITE, err) < 0 ? -1 : cli_with_workspace(cli, work, err);
}

const struct command cmd_merge = {
	.name = "merge",
	.operands = "FILE...",
	.summary = "bring home the runs of packs and shards",
	.details =
		"Takes databases, or the folders of packs. Merging a file twice adds nothing. It "
		"refuses another study's runs, and a second attempt at the held-out set.",
	.example = "reastudy merge runs/rea.shard-*.sqlite",
	.options = options,
	.run = run,
};
