/* table.h: aligned columns for a terminal. Make one, add its cells row by row, and print it. */
#ifndef CORE_UTIL_TABLE_H
#define CORE_UTIL_TABLE_H

#include "core/util/strvec.h"

struct table;

/* A heading that starts with '>' aligns its column right: table_new(LIST("set-up", ">runs")). */
struct table *table_new(const char *const *headings);

/* Adds the next cell, as one line of safe text. */
void table_cell(struct table *table, const char *format, ...) PRINTF(2, 3);

/* Adds a number with so many decimals, or "-" for NAN. */
void table_number(struct table *table, double value, int decimals);

/* Prints through log_out, and frees the table. */
void table_print(struct table *table);

#endif
