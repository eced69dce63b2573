/* Where sentences end. */
#include "scorer/reply/reply.h"

#include "scorer/reply/ascii.h"

#define MAX_QUOTATION 120

static bool is_abbreviation(const char *text, size_t start, size_t stop, char next)
{
	size_t first = stop;

	while (first > start && stop - first < 8 &&
	       (is_letter(text[first - 1]) || text[first - 1] == '.'))
		first--;
	if (is_listed(text + first, stop - first, "e.g i.e vs cf viz approx incl resp"))
		return true;
	return !is_upper(next) && is_listed(text + first, stop - first, "etc max min no ca esp");
}

/* Whether the mark at `stop` ends a sentence, given that the next word starts at `next`. */
static bool ends_sentence(const char *text, size_t start, size_t stop, size_t next)
{
	if (stop == start || text[stop - 1] == ' ')
		return false; /* an operator */
	if (text[stop] != '.' || text[stop - 1] == '.' || next > stop + 2)
		return !is_lower(text[next]) && (text[stop - 1] != '.' || is_upper(text[next]));
	return !is_abbreviation(text, start, stop, text[next]);
}

/* A short quotation is one piece, whatever stops it holds. Returns where to look next. */
static size_t skip_quotation(const char *text, size_t at, size_t end)
{
	size_t room = end - at - 1;
	const char *close = memchr(text + at + 1, '"', room < MAX_QUOTATION ? room : MAX_QUOTATION);

	if (!close || (at && !is_one_of(text[at - 1], " \n(")) || close == text + at + 1)
		return at + 1;
	return (size_t)(close - text) - 1;
}

/* The next stop or quotation mark, or `end`. It passes eight bytes at a step while none can
 * be one. */
static size_t next_mark(const char *text, size_t at, size_t end)
{
	const uint64_t ones = UINT64_MAX / 255;

	for (uint64_t bytes, found; at + sizeof(bytes) <= end; at += sizeof(bytes)) {
		memcpy(&bytes, text + at, sizeof(bytes));
		found = ((bytes ^ ones * '.') - ones) | ((bytes ^ ones * '!') - ones) |
			((bytes ^ ones * '?') - ones) | ((bytes ^ ones * '"') - ones);
		if (found & ones * 0x80)
			break;
	}
	while (at < end && text[at] != '.' && text[at] != '!' && text[at] != '?' && text[at] != '"')
		at++;
	return at;
}

size_t sentence_end(const struct reply *reply, size_t start, size_t end)
{
	const char *text = reply->forms[FORM_PLAIN].text.data;

	for (size_t at = start; (at = next_mark(text, at, end)) < end;) {
		size_t after = at + 1, code;

		if (text[at] == '"') {
			at = skip_quotation(text, at, end);
			continue;
		}
		while (after < end && is_one_of(text[after], "\"')]"))
			after++;
		if (after < end && text[after] == ' ' &&
		    ends_sentence(text, start, at, after + 1)) {
			code = reply_code_after(reply, at);
			if (code == reply->code.n || reply->code.v[code].start > at)
				return after;
		}
		at = after;
	}
	return end;
}

size_t sentence_cut(const char *text, size_t len)
{
	size_t cut = len - 1;

	for (size_t at = cut; at > len / 2; at--) {
		if (text[at] == ' ' && text[at - 1] == '.')
			return at;
		if (text[at] == ' ' && text[cut] != ' ')
			cut = at;
	}
	for (int back = 0; back < 3 && (text[cut] & 0xC0) == 0x80; back++)
		cut--;
	return cut;
}
