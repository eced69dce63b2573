/* prepare.h: a set-up's {tools} folder, filled once by its `prepare` commands. They run as the
 * caller, outside any sandbox, with the caller's environment and network. */
#ifndef HARNESS_SETUP_PREPARE_H
#define HARNESS_SETUP_PREPARE_H

#include "harness/setup/prepared_setup.h"

/* Where the folder is, or NULL if neither the set-up nor one that it extends prepares anything. */
const char *prepare_dir(const struct study *study, const struct setup *setup, struct arena *arena);

/* True if a word of a `prepare` command is a relative path to a folder below `dir`, and so an
 * input. */
bool prepare_names_folder(const char *word, const char *dir);

/* True if the folder was filled by the commands as they now are. */
bool prepare_is_done(const struct prepared_setup *prepared);

/* Fills the folder unless that is done, and sets prepared->tool_versions. */
int prepare_tools(struct prepared_setup *prepared, struct err *err);
/* After that: true if those versions say what is in the folder, as it holds packages and none came
 * from a folder of the user's. */
bool prepare_is_told_by_versions(const struct prepared_setup *prepared);

/* Runs one command, in the folder of the file that has `node`. */
int prepare_run(const char *const *argv, const struct yaml *node, struct err *err);

/* Adds "NAME VERSION" for each Node or Python package in a folder. */
void prepare_list_versions(const char *dir, struct strvec *versions);

#endif
