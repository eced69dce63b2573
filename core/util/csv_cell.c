/* Reads and writes single cells: text, numbers in any country's spelling, and yes or no. */
#include "core/util/csv_cell.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

#define DIGITS "0123456789"

static const char *skip_punctuation(const char *name)
{
	while (*name && (unsigned char)*name < 0x80 && !isalnum((unsigned char)*name))
		name++;
	return name;
}

bool csv_same_name(const char *a, const char *b)
{
	if (!*skip_punctuation(a))
		return false;
	for (;; a++, b++) {
		a = skip_punctuation(a);
		b = skip_punctuation(b);
		if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return !*a && !*b;
	}
}

static size_t column_at(const struct csv *csv, const char *column)
{
	size_t at = 0;

	while (at < csv->header.count && !csv_same_name(csv->header.cells[at], column))
		at++;
	return at;
}

bool csv_has(const struct csv *csv, const char *column)
{
	return column_at(csv, column) < csv->header.count;
}

/* Spreadsheets skip white space before they look for a formula. Apostrophes are skipped so that
 * text which itself starts with a guard comes back unchanged. */
static bool needs_guard(const char *text)
{
	const char *first = text + strspn(text, "' \t\r\n");

	if (*text == '\t' || *text == '\r' || (*first && strchr("=+-@", *first)))
		return true;
	for (const char *const *wide = LIST("＝", "＋", "－", "＠"); *wide; wide++)
		if (text_starts(first, *wide))
			return true;
	return false;
}

const char *csv_text(const struct csv_row *row, const char *column)
{
	size_t at = column_at(row->csv, column);
	const char *cell = at < row->count ? row->cells[at] : "";

	return cell + (*cell == '\'' && needs_guard(cell + 1));
}

static bool is_one_of(const char *text, const char *const *words)
{
	while (*words && strcasecmp(text, *words) != 0)
		words++;
	return *words != NULL;
}

bool csv_blank(const struct csv_row *row, const char *column)
{
	return is_one_of(csv_text(row, column),
			 LIST("", "NA", "N/A", "#N/A", "null", "NaN", "-", "–", "—"));
}

int csv_yes(const struct csv_row *row, const char *column, int *value, struct err *err)
{
	const char *text = csv_text(row, column);

	if (csv_blank(row, column))
		*value = -1;
	else if (is_one_of(text, LIST("yes", "y", "true", "x", "1")))
		*value = 1;
	else if (is_one_of(text, LIST("no", "n", "false", "0")))
		*value = 0;
	else
		return csv_fail(row, err, "'%s' must be yes or no, not '%.60s'", column, text);
	return 0;
}

/* True for 1,234 and 12.345, where the mark may be a decimal one or may part thousands. */
static bool reads_both_ways(const char *text)
{
	size_t whole = strspn(text, DIGITS);

	return whole >= 1 && whole <= 3 && *text != '0' && text[whole] &&
	       strchr(",.", text[whole]) && strspn(text + whole + 1, DIGITS) == 3 &&
	       !text[whole + 4];
}

/* The decimal mark that a number shows by itself: its last mark, unless that one is repeated. */
static char own_decimal_mark(const char *text)
{
	const char *comma = strrchr(text, ','), *point = strrchr(text, '.');
	const char *last = !point || (comma && comma > point) ? comma : point;

	if (last && strchr(text, *last) == last)
		return *last;
	return last && *last == '.' ? ',' : '.';
}

void csv_note_decimal_mark(struct csv *csv, const char *cell)
{
	size_t whole = strspn(cell, DIGITS);

	if (!whole || !cell[whole] || !cell[whole + 1] || reads_both_ways(cell) ||
	    cell[whole + 1 + strspn(cell + whole + 1, DIGITS)])
		return;
	csv->decimal_comma |= cell[whole] == ',';
	csv->decimal_point |= cell[whole] == '.';
}

/* The decimal mark of a number that reads both ways, or 0 if the file does not settle it. */
static char file_decimal_mark(const struct csv *csv, const char *text)
{
	if (csv->decimal_comma != csv->decimal_point)
		return csv->decimal_comma ? ',' : '.';
	return !csv->decimal_comma && strchr(text, '.') ? '.' : '\0';
}

/* The size of the thousands separator at `text`, which three digits must follow, or 0. */
static size_t separator_at(const char *text, char decimal)
{
	const char *const *marks =
		LIST(decimal == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "’");

	for (; *marks; marks++)
		if (text_starts(text, *marks) && strspn(text + strlen(*marks), DIGITS) == 3)
			return strlen(*marks);
	return 0;
}

static bool read_spelt(const char *text, char decimal, double *value)
{
	struct buf plain = BUF_INIT;
	bool whole = true, good;

	for (const char *at = text; *at; at++) {
		if (whole && at > text && isdigit((unsigned char)at[-1]))
			at += separator_at(at, decimal);
		whole = whole && *at != decimal;
		buf_addc(&plain, *at == decimal ? '.' : *at == '.' ? ',' : *at);
	}
	good = text_number(plain.data, value);
	buf_release(&plain);
	return good;
}

static void drop_prefix(struct buf *text, const char *prefix)
{
	if (text_starts(text->data, prefix))
		buf_drop(text, strlen(prefix));
	buf_trim(text);
}

static bool drop_suffix(struct buf *text, const char *suffix)
{
	bool there = text_ends(text->data, suffix);

	if (there)
		buf_set_len(text, text->len - strlen(suffix));
	buf_trim(text);
	return there;
}

int csv_number(const struct csv_row *row, const char *column, double *value, struct err *err)
{
	const char *cell = csv_text(row, column);
	struct buf text = BUF_INIT;
	bool percent;
	char decimal;
	int rc = 0;

	*value = NAN;
	if (csv_blank(row, column))
		return 0;
	buf_adds(&text, cell);
	drop_prefix(&text, "'");
	drop_prefix(&text, "$");
	drop_suffix(&text, "$");
	percent = drop_suffix(&text, "%");
	drop_suffix(&text, "\xC2\xA0");
	decimal = (char)(reads_both_ways(text.data) ? file_decimal_mark(row->csv, text.data)
						    : own_decimal_mark(text.data));
	if (!decimal)
		rc = csv_fail(row, err,
			      "in '%s', %s could be thousands or decimals; write it without a "
			      "separator, or with a fourth decimal",
			      column, cell);
	else if (!read_spelt(text.data, decimal, value))
		rc = csv_fail(row, err, "'%s' must be a number, not '%.60s'", column, cell);
	else if (percent)
		*value /= 100;
	buf_release(&text);
	return rc;
}

/* Each cell ends in a comma, and csv_end_row takes back the last. */
void csv_add_text(struct buf *out, const char *text)
{
	struct buf clean = BUF_INIT;
	bool quoted;

	if (text && needs_guard(text))
		buf_addc(&clean, '\'');
	if (text)
		text_clean(&clean, text, strlen(text));
	quoted = strpbrk(clean.data, ",;|\"' \t\r\n") != NULL;
	buf_adds(out, quoted ? "\"" : "");
	for (const char *at = clean.data; *at; at++) {
		if (*at == '"')
			buf_addc(out, '"');
		buf_addc(out, *at);
	}
	buf_adds(out, quoted ? "\"," : ",");
	buf_release(&clean);
}

void csv_add_number(struct buf *out, double value)
{
	if (isfinite(value))
		buf_addf(out, "%.15g", value);
	buf_addc(out, ',');
}

void csv_end_row(struct buf *out)
{
	if (out->len && out->data[out->len - 1] == ',')
		buf_set_len(out, out->len - 1);
	buf_adds(out, "\r\n");
}

void csv_add_header(struct buf *out, const char *const *columns)
{
	for (; *columns; columns++)
		csv_add_text(out, *columns);
	csv_end_row(out);
}
