/* log.h: all that the program prints for people. Results go to standard output, and notes and
 * warnings to standard error. Everything passes through text_safe, so that no text from an agent or
 * a file can steer the terminal. */
#ifndef CORE_UTIL_LOG_H
#define CORE_UTIL_LOG_H

#include <stdbool.h>

#include "core/util/err.h"

/* A result, to standard output, with no line end added. Silent after log_mute_results. */
void log_out(const char *format, ...) PRINTF(1, 2);
void log_mute_results(void);
/* For another program to read: bytes to standard output, as they are. */
void log_bytes(const void *data, size_t len);
/* Fails, with the first cause, if any of the results could not be written. */
int log_flush(struct err *err);

/* Whether results go to a terminal that takes colours, and NO_COLOR is not set. */
bool log_has_colour(void);

/* If so, sets the style of the results that follow, as SGR codes: "1;32", or "" for plain. */
void log_style(const char *codes);

/* A paragraph of results: its words from column `at`, going on below at column `indent`. */
void log_wrap(const char *text, int at, int indent);

/* One line each, to standard error. */
void log_note(const char *format, ...) PRINTF(1, 2);
void log_warn(const char *format, ...) PRINTF(1, 2);

/* Draws the line that stays at the bottom of a terminal, below later notes; "" removes it. */
void log_status(const char *line);

/* The width of the terminal at `fd`, or 0 if it is none or cannot move its cursor. */
int log_columns(int fd);

#endif
