/* no_exec.h: runs a program that may compute, read and print, but never start other code.
 *
 * The sandbox keeps a submitted program from seeing the original. This keeps it from running a
 * copy that it brought along. Inside a box, run `reastudy sandbox-no-exec --
 * PROGRAM ARGUMENT...`. */
#ifndef CORE_SANDBOX_NO_EXEC_H
#define CORE_SANDBOX_NO_EXEC_H

struct err;

/* Becomes the program, which cannot write files or start processes. On Linux it also cannot execute
 * another program or make executable memory, and has 1 GiB. Returns only on failure. */
int no_exec_run(const char *const *argv, struct err *err);

/* The system's own half of no_exec_run. */
int no_exec_enter(const char *path, const char *const *argv, struct err *err);

/* The linker options, ended by NULL, that keep a program from asking for an executable stack. */
extern const char *const no_exec_link_options[];

#endif
