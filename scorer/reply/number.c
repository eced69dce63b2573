#include "scorer/reply/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "scorer/reply/ascii.h"

#define MAX_SCALE 30

static const char units[] =
	"ms s us ns sec secs min mins m h hr hrs d b kb mb gb kib mib gib byte "
	"bytes bit bits char chars hz khz mhz x st nd rd th px pt c g kg km cm mm "
	"msec msecs usec nsec millis second seconds milliseconds minute minutes hour hours day "
	"days "
	"octets characters tb tib ghz bps kbps mbps fps rpm db v mv";
static const char c_suffixes[] = "u l ul lu ll ull llu f u8 u16 u32 u64 i32 i64 usize";

/* One number being read. */
struct scan {
	const char *text;
	size_t at;
	struct value value;
	bool overflow;
};

static unsigned digit_value(char c)
{
	return is_digit(c)    ? (unsigned)(c - '0')
	       : is_letter(c) ? (unsigned)(c | 0x20) - 'a' + 10
			      : 99;
}

static void push_digit(struct scan *s, unsigned digit, unsigned base)
{
	s->overflow |= __builtin_mul_overflow(s->value.digits, base, &s->value.digits);
	s->overflow |= __builtin_add_overflow(s->value.digits, digit, &s->value.digits);
}

static size_t take_digits(struct scan *s, unsigned base)
{
	size_t count = 0;

	for (; digit_value(s->text[s->at]) < base; count++) {
		push_digit(s, digit_value(s->text[s->at++]), base);
		if (base != 10 && s->text[s->at] == '_' && digit_value(s->text[s->at + 1]) < base)
			s->at++;
	}
	return count;
}

static bool is_group(const char *text, char separator)
{
	return text[0] == separator && is_digit(text[1]) && is_digit(text[2]) &&
	       is_digit(text[3]) && !is_digit(text[4]);
}

/* Takes ",192" after "8", unless the commas turn out to separate a list, as in 140,420,1260. */
static void take_groups(struct scan *s, size_t start, const char *separators)
{
	char separator = s->text[s->at];
	struct scan whole = *s;

	if (s->at - start > 3 || s->text[start] == '0' || !is_one_of(separator, separators) ||
	    (start > 1 && s->text[start - 1] == separator && is_digit(s->text[start - 2])))
		return;
	while (is_group(whole.text + whole.at, separator)) {
		whole.at++;
		take_digits(&whole, 10);
	}
	if (separator == ' ' || whole.text[whole.at] != separator ||
	    !is_digit(whole.text[whole.at + 1]))
		*s = whole;
}

static void take_fraction(struct scan *s)
{
	const char *text = s->text;
	long scale = 0;
	char *end;

	if (text[s->at] == '.' && is_digit(text[s->at + 1])) {
		s->at++;
		scale = (long)take_digits(s, 10);
	}
	if ((text[s->at] | 0x20) == 'e' &&
	    is_digit(text[s->at + 1 + is_one_of(text[s->at + 1], "+-")])) {
		long exponent = strtol(text + s->at + 1, &end, 10);

		s->overflow |= exponent < -MAX_SCALE || exponent > MAX_SCALE;
		scale -= s->overflow ? 0 : exponent;
		s->at = (size_t)(end - text);
	}
	for (; scale < 0; scale++)
		push_digit(s, 0, 10);
	for (; scale > 0 && s->value.digits % 10 == 0; scale--)
		s->value.digits /= 10;
	s->overflow |= scale > MAX_SCALE;
	s->value.scale = (uint8_t)scale;
}

/* 0x2a, \x2a, 0b101010, 0o52 and 2Ah. */
static bool take_other_base(struct scan *s)
{
	const char *text = s->text + s->at;
	char mark = (char)(text[1] | 0x20);
	unsigned base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 0;
	size_t digits = 0, letters = 0;

	if (base && is_one_of(text[0], "0\\") && digit_value(text[2]) < base) {
		s->at += 2;
		take_digits(s, base);
		return true;
	}
	for (; digit_value(text[digits]) < 16; digits++)
		letters += is_letter(text[digits]);
	if (!letters || text[digits] != 'h' || is_alnum(text[digits + 1]))
		return false;
	take_digits(s, 16);
	s->at++;
	return true;
}

static size_t word_end(const char *text, size_t at)
{
	while (is_alnum(text[at]) || text[at] == '_')
		at++;
	return at;
}

/* The end of a name, with the parts that dots join to it: go1.22.3, 10.0.0.1. */
static size_t name_end(const char *text, size_t at)
{
	while (at = word_end(text, at), text[at] == '.' && is_digit(text[at + 1]))
		at++;
	return at;
}

struct span word_before(const char *text, size_t at)
{
	struct span word = { at, at };

	if (at && is_one_of(text[at - 1], " -"))
		word.start = word.end = at - 1;
	while (word.start && word.end - word.start < 16 && is_alnum(text[word.start - 1]))
		word.start--;
	return word;
}

/* SHA-256 and Adler-32 are names; n-1, mod-13 and 1-300 are not. */
static bool ends_name(const char *text, size_t at)
{
	struct span before;
	const char *word;
	size_t len;

	if (!at || text[at - 1] != '-')
		return false;
	before = word_before(text, at);
	word = text + before.start;
	len = before.end - before.start;
	if (is_listed(word, len, "sha crc adler fletcher fnv md aes utf ucs iso ieee rfc x86 non"))
		return true;
	return len > 2 && is_upper(word[0]) && is_upper(word[len - 1]) &&
	       !is_listed(word, len, "rot mod xor len max");
}

static void add(struct numbers *numbers, const char *text, struct number number)
{
	size_t start = number.text.start;
	struct span before;

	if (ends_name(text, start))
		return;
	if (number.value.digits && start && text[start - 1] == '-' &&
	    (start == 1 || !(is_alnum(text[start - 2]) || is_one_of(text[start - 2], ")]'%")))) {
		number.value.negative = true;
		number.text.start--;
	} else if (number.value.digits && start > 5 && is_one_of(text[start - 2], "se")) {
		before = word_before(text, start);
		/* "minus 40" may be a value or a subtraction. */
		if (is_listed(text + before.start, before.end - before.start, "minus negative"))
			APPEND(*numbers,
			       (struct number){ { number.value.digits, number.value.scale, true },
						{ before.start, number.text.end } });
	}
	APPEND(*numbers, number);
}

/* Reads the digits at `start`, adds them if they stand alone, and returns where their word ends. */
static size_t read_digits(struct numbers *numbers, const char *text, size_t start,
			  const char *separators)
{
	struct scan s = { text, start };
	size_t end;

	if (!take_other_base(&s)) {
		take_digits(&s, 10);
		take_groups(&s, start, separators);
		take_fraction(&s);
	}
	end = name_end(text, s.at);
	if (end > s.at && is_listed(text + s.at, end - s.at, c_suffixes))
		s.at = end;
	if (start && text[start - 1] == '%' && end == s.at + 1)
		return end; /* the width of a format, as in %31s */
	if (!s.overflow && (end == s.at || is_listed(text + s.at, end - s.at, units)))
		add(numbers, text, (struct number){ s.value, { start, s.at } });
	return end;
}

/* Thousands can be set off by spaces, and in [1,300] or f(1,300) the comma may be a list's. */
static size_t read_figure(struct numbers *numbers, const char *text, size_t start)
{
	size_t stop = start;
	bool in_list =
		start && (is_one_of(text[start - 1], "[{") ||
			  (start > 1 && text[start - 1] == '(' && is_alnum(text[start - 2])));

	while (is_digit(text[stop]))
		stop++;
	if (is_group(text + stop, ' ') || (in_list && is_group(text + stop, ','))) {
		read_digits(numbers, text, start, " ,");
		return read_digits(numbers, text, start, "");
	}
	return read_digits(numbers, text, start, ",_'");
}

static size_t read_word(struct numbers *numbers, const char *text, size_t start)
{
	struct number number = { .text.start = start };

	number.text.end = number_in_words(text, start, &number.value.digits);
	if (number.text.end == start)
		return name_end(text, start);
	add(numbers, text, number);
	return number.text.end;
}

void numbers_find(struct numbers *numbers, const char *text, struct range range)
{
	for (size_t at = range.start; at < range.end;) {
		char c = text[at];

		if (is_letter(c) || c == '_')
			at = read_word(numbers, text, at);
		else if (is_digit(c) ||
			 (c == '\\' && text[at + 1] == 'x' && digit_value(text[at + 2]) < 16) ||
			 (c == '.' && is_digit(text[at + 1]) &&
			  (!at || is_one_of(text[at - 1], " \n(="))))
			at = read_figure(numbers, text, at);
		else
			at++;
	}
}

bool value_parse(const char *text, struct value *value)
{
	struct numbers numbers = { 0 };
	size_t len = strlen(text);
	bool whole;

	numbers_find(&numbers, text, (struct range){ 0, len });
	whole = numbers.n && numbers.v[0].text.start == 0 && numbers.v[0].text.end == len;
	if (whole)
		*value = numbers.v[0].value;
	free(numbers.v);
	return whole;
}

bool value_same(struct value a, struct value b)
{
	return a.digits == b.digits && a.scale == b.scale && a.negative == b.negative;
}

double value_real(struct value value)
{
	double size =
		value.scale ? (double)value.digits / pow(10, value.scale) : (double)value.digits;

	return value.negative ? -size : size;
}

void value_print(struct buf *out, struct value value)
{
	char digits[MAX_SCALE + 24];
	int len = snprintf(digits, sizeof(digits), "%0*" PRIu64, value.scale % (MAX_SCALE + 1) + 1,
			   value.digits);

	buf_addf(out, "%s%.*s", value.negative ? "-" : "", len - value.scale, digits);
	if (value.scale)
		buf_addf(out, ".%s", digits + len - value.scale);
}
