/* Makes a key of a table's answer. The key's bytes are its version, so they depend on what the
 * answer means and not on how the table was saved. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/study/question_table.h"
#include "core/util/date.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define DIGITS "0123456789"
#define AS_TEXT "; to make it text, put quotes round it inside the cell"

static bool fits_64_bits(const char *digits)
{
	size_t count = strspn(digits, DIGITS);

	return count < 20 || (count == 20 && strncmp(digits, "18446744073709551615", 20) <= 0);
}

static bool is_hex(const char *text)
{
	size_t count = text_starts(text, "0x") ? strspn(text + 2, DIGITS "abcdefABCDEF") : 0;

	return count && count <= 16 && !text[2 + count];
}

/* 007 is a code, 12e34 the start of a hash, and 192.168.100.200 an address. */
static bool only_looks_numeric(const struct table_file *table, const char *text)
{
	const char *point = strchr(text, '.'), *exponent = strpbrk(text, "eE");

	return (text[0] == '0' && isdigit((unsigned char)text[1])) ||
	       (exponent && !point && isdigit((unsigned char)exponent[1])) ||
	       (point && strchr(point + 1, '.') && !strchr(text, ',') && !table->marks.comma &&
		!table->has_semicolons);
}

/* A double holds 15 digits, so a longer whole number keeps those that were written. */
static bool print_number(const char *text, double value, struct buf *out)
{
	if (fabs(value) < 1e15 && (value == 0 || fabs(value) > 1e-15)) {
		buf_addf(out, "%.15g", fabs(value));
		return true;
	}
	for (const char *c = text; *c; c++)
		if (isdigit((unsigned char)*c))
			buf_addc(out, *c);
	if (strtod(out->data, NULL) == fabs(value))
		return fits_64_bits(out->data);
	buf_set_len(out, 0);
	buf_addf(out, "%.15g", fabs(value));
	return true;
}

/* Returns 1 and appends the cell as a key writes a number, or 0 if it is none. */
static int read_number(const struct table_file *table, const struct yaml *cell, const char *text,
		       struct buf *out, struct err *err)
{
	struct decimal_marks marks = table->marks;
	struct buf bare = BUF_INIT, digits = BUF_INIT;
	enum number_reading reading = NUMBER_INVALID;
	bool negative = number_bare(&bare, text), is_number = is_hex(bare.data);
	double value = 0;

	if (table->has_semicolons && !marks.comma && !marks.point)
		marks.comma = marks.point = true;
	if (is_number)
		buf_adds(&digits, bare.data);
	else if (*bare.data && strchr(DIGITS ".", *bare.data) &&
		 !only_looks_numeric(table, bare.data))
		reading = number_read(bare.data, &marks, &value);
	if (reading == NUMBER_VALID)
		is_number = print_number(bare.data, value, &digits);
	if (is_number)
		buf_addf(out, "%s%s", negative ? "-" : "", digits.data);
	buf_release(&digits);
	buf_release(&bare);
	if (reading == NUMBER_AMBIGUOUS)
		return yaml_fail(cell, err,
				 "in '%s', %s could be thousands or decimals; write it without a "
				 "separator, or with a fourth decimal",
				 cell->name, text);
	return is_number;
}

/* A percentage is a share of the answer, unless that is a percentage too. */
static int add_within(const struct table_file *table, const struct yaml *within, const char *answer,
		      const char *number, struct buf *key, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = read_number(table, within, within->text, &text, err);
	double value = strtod(text.data, NULL);

	buf_release(&text);
	if (rc == 0 || value < 0)
		return yaml_fail(within, err, "'%s' must be a number from 0 up, not '%.60s'",
				 within->name, within->text);
	if (strchr(within->text, '%') && !strchr(answer, '%'))
		value *= fabs(strtod(number, NULL)) / 100;
	if (value > 0)
		buf_addf(key, ", within: %.15g", value);
	return rc < 0 ? -1 : 0;
}

static int add_text(const struct yaml *cell, const char *text, struct buf *key, struct err *err)
{
	struct iso_date date;
	enum date_reading reading = date_read(text, &date);
	char *plain;

	if (reading == DATE_AMBIGUOUS)
		return yaml_fail(
			cell, err,
			"the date %s could be read in two ways; write it as YYYY-MM-DD" AS_TEXT,
			text);
	if (text_starts(text, "#") &&
	    list_has(LIST("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"), text))
		return yaml_fail(cell, err, "the answer %s is a spreadsheet's error", text);
	plain = text_compose(reading == DATE_VALID ? date.text : text, false);
	yaml_quote(key, plain);
	free(plain);
	return 0;
}

static int add_set(const struct yaml *list, const struct yaml *cell, struct buf *key,
		   struct err *err)
{
	buf_adds(key, "set: [");
	for (size_t i = 0; i < list->count; i++) {
		if (!list->items[i].text)
			return yaml_fail(cell, err, "a list of answers must hold plain values");
		buf_adds(key, i ? ", " : "");
		if (add_text(cell, list->items[i].text, key, err) < 0)
			return -1;
	}
	buf_addc(key, ']');
	return 0;
}

/* Excel shows a long whole number as 1.23457E+15, and saves only that. */
static bool is_rounded(const char *text)
{
	const char *exponent = strstr(text, "E+");

	return exponent && strtol(exponent + 2, NULL, 10) >= 11;
}

static int add_value(const struct table_file *table, const struct yaml *cell, const char *text,
		     const struct yaml *within, struct buf *key, struct err *err)
{
	struct buf number = BUF_INIT;
	int rc = read_number(table, cell, text, &number, err);

	if (rc > 0 && !within && is_rounded(text)) {
		rc = yaml_fail(
			cell, err,
			"a spreadsheet has rounded %s; write all its digits, or give 'within'",
			text);
	} else if (rc > 0) {
		buf_addf(key, "number: %s", number.data);
		if (within && add_within(table, within, text, number.data, key, err) < 0)
			rc = -1;
	} else if (rc == 0) {
		buf_adds(key, "text: ");
		rc = add_text(cell, text, key, err);
	}
	buf_release(&number);
	return rc;
}

int table_answer_key(const struct table_file *table, const struct yaml *answer,
		     const struct yaml *within, const struct yaml *usual, struct buf *key,
		     struct err *err)
{
	const struct yaml *list = answer->type == YAML_LIST ? answer : NULL;
	struct arena arena = ARENA_INIT;
	struct buf text = BUF_INIT;
	struct err not_json;
	int rc = 0;

	buf_adds(&text, list ? "" : answer->text);
	buf_trim(&text);
	if (text_starts(text.data, "["))
		list = yaml_parse_json(&arena, answer, text.data, &not_json);
	buf_adds(key, "format: 1\nfacts:\n  - {id: answer, field: answer, ");
	if (list)
		rc = add_set(list, answer, key, err);
	else if (yaml_is_null(answer) || strcasecmp(text.data, "null") == 0)
		buf_adds(key, "unknown: true");
	else
		rc = add_value(table, answer, text.data, within ? within : usual, key, err);
	buf_adds(key, "}\n");
	if (rc == 0 && within)
		rc = yaml_fail(within, err, "'%s' goes with an answer that is a number",
			       within->name);
	buf_release(&text);
	arena_release(&arena);
	return rc < 0 ? -1 : 0;
}
