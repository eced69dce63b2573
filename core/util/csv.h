/* csv.h: tables as spreadsheets save them, and as spreadsheets can safely open them.
 *
 * The reader takes commas, semicolons, tabs or bars; whatever text_decode reads; titles above the
 * header; empty rows and columns; and columns in any order. A column's name is compared by its
 * letters and digits alone, without case, so "Cost (USD)" is cost_usd. Every error is ERR_INPUT
 * and starts with FILE:LINE. */
#ifndef CORE_UTIL_CSV_H
#define CORE_UTIL_CSV_H

#include <stdbool.h>

#include "core/util/arena.h"
#include "core/util/buf.h"
#include "core/util/number.h"

#define CSV_MAX_BYTES ((size_t)256 << 20)

struct csv_row {
	const struct csv *csv;
	int line;           /* where it starts */
	const char **cells; /* valid UTF-8, without space at either end */
	size_t count;
};

/* Start from a zeroed one, and do not move it: its rows point back to it. */
struct csv {
	const char *name; /* the file, as named in messages */
	char separator;
	struct decimal_marks marks;
	struct csv_row header;
	struct csv_row *rows; /* those below the header that hold anything */
	size_t count;
	struct arena arena;
};

/* The header is the first row with every column of `required`, a list ended by NULL. csv_release
 * is owed after a failure too. */
int csv_read(struct csv *csv, const char *path, const char *const *required, struct err *err);
int csv_parse(struct csv *csv, const char *name, const char *bytes, size_t len,
	      const char *const *required, struct err *err);
void csv_release(struct csv *csv);

/* Here and in `required`, a name may be several with | between them. */
bool csv_same_name(const char *name, const char *wanted);
bool csv_has(const struct csv *csv, const char *column);

/* The column's place from 0, or the header's count if there is no such column. */
size_t csv_column(const struct csv *csv, const char *column);

/* A cell, without the apostrophe that csv_add_text may have added; "" if there is no such one. */
const char *csv_text(const struct csv_row *row, const char *column);

/* True for an empty cell, and for NA, N/A, null, NaN or a dash. */
bool csv_blank(const struct csv_row *row, const char *column);

/* As number_read reads it, or NAN for a blank cell. */
int csv_number(const struct csv_row *row, const char *column, double *value, struct err *err);

/* An x is a tick to some and a cross to others. This refuses one unless the rest of its column
 * shows it to be a tick: no other cell says yes, and something else stands for no. */
int csv_check_crosses(const struct csv *csv, const char *column, bool blank_is_no, struct err *err);

/* 1 for yes, y, true, x or 1; 0 for no, n, false or 0; -1 for a blank cell. */
int csv_yes(const struct csv_row *row, const char *column, int *value, struct err *err);

/* Sets an error at a row's line; evaluates to -1. */
void csv_fail(const struct csv_row *row, struct err *err, const char *format, ...) PRINTF(3, 4);
#define csv_fail(...) (csv_fail(__VA_ARGS__), err_failed())

/* Writing (RFC 4180): csv_add_header, then for each row its cells and csv_end_row. */

#define CSV_BOM "\xEF\xBB\xBF" /* first in a file, it tells Excel that the file is UTF-8 */

void csv_add_header(struct buf *out, const char *const *columns);

/* Text that a spreadsheet might run as a formula gets an apostrophe in front. NULL is empty. */
void csv_add_text(struct buf *out, const char *text);
void csv_add_number(struct buf *out, double value); /* NAN is empty */
void csv_end_row(struct buf *out);

#endif
