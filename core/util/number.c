#include "core/util/number.h"

#include <ctype.h>
#include <string.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

#define DIGITS "0123456789"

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

void decimal_marks_note(struct decimal_marks *marks, const char *text)
{
	const char *mark = text + strspn(text, DIGITS);

	if (mark == text || !*mark || !mark[1] || reads_both_ways(text))
		return;
	if (strspn(mark + 1, DIGITS) < strlen(mark + 1))
		return;
	if (*mark == ',')
		marks->comma = true;
	if (*mark == '.')
		marks->point = true;
}

/* The decimal mark of a number that reads both ways, or 0 if the file does not settle it. */
static char file_decimal_mark(const struct decimal_marks *marks, const char *text)
{
	if (marks->comma != marks->point)
		return marks->comma ? ',' : '.';
	return !marks->comma && strchr(text, '.') ? '.' : '\0';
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

static bool read_with_mark(const char *text, char decimal, double *value)
{
	struct buf plain = BUF_INIT;
	bool whole = true, good;

	for (const char *at = text; *at; at++) {
		if (whole && at > text && isdigit((unsigned char)at[-1]))
			at += separator_at(at, decimal);
		if (*at == decimal) {
			whole = false;
			buf_addc(&plain, '.');
		} else {
			/* A point that is not the decimal mark must spoil the number. */
			buf_addc(&plain, *at == '.' ? ',' : *at);
		}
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

bool number_bare(struct buf *bare, const char *text)
{
	bool negative;

	buf_adds(bare, text);
	buf_trim(bare);
	negative = text_starts(bare->data, "-") || text_starts(bare->data, "−");
	drop_prefix(bare, text_starts(bare->data, "−") ? "−" : negative ? "-" : "+");
	for (const char *const *sign = LIST("$", "€", "£", "¥"); *sign; sign++) {
		drop_prefix(bare, *sign);
		drop_suffix(bare, *sign);
	}
	drop_suffix(bare, "%");
	drop_suffix(bare, "\xC2\xA0");
	return negative;
}

enum number_reading number_read(const char *text, const struct decimal_marks *marks, double *value)
{
	struct buf bare = BUF_INIT;
	enum number_reading reading = NUMBER_VALID;
	bool percent;
	char decimal;

	buf_adds(&bare, text);
	drop_prefix(&bare, "'");
	drop_prefix(&bare, "$");
	drop_suffix(&bare, "$");
	percent = drop_suffix(&bare, "%");
	drop_suffix(&bare, "\xC2\xA0");
	if (reads_both_ways(bare.data))
		decimal = file_decimal_mark(marks, bare.data);
	else
		decimal = own_decimal_mark(bare.data);
	if (!decimal)
		reading = NUMBER_AMBIGUOUS;
	else if (!read_with_mark(bare.data, decimal, value))
		reading = NUMBER_INVALID;
	else if (percent)
		*value /= 100;
	buf_release(&bare);
	return reading;
}
