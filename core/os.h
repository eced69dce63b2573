/* os.h: the few things that POSIX does not offer. os_linux.c and os_macos.c implement it. */
#ifndef CORE_OS_H
#define CORE_OS_H

/* The real path of the running program, which the caller frees. */
char *os_self(void);

/* Closes every descriptor from `first` up. Safe between fork and exec. */
void os_close_from(int first);

#endif
