/* Reads and writes single cells: text, numbers, and yes or no. */
#include "core/util/csv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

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
	size_t at = csv_column(row->csv, column);
	const char *cell = at < row->count ? row->cells[at] : "";

	return *cell == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}

#define YES_WORDS LIST("yes", "y", "true", "1")
#define NO_WORDS LIST("no", "n", "false", "0")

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

int csv_check_crosses(const struct csv *csv, const char *column, bool blank_is_no, struct err *err)
{
	const struct csv_row *cross = NULL;
	bool yes = false, no = blank_is_no;

	for (const struct csv_row *row = csv->rows; row < csv->rows + csv->count; row++) {
		const char *text = csv_text(row, column);

		yes |= is_one_of(text, YES_WORDS);
		no |= is_one_of(text, NO_WORDS);
		if (!cross && is_one_of(text, LIST("x")))
			cross = row;
	}
	if (cross && (yes || !no))
		return csv_fail(
			cross, err,
			"the x under '%s' is ambiguous: it could mean yes or no. Write y or n",
			column);
	return 0;
}

int csv_yes(const struct csv_row *row, const char *column, int *value, struct err *err)
{
	const char *text = csv_text(row, column);

	if (csv_blank(row, column))
		*value = -1;
	else if (is_one_of(text, YES_WORDS) || is_one_of(text, LIST("x")))
		*value = 1;
	else if (is_one_of(text, NO_WORDS))
		*value = 0;
	else
		return csv_fail(row, err, "'%s' must be yes or no, not '%.60s'", column, text);
	return 0;
}

int csv_number(const struct csv_row *row, const char *column, double *value, struct err *err)
{
	const char *cell = csv_text(row, column);
	enum number_reading reading;

	*value = NAN;
	if (csv_blank(row, column))
		return 0;
	reading = number_read(cell, &row->csv->marks, value);
	if (reading == NUMBER_AMBIGUOUS)
		return csv_fail(row, err,
				"in '%s', %s could be thousands or decimals; write it without a "
				"separator, or with a fourth decimal",
				column, cell);
	if (reading == NUMBER_INVALID)
		return csv_fail(row, err, "'%s' must be a number, not '%.60s'", column, cell);
	return 0;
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
