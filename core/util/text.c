#include "core/util/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_surrogate(uint32_t code)
{
	return code >= 0xD800 && code <= 0xDFFF;
}

size_t text_char(const char *text, size_t len, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
	uint32_t value = bytes[0] & (0x7Fu >> size);

	*code = bytes[0] < 0x80 ? bytes[0] : TEXT_REPLACEMENT;
	if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > len)
		return 1;
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xC0) != 0x80)
			return 1;
		value = value << 6 | (bytes[i] & 0x3F);
	}
	if (value < least[size] || value > 0x10FFFF || is_surrogate(value))
		return 1;
	*code = value;
	return size;
}

void text_add_char(struct buf *out, uint32_t code)
{
	static const unsigned lead[] = { 0, 0xC0, 0xE0, 0xF0 };
	int more;

	if (code > 0x10FFFF || is_surrogate(code))
		code = TEXT_REPLACEMENT;
	more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	buf_addc(out, (int)(lead[more] | code >> 6 * more));
	while (more--)
		buf_addc(out, (int)(0x80 | (code >> 6 * more & 0x3F)));
}

size_t text_valid_len(const char *text, size_t len)
{
	size_t at = 0;

	while (at < len) {
		uint32_t code;
		size_t size = 1;

		if ((signed char)text[at] <= 0 &&
		    (size = text_char(text + at, len - at, &code)) == 1)
			break;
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

/* Which byte of a UTF-16 unit is the high one, or -1 if this is not UTF-16. Without a BOM, the
 * sign is that most of the first units have a zero in the same half, and next to none the other. */
static int utf16_high_byte(const unsigned char *bytes, size_t len)
{
	size_t zeros[2] = { 0, 0 }, units = len / 2 < 64 ? len / 2 : 64;

	if (len >= 2 && bytes[0] + bytes[1] == 0xFF + 0xFE)
		return bytes[0] == 0xFF;
	if (len % 2 || units < 2)
		return -1;
	for (size_t i = 0; i < units * 2; i++)
		zeros[i % 2] += bytes[i] == 0;
	for (int high = 0; high < 2; high++)
		if (zeros[high] * 4 > units * 3 && zeros[!high] * 8 < units)
			return high;
	return -1;
}

static void from_utf16(struct buf *text, int high)
{
	const unsigned char *bytes = (const unsigned char *)text->data;
	struct buf out = BUF_INIT;

	for (size_t i = 0; i + 1 < text->len; i += 2) {
		uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + !high];

		if ((code & 0xFC00) == 0xD800 && i + 3 < text->len &&
		    (bytes[i + 2 + high] & 0xFC) == 0xDC) {
			i += 2;
			code = 0x10000 + ((code & 0x3FF) << 10 | (bytes[i + high] & 3u) << 8 |
					  bytes[i + !high]);
		}
		text_add_char(&out, code);
	}
	buf_release(text);
	*text = out;
}

void text_decode(struct buf *text)
{
	int high = utf16_high_byte((const unsigned char *)text->data, text->len);
	size_t kept = 0;

	if (high >= 0)
		from_utf16(text, high);
	while (text_starts(text->data, "\xEF\xBB\xBF"))
		buf_drop(text, 3);
	for (size_t i = 0; i < text->len; i++) {
		if (text->data[i] != '\r')
			text->data[kept++] = text->data[i];
		else if (text->data[i + 1] != '\n')
			text->data[kept++] = '\n';
	}
	buf_set_len(text, kept);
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

static size_t char_width(uint32_t code)
{
	static const uint32_t ranges[][3] = {
		{ 0x0300, 0x036F, 0 },   { 0x1100, 0x115F, 2 }, { 0x200B, 0x200F, 0 },
		{ 0x2E80, 0xA4CF, 2 },   { 0xAC00, 0xD7A3, 2 }, { 0xF900, 0xFAFF, 2 },
		{ 0xFE00, 0xFE0F, 0 },   { 0xFF00, 0xFF60, 2 }, { 0x1F300, 0x1FAFF, 2 },
		{ 0x20000, 0x3FFFD, 2 },
	};

	for (size_t i = 0; i < COUNT(ranges) && code >= ranges[i][0]; i++)
		if (code <= ranges[i][1])
			return ranges[i][2];
	return 1;
}

/* The bytes of `text` that fit in `columns`, and in *width the columns that they take. */
static size_t fit(const char *text, size_t columns, size_t *width)
{
	size_t at = 0, len = strlen(text);

	for (*width = 0; at < len;) {
		uint32_t code;
		size_t size = text_char(text + at, len - at, &code);

		if (*width + char_width(code) > columns)
			break;
		*width += char_width(code);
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

/* Edit distance over the first bytes, ignoring case; swapping two neighbours is one edit. */
static size_t distance(const char *a, const char *b)
{
	enum {
		MAX = 40
	};
	size_t cost[MAX + 1][MAX + 1], rows = strnlen(a, MAX), columns = strnlen(b, MAX);

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			size_t best = i + j;

			if (i && j) {
				best = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) !=
							     tolower((unsigned char)b[j - 1]));
				best = cost[i - 1][j] < best ? cost[i - 1][j] + 1 : best;
				best = cost[i][j - 1] < best ? cost[i][j - 1] + 1 : best;
			}
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
			    cost[i - 2][j - 2] < best)
				best = cost[i - 2][j - 2] + 1;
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
