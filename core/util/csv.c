/* Splits a file into rows and finds its header. core/util/csv_cell.c reads and writes the cells. */
#include "core/util/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_TITLE_ROWS 100
#define MAX_ROWS 500000
#define MAX_COLUMNS 16384 /* as in Excel */
#define NO_BREAK_SPACE "\xC2\xA0"

struct scanner {
	struct csv *csv;
	const char *at;
	int line;
	struct buf cell;
};

void(csv_fail)(const struct csv_row *row, struct err *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	err_vset(err, ERR_INPUT, format, args);
	va_end(args);
	err_wrap(err, "%s:%d", row->csv->name, row->line);
}

static const char *skip_punctuation(const char *name)
{
	while (*name && (unsigned char)*name < 0x80 && !isalnum((unsigned char)*name))
		name++;
	return name;
}

bool csv_same_name(const char *name, const char *wanted)
{
	const char *a = name, *b = wanted, *bar = strchr(wanted, '|');
	const char *end = bar ? bar : wanted + strlen(wanted);

	if (!*skip_punctuation(a))
		return false;
	for (;; a++, b++) {
		a = skip_punctuation(a);
		b = skip_punctuation(b);
		if (!*a || b >= end || tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return (!*a && b >= end) || (bar && csv_same_name(name, bar + 1));
	}
}

size_t csv_column(const struct csv *csv, const char *column)
{
	size_t at = 0;

	while (at < csv->header.count && !csv_same_name(csv->header.cells[at], column))
		at++;
	return at;
}

bool csv_has(const struct csv *csv, const char *column)
{
	return csv_column(csv, column) < csv->header.count;
}

static int decode(struct csv *csv, struct buf *text, struct err *err)
{
	struct csv_row place = { csv, 1 };

	if (text_starts(text->data, "PK\3\4") || text_starts(text->data, "\xD0\xCF\x11\xE0"))
		return csv_fail(&place, err, "this is a workbook; save its sheet as CSV");
	if (text_decode(text, csv->name, err) < 0)
		return -1;
	/* DOS ends a file with Ctrl-Z. */
	if (text_ends(text->data, "\x1A"))
		buf_set_len(text, text->len - 1);
	return 0;
}

static size_t space_at(const char *text)
{
	if (text_starts(text, NO_BREAK_SPACE))
		return 2;
	return *text && strchr(" \t\n", *text) ? 1 : 0;
}

static const char *keep_trimmed(struct arena *arena, const struct buf *cell)
{
	const char *start = cell->data, *end;

	while (space_at(start))
		start += space_at(start);
	end = start;
	for (const char *at = start; *at;) {
		if (space_at(at))
			at += space_at(at);
		else
			end = ++at;
	}
	return end > start ? arena_memdup(arena, start, (size_t)(end - start)) : "";
}

static int scan_quoted(struct scanner *scan, struct err *err)
{
	struct csv_row place = { scan->csv, scan->line };

	for (scan->at++; *scan->at != '"' || scan->at[1] == '"'; scan->at++) {
		if (!*scan->at)
			return csv_fail(&place, err, "a quote opens here and never closes");
		if (*scan->at == '\n')
			scan->line++;
		if (*scan->at == '"')
			scan->at++; /* the first of a pair */
		buf_addc(&scan->cell, *scan->at);
	}
	scan->at += 1 + strspn(scan->at + 1, " ");
	if (*scan->at && *scan->at != '\n' && *scan->at != scan->csv->separator)
		return csv_fail(&place, err,
				"text follows a closing quote; inside quotes, write \" as \"\"");
	return 0;
}

static int scan_cell(struct scanner *scan, struct err *err)
{
	const char stops[] = { scan->csv->separator, '\n', '\0' };
	size_t len;

	buf_set_len(&scan->cell, 0);
	scan->at += strspn(scan->at, " ");
	if (*scan->at == '"')
		return scan_quoted(scan, err);
	len = strcspn(scan->at, stops);
	buf_add(&scan->cell, scan->at, len);
	scan->at += len;
	return 0;
}

/* Leaves out the empty cells at the row's end, so an empty row has none. */
static int scan_row(struct scanner *scan, struct csv_row *row, struct err *err)
{
	struct arena *arena = &scan->csv->arena;
	const char **cells = NULL;
	size_t count = 0;
	int rc;

	*row = (struct csv_row){ scan->csv, scan->line };
	for (;;) {
		const char *cell;

		rc = scan_cell(scan, err);
		if (rc < 0)
			break;
		cell = keep_trimmed(arena, &scan->cell);
		*PUSH(cells, count) = cell;
		if (*cell)
			row->count = count;
		if (*scan->at != scan->csv->separator)
			break;
		scan->at++;
		if (count == MAX_COLUMNS) {
			rc = csv_fail(row, err, "a row may have at most %d cells", MAX_COLUMNS);
			break;
		}
	}
	if (*scan->at == '\n')
		scan->at++;
	scan->line++;
	if (row->count)
		row->cells = (const char **)arena_memdup(arena, cells, row->count * sizeof(*cells));
	free(cells);
	return rc;
}

/* The row that comes nearest to being the header, for the message when none is. */
struct near_miss {
	size_t found;
	int line;
	const char *lacks;
};

static bool is_header(const struct csv *csv, const char *const *required, struct near_miss *best)
{
	struct near_miss miss = { 0, csv->header.line, NULL };

	for (; *required; required++) {
		if (csv_has(csv, *required))
			miss.found++;
		else if (!miss.lacks)
			miss.lacks = *required;
	}
	if (miss.found > best->found)
		*best = miss;
	return csv->header.count && !miss.lacks;
}

static int find_header(struct scanner *scan, const char *const *required, struct err *err)
{
	struct csv *csv = scan->csv;
	struct near_miss best = { 0, 1, required[0] };
	struct buf names = BUF_INIT;
	const char *start = scan->at;

	for (const char *separator = ",;\t|"; *separator; separator++) {
		csv->separator = *separator;
		scan->at = start;
		scan->line = 1;
		for (int row = 0; *scan->at && row < MAX_TITLE_ROWS; row++)
			if (scan_row(scan, &csv->header, err) == 0 &&
			    is_header(csv, required, &best))
				return 0;
	}
	for (const char *const *name = required; *name; name++)
		buf_addf(&names, "%s%.*s", names.len ? ", " : "", (int)strcspn(*name, "|"), *name);
	csv->header = (struct csv_row){ csv, best.line };
	if (best.found)
		csv_fail(&csv->header, err, "the header lacks the column '%.*s'; it needs %s",
			 (int)strcspn(best.lacks, "|"), best.lacks, names.data);
	else
		csv_fail(&csv->header, err, "%s; it needs a header with the columns %s",
			 *start ? "no row names the columns" : "the file is empty", names.data);
	buf_release(&names);
	return -1;
}

static int check_header(const struct csv_row *header, struct err *err)
{
	for (size_t i = 0; i < header->count; i++)
		for (size_t j = 0; j < i; j++)
			if (csv_same_name(header->cells[i], header->cells[j]))
				return csv_fail(header, err, "the column '%s' is repeated",
						header->cells[i]);
	return 0;
}

/* As where two files were joined. */
static bool repeats_header(const struct csv_row *row, const struct csv_row *header)
{
	for (size_t i = 0; i < row->count && row->count == header->count; i++)
		if (strcmp(row->cells[i], header->cells[i]) != 0)
			return false;
	return row->count == header->count;
}

static int scan_body(struct scanner *scan, struct err *err)
{
	struct csv *csv = scan->csv;

	while (*scan->at) {
		struct csv_row row;

		if (scan_row(scan, &row, err) < 0)
			return -1;
		if (row.count > csv->header.count)
			return csv_fail(&row, err,
					"this row has %zu cells and the header %zu; put quotes "
					"round a cell that holds '%c'",
					row.count, csv->header.count, csv->separator);
		if (!row.count || repeats_header(&row, &csv->header))
			continue;
		if (csv->count == MAX_ROWS)
			return csv_fail(&row, err, "a table may have at most %d rows", MAX_ROWS);
		for (size_t i = 0; i < row.count; i++)
			decimal_marks_note(&csv->marks, row.cells[i]);
		*PUSH(csv->rows, csv->count) = row;
	}
	return 0;
}

int csv_parse(struct csv *csv, const char *name, const char *bytes, size_t len,
	      const char *const *required, struct err *err)
{
	struct scanner scan = { .csv = csv, .cell = BUF_INIT };
	struct buf text = BUF_INIT;
	int rc = -1;

	csv->name = arena_strdup(&csv->arena, name);
	buf_add(&text, bytes, len);
	if (decode(csv, &text, err) == 0) {
		scan.at = text.data;
		if (find_header(&scan, required, err) == 0 && check_header(&csv->header, err) == 0)
			rc = scan_body(&scan, err);
	}
	buf_release(&scan.cell);
	buf_release(&text);
	return rc;
}

int csv_read(struct csv *csv, const char *path, const char *const *required, struct err *err)
{
	struct buf bytes = BUF_INIT;
	int rc = fs_read(path, CSV_MAX_BYTES, &bytes, err);

	if (rc == 0)
		rc = csv_parse(csv, path_shown(path), bytes.data, bytes.len, required, err);
	buf_release(&bytes);
	return rc;
}

void csv_release(struct csv *csv)
{
	free(csv->rows);
	arena_release(&csv->arena);
	*csv = (struct csv){ 0 };
}
