/* plan_power.h: the options and the output of `plan --power`, which tells how large a study must be
 * to find a difference in accuracy. */
#ifndef CLI_SHARED_PLAN_POWER_H
#define CLI_SHARED_PLAN_POWER_H

#include "cli/cli.h"

/* Rows for the command's options. cli_power also reads its "repeats", if it has one. */
/* clang-format off */
#define POWER_OPTIONS \
	{ "power", OPTION_FLAG, NULL, "tell how many runs a difference in accuracy needs" }, \
	{ "difference", OPTION_NUMBER, "SHARE", \
	  "with --power: the difference to detect, such as 0.2 for 20 points", 0.001, 1 }, \
	{ "baseline", OPTION_NUMBER, "SHARE", \
	  "with --power: the baseline's accuracy (default: as measured so far, or 0.5)", 0, 1 }, \
	{ "correlation", OPTION_NUMBER, "R", \
	  "with --power: how alike the repeats of a question are (default: as measured, or 0.5)", 0, 1 }, \
	{ "pairing", OPTION_NUMBER, "R", \
	  "with --power: how alike two set-ups find a question (default: as measured, or 0.9)", 0, 1 }
/* clang-format on */

/* Prints, and adds "power" to cli->data. Needs cli->study and cli->db. */
int cli_power(struct cli *cli, struct err *err);

#endif
