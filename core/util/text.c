#include "core/util/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#define UTF8_BOM "\xEF\xBB\xBF"
#define UTF8_MAX_BYTES 4
#define COMPARED_BYTES 40 /* of a word, by text_nearest */

size_t text_char(const char *text, size_t len, uint32_t *code)
{
	utf8proc_int32_t decoded;
	utf8proc_ssize_t size =
		utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)len, &decoded);

	if (size <= 0) {
		*code = TEXT_REPLACEMENT;
		return 1;
	}
	*code = (uint32_t)decoded;
	return (size_t)size;
}

void text_add_char(struct buf *out, uint32_t code)
{
	utf8proc_uint8_t bytes[UTF8_MAX_BYTES];

	if (!utf8proc_codepoint_valid((utf8proc_int32_t)code))
		code = TEXT_REPLACEMENT;
	buf_add(out, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)code, bytes));
}

size_t text_valid_len(const char *text, size_t len)
{
	size_t at = 0;

	while (at < len && text[at]) {
		uint32_t code;
		size_t size = 1;

		if (!isascii(text[at])) {
			size = text_char(text + at, len - at, &code);
			if (size == 1)
				break;
		}
		at += size;
	}
	return at;
}

size_t text_cut(const char *text, size_t len, size_t max)
{
	if (len <= max)
		return len;
	for (int back = 0; back < 3 && max && (text[max] & 0xC0) == 0x80; back++)
		max--;
	return max;
}

void text_clean(struct buf *out, const char *text, size_t len)
{
	for (;;) {
		size_t good = text_valid_len(text, len);

		buf_add(out, text, good);
		if (good == len)
			return;
		text_add_char(out, TEXT_REPLACEMENT);
		text += good + 1;
		len -= good + 1;
	}
}

void text_unify_lines(struct buf *text)
{
	size_t at = 0, kept = 0;

	while (text_starts(text->data + at, UTF8_BOM))
		at += strlen(UTF8_BOM);
	for (; at < text->len; at++) {
		if (text->data[at] != '\r')
			text->data[kept++] = text->data[at];
		else if (text->data[at + 1] != '\n')
			text->data[kept++] = '\n';
	}
	buf_set_len(text, kept);
}

int text_line_at(const char *text, size_t offset)
{
	int line = 1;

	for (size_t i = 0; i < offset; i++)
		if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
			line++;
	return line;
}

/* Replaces the text with as much of it as converts. */
static int convert_utf16(struct buf *text, const char *name, struct err *err)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	struct buf out = BUF_INIT;
	size_t unread = text->len, room = 2 * text->len;
	char *from = text->data, *to;

	if ((intptr_t)converter == -1)
		return err_sys(err, "cannot convert %s from UTF-16", name);
	to = buf_reserve(&out, room);
	iconv(converter, &from, &unread, &to, &room);
	iconv_close(converter);
	buf_set_len(&out, (size_t)(to - out.data));
	buf_release(text);
	*text = out;
	if (unread)
		return err_set(err, ERR_INPUT,
			       "%s:%d: this is not valid UTF-16; save the file as UTF-8", name,
			       text_line_at(text->data, text->len));
	return 0;
}

int text_to_utf8(struct buf *text, const char *name, struct err *err)
{
	bool utf16 = text_starts(text->data, "\xFF\xFE") || text_starts(text->data, "\xFE\xFF");
	size_t valid;

	if (utf16 && convert_utf16(text, name, err) < 0)
		return -1;
	valid = text_valid_len(text->data, text->len);
	if (valid == text->len)
		return 0;
	return err_set(err, ERR_INPUT,
		       "%s:%d: byte 0x%02X is not UTF-8 text; save the file as UTF-8 (in a "
		       "spreadsheet, as \"CSV UTF-8\")",
		       name, text_line_at(text->data, valid), (unsigned char)text->data[valid]);
}

int text_decode(struct buf *text, const char *name, struct err *err)
{
	if (text_to_utf8(text, name, err) < 0)
		return -1;
	text_unify_lines(text);
	return 0;
}

void text_safe(struct buf *out, const char *text, size_t len)
{
	for (size_t at = 0, size; at < len; at += size) {
		uint32_t code;

		size = text_char(text + at, len - at, &code);
		if ((code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0))
			buf_addf(out, "\\x%02x", code);
		else if ((code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069))
			buf_addf(out, "\\u%04x", code);
		else
			text_add_char(out, code);
	}
}

/* The bytes of `text` that fit in `columns`, and in *width the columns that they take. */
static size_t fit(const char *text, size_t columns, size_t *width)
{
	size_t at = 0, len = strlen(text);

	for (*width = 0; at < len;) {
		uint32_t code;
		size_t size = text_char(text + at, len - at, &code);
		size_t char_width = (size_t)utf8proc_charwidth((utf8proc_int32_t)code);

		if (*width + char_width > columns)
			break;
		*width += char_width;
		at += size;
	}
	return at;
}

size_t text_width(const char *text)
{
	size_t width;

	fit(text, SIZE_MAX, &width);
	return width;
}

void text_brief(struct buf *out, const char *text, size_t columns)
{
	struct buf line = BUF_INIT;
	size_t width;

	text_safe(&line, text, strnlen(text, columns * 8 + 8));
	for (size_t i = 0; i < line.len; i++)
		if (line.data[i] == '\n' || line.data[i] == '\t')
			line.data[i] = ' ';
	if (fit(line.data, columns, &width) < line.len) {
		buf_set_len(&line, fit(line.data, columns > 3 ? columns - 3 : 0, &width));
		buf_adds(&line, "...");
	}
	buf_add(out, line.data, line.len);
	buf_release(&line);
}

void text_shell_word(struct buf *out, const char *word)
{
	const char *c = word;

	while (*c && (isalnum((unsigned char)*c) || strchr("_-+=./:,@%", *c)))
		c++;
	if (*word && !*c) {
		buf_adds(out, word);
		return;
	}
	buf_addc(out, '\'');
	for (c = word; *c; c++) {
		if (*c == '\'')
			buf_adds(out, "'\\'");
		buf_addc(out, *c);
	}
	buf_addc(out, '\'');
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Edit distance, ignoring case; swapping two neighbours is one edit. */
static size_t distance(const char *a, const char *b)
{
	size_t cost[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
	size_t rows = strnlen(a, COMPARED_BYTES), columns = strnlen(b, COMPARED_BYTES);

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			size_t best = i + j;

			if (i && j) {
				best = cost[i - 1][j - 1];
				if (strncasecmp(a + i - 1, b + j - 1, 1) != 0)
					best++;
				best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
			}
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = smaller(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

const char *text_nearest(const char *word, const char *const *names)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;

	for (; *names; names++) {
		/* An abbreviation comes just after a slip of one key. */
		size_t score = 2 * distance(word, *names);

		if (score > 3 && strlen(word) >= 3 && text_starts(*names, word))
			score = 3;
		if (score < least) {
			least = score;
			nearest = *names;
		}
	}
	return nearest;
}

bool text_starts(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
	size_t len = strlen(text), tail = strlen(suffix);

	return len >= tail && strcmp(text + len - tail, suffix) == 0;
}

bool text_same(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *text_find(const char *text, size_t len, const char *needle, size_t needle_len)
{
	return memmem(text, len, needle, needle_len);
}

bool text_number(const char *text, double *value)
{
	char *end;

	if (!*text || text[strspn(text, "0123456789+-.eE")])
		return false;
	*value = strtod(text, &end);
	return !*end && isfinite(*value);
}

bool text_integer(const char *text, long long *value)
{
	char *end;

	errno = 0;
	*value = strtoll(text, &end, 10);
	return *text && !isspace((unsigned char)*text) && !*end && !errno;
}

const char *text_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

static utf8proc_int32_t plain_space(utf8proc_int32_t code, void *unused)
{
	(void)unused;
	return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' ' : code;
}

char *text_compose(const char *text, bool fold)
{
	utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
				    UTF8PROC_IGNORE | (fold ? UTF8PROC_CASEFOLD : 0);
	utf8proc_uint8_t *composed = NULL;

	utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &composed, options, plain_space,
			    NULL);
	return composed ? (char *)composed : xstrdup(text);
}
