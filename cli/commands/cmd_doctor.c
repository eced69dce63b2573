#include <stdlib.h>

#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/preflight/doctor.h"

static const struct option options[] = {
	SANDBOX_OPTION,
	{ 0 },
};

static int check_keys(struct workspace *workspace, cJSON *checks, struct err *err)
{
	if (workspace->pack)
		doctor_add(checks, "keys", "ok", "a pack has none");
	else if (cli_check_all_keys(workspace, err) == 0)
		doctor_add(checks, "keys", "ok", "all can be read; `keys check` tests them");
	else
		return doctor_lacks(checks, "keys", err);
	return 0;
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	cJSON *checks = json_add_array(cli->data, "checks");
	char *gnuplot = path_which("gnuplot", NULL);
	size_t missing = 0;
	const cJSON *check;

	doctor_add(checks, "figures", gnuplot ? "ok" : "note", "%s",
		   gnuplot ? "gnuplot"
			   : "`figures` and `paper` need gnuplot, which is not on the PATH");
	free(gnuplot);
	if (doctor_examine(workspace, checks, err) < 0 || check_keys(workspace, checks, err) < 0)
		return -1;
	cJSON_ArrayForEach (check, checks) {
		log_out("%-7s  %-12s  %s\n", json_text(check, "state"), json_text(check, "subject"),
			json_text(check, "detail"));
		missing += json_is(check, "state", "missing");
	}
	if (missing)
		return err_set(err, ERR_MISSING, "the study '%s' lacks %zu thing%s on this machine",
			       cli->study->name, missing, text_plural(missing));
	cli_next(cli, "rehearse");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	return cli_store(cli, STORE_READ, err) < 0 ? -1 : cli_with_workspace(cli, work, err);
}

const struct command cmd_doctor = {
	.name = "doctor",
	.summary = "list what the study still lacks on this machine",
	.details =
		"Checks the sandbox, the targets, the keys, the login, and each set-up's programs, "
		"variables and MCP servers. It calls no model and downloads no tools.",
	.example = "reastudy doctor",
	.options = options,
	.run = run,
};
