/* os.h: the few things that POSIX does not offer. os_linux.c and os_macos.c implement it. */
#ifndef CORE_OS_OS_H
#define CORE_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some libcs declare it */

/* The real path of the running program, which the caller frees. */
char *os_self(void);

/* The folder for temporary ones. Borrowed. */
const char *os_temporary_dir(void);

/* Closes every descriptor from `first` up. Safe between fork and exec. */
void os_close_from(int first);

/* A new file that has no name, closed on exec; or -1 with errno set. */
int os_nameless_file(void);

/* Lists the processes that were started with `setting`, NAME=VALUE, in their environment. Returns
 * how many there are; the caller frees *pids. */
size_t os_find_marked(const char *setting, pid_t **pids);

/* The memory that a process holds and that no file backs, or 0 if it is gone. `root` is "", or the
 * root folder of the Linux namespace in which it has this id. The quick answer counts a page once
 * for each process that shares it; the `exact` one divides it among them. */
double os_memory_mib(const char *root, pid_t pid, bool exact);

/* Asks the system to end this process and its children first, should the machine run out of
 * memory. Safe between fork and exec. */
void os_be_expendable(void);

#endif
