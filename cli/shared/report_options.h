/* report_options.h: the steps that `figures`, `paper` and `view` share: gathering the numbers of
 * a study, writing the outputs, and listing the files that were written. */
#ifndef CLI_SHARED_REPORT_OPTIONS_H
#define CLI_SHARED_REPORT_OPTIONS_H

#include "cli/cli.h"
#include "report/paper/outputs.h"

/* Marks the study's runs and returns context_new's object, or NULL. */
cJSON *report_context(struct cli *cli, struct err *err);

/* The same, of a store that is open and marked. */
cJSON *report_context_as_marked(struct cli *cli, struct err *err);

/* Prints a path that was written, and adds it to "files" in cli->data. */
void report_wrote(struct cli *cli, const char *path);

/* Writes the outputs, and prints the paths of those from `first_shown` on. */
int report_write(struct cli *cli, const struct outputs *outputs, size_t first_shown,
		 struct err *err);

/* For --templates: gives the study its own copy of the built-in files of `dir`. */
int report_copy_templates(struct cli *cli, const char *dir, struct err *err);

#endif
