/* terminal.h: key presses and lines from the person at standard input. */
#ifndef SCORER_REVIEW_TERMINAL_H
#define SCORER_REVIEW_TERMINAL_H

#include <termios.h>

#include "core/util/buf.h"

struct terminal {
	struct termios found;
};

/* ERR_INPUT if standard input is no terminal. On 0 the caller owes terminal_close. */
int terminal_open(struct terminal *terminal, struct err *err);
void terminal_close(const struct terminal *terminal);

/* Both return -1 with ERR_INTERRUPTED on Ctrl-C, and 0 at the end of input. */

/* Waits for one of the lower-case `keys`, echoes it and returns it. */
int terminal_key(const char *keys, struct err *err);

/* Appends a line, which can be edited with backspace, and returns 1. */
int terminal_line(struct buf *line, struct err *err);

#endif
