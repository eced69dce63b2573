/* os.h: the few things that POSIX does not offer. os_linux.c and os_macos.c implement it. */
#ifndef CORE_OS_OS_H
#define CORE_OS_OS_H

#include <stddef.h>

/* The real path of the running program, which the caller frees. */
char *os_self(void);

/* Closes every descriptor from `first` up. Safe between fork and exec. */
void os_close_from(int first);

/* A new file that has no name, closed on exec; or -1 with errno set. */
int os_nameless_file(void);

/* Sends `signal` (0 for none) to each process that was started with `setting`, NAME=VALUE, in its
 * environment, and returns how many there are. */
size_t os_signal_marked(const char *setting, int signal);

#endif
