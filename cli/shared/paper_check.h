/* paper_check.h: `paper --check`, which `publish` also runs. */
#ifndef CLI_SHARED_PAPER_CHECK_H
#define CLI_SHARED_PAPER_CHECK_H

#include "cli/cli.h"
#include "core/store/audit.h"
#include "report/paper/outputs.h"

/* Derives the outcomes and marks of cli->db, which is a copy, and brings its marks up to date. If
 * any differs it prints them, and fails with ERR_FAULT. The caller releases the audit. */
int check_store(struct cli *cli, struct audit *audit, struct err *err);

/* Compares the files with the disk, and prints what the whole check found. */
int check_outputs(struct cli *cli, const struct audit *audit, const struct outputs *outputs,
		  struct err *err);

#endif
