/* signals.h: turns signals into something that a poll loop can wait for. */
#ifndef CORE_OS_SIGNALS_H
#define CORE_OS_SIGNALS_H

#include <poll.h>
#include <stddef.h>

struct err;

/* From now on SIGINT, SIGTERM and SIGHUP are counted instead of ending the program. */
void signals_catch(void);

/* How many of those have come. */
int signals_interrupts(void);

/* -1 with ERR_INTERRUPTED once one has come. */
int signals_check(struct err *err);

/* As poll, but also returns when a child ends or an interrupt comes, even just before the call.
 * `fds` needs room for one entry more than `count`. */
void signals_poll(struct pollfd *fds, size_t count, double seconds);

/* Call it before starting a child whose end signals_poll should notice. */
void signals_watch_children(void);

#endif
