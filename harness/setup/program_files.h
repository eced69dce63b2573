/* program_files.h: which files make up the program that a command runs.
 *
 * The program is the first word that names no interpreter: the script in [python3, server.py], or
 * the module in [python3, -m, server]. These functions read the study's words and need no prepared
 * set-up, so they can be asked about another set-up's tool. */
#ifndef HARNESS_SETUP_PROGRAM_FILES_H
#define HARNESS_SETUP_PROGRAM_FILES_H

#include "core/util/strvec.h"
#include "core/util/yaml.h"

/* A word with its ${NAME} filled in, and its {tools} too unless `tools_dir` is NULL. The caller
 * frees it. NULL if something cannot be filled in. */
char *word_expanded(const char *text, const char *tools_dir);

/* True for python3, node, sh and the like, and for the system's own utilities. */
bool program_is_generic(const char *path);

/* Adds the real paths of the program's file, or of the Node or Python package that it
 * belongs to. */
void program_files(const struct texts *command, const char *tools_dir, struct strvec *paths);

/* Adds the files that a server's command names, each as its Node package if it is in one, unless
 * `paths` holds them already. The system's programs and Python environments cannot be moved. */
void program_movable_parts(const char *const *argv, struct strvec *paths);

/* What to add to a server that cannot find a module. The caller frees it. */
char *program_module_hint(const char *program);

#endif
