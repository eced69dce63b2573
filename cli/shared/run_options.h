/* run_options.h: what the commands that start agents share. */
#ifndef CLI_SHARED_RUN_OPTIONS_H
#define CLI_SHARED_RUN_OPTIONS_H

#include "cli/cli.h"
#include "harness/sweep/sweep.h"

/* clang-format off */
#define SANDBOX_OPTION \
	{ "no-sandbox", OPTION_FLAG, NULL, \
	  "run agents with sight of all your files; this is recorded and shown in the report" }

#define RUN_OPTIONS \
	{ "wait", OPTION_FLAG, NULL, "at a usage limit, sleep until it resets and go on" }, \
	{ "extra-usage", OPTION_FLAG, NULL, "go on when a plan's limit is passed and runs are billed" }, \
	{ "max-usd", OPTION_NUMBER, "USD", "start no run that could take this command's cost past USD", \
	  1e-6, 1e9 }, \
	{ "retries", OPTION_INTEGER, "N", "tries more after an error of the provider (default: 3)", \
	  0, 100 }, \
	SANDBOX_OPTION

#define JOBS_OPTION { "jobs", OPTION_INTEGER, "N", "runs at once (default: 1)", 1, 256 }

#define VERSION_OPTION \
	{ "accept-version", OPTION_FLAG, NULL, "go on although the CLI or a tool has changed; the report says so" }

#define SWEEP_OPTIONS JOBS_OPTION, RUN_OPTIONS, VERSION_OPTION

#define CELL_OPTIONS \
	{ "repeats", OPTION_INTEGER, "N", "runs of each cell (default: as many as so far, or 1)", \
	  1, 100000 }, \
	{ "question", OPTION_LIST, "ID", "only these questions" }, \
	{ "setup", OPTION_LIST, "NAME", "only these set-ups" }
/* clang-format on */

struct runner_options cli_runner_options(const struct cli *cli);

/* Reads CELL_OPTIONS. The lists last as long as cli->study. */
struct plan_spec cli_plan_spec(struct cli *cli);

/* Opens a workspace on cli->study and cli->db, and hands it to `work`. */
int cli_with_workspace(struct cli *cli, int (*work)(struct cli *, struct workspace *, struct err *),
		       struct err *err);

/* Builds every question and reads its key, so that no bad key is frozen. */
int cli_check_all_keys(struct workspace *workspace, struct err *err);

/* A sweep by SWEEP_OPTIONS, which checks the keys before any run. */
struct sweep cli_sweep(const struct cli *cli, struct workspace *workspace);

/* After a sweep that ended with `rc`: marks the new runs, reports, releases it and returns `rc`. */
int cli_sweep_end(struct cli *cli, struct sweep *sweep, int rc, struct err *err);

#endif
