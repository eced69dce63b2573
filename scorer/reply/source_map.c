#include "scorer/reply/source_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

enum side {
	TEXT,
	ORIGIN
};

/* Where both sides are equally long they correspond byte for byte, and otherwise only as wholes. */
struct piece {
	uint32_t start[2], end[2];
};

void mapped_release(struct mapped *mapped)
{
	buf_release(&mapped->text);
	free(mapped->pieces);
	*mapped = MAPPED_INIT;
}

void mapped_clear(struct mapped *mapped)
{
	buf_set_len(&mapped->text, 0);
	mapped->count = 0;
}

static bool is_even(const struct piece *piece)
{
	return piece->end[TEXT] - piece->start[TEXT] == piece->end[ORIGIN] - piece->start[ORIGIN];
}

void mapped_add(struct mapped *mapped, const char *text, size_t len, size_t start, size_t end)
{
	struct piece piece = { { mapped->text.len, start }, { mapped->text.len + len, end } };

	if (!len)
		return;
	if (mapped->text.cap - mapped->text.len <= len)
		buf_reserve(&mapped->text, len);
	memcpy(mapped->text.data + mapped->text.len, text, len);
	mapped->text.data[mapped->text.len += len] = '\0';
	if (mapped->count) {
		struct piece *last = &mapped->pieces[mapped->count - 1];

		if (last->end[ORIGIN] == start && is_even(last) && is_even(&piece)) {
			memcpy(last->end, piece.end, sizeof(piece.end));
			return;
		}
	}
	if (mapped->count == mapped->room) {
		mapped->room = mapped->room * 2 + 128;
		mapped->pieces = xrealloc(mapped->pieces, mapped->room, sizeof(piece));
	}
	mapped->pieces[mapped->count++] = piece;
}

const char *typography_plain(uint32_t code)
{
	static const struct {
		uint32_t first, last;
		const char *plain;
	} signs[] = {
		{ 0x00A0, 0x00A0, " " },  { 0x00AB, 0x00AB, "\"" }, { 0x00AD, 0x00AD, "" },
		{ 0x00BB, 0x00BB, "\"" }, { 0x00D7, 0x00D7, "*" },  { 0x2000, 0x200A, " " },
		{ 0x200B, 0x200B, "" },   { 0x2010, 0x2013, "-" },  { 0x2018, 0x201B, "'" },
		{ 0x201C, 0x201F, "\"" }, { 0x202F, 0x202F, " " },  { 0x205F, 0x205F, " " },
		{ 0x2060, 0x2060, "" },   { 0x2212, 0x2212, "-" },  { 0x2217, 0x2217, "*" },
		{ 0x2715, 0x2715, "*" },  { 0x2A2F, 0x2A2F, "*" },  { 0x3000, 0x3000, " " },
		{ 0xFEFF, 0xFEFF, "" },   { 0xFF0D, 0xFF0D, "-" },
	};

	for (size_t i = 0; i < COUNT(signs) && code >= signs[i].first; i++)
		if (code <= signs[i].last)
			return signs[i].plain;
	return NULL;
}

/* Where the run of printable ASCII and single spaces at `at` ends. Most text is that, so it goes
 * a machine word at a step; the steps overlap by a byte, to see every pair. */
static size_t skip_ordinary(const char *source, size_t at, size_t end)
{
	const uint64_t ones = UINT64_MAX / 255, highs = ones * 0x80;

	for (uint64_t bytes, spaces; at + sizeof(bytes) <= end; at += sizeof(bytes) - 1) {
		memcpy(&bytes, source + at, sizeof(bytes));
		spaces = ~(bytes + ones * (0x7F - ' '));
		if ((bytes | (bytes - ones * ' ') | (spaces & spaces >> 8)) & highs)
			break;
	}
	while (at < end && (source[at] & 0x80) == 0 && source[at] >= ' ' &&
	       (source[at] != ' ' || at + 1 == end || source[at + 1] != ' '))
		at++;
	return at;
}

static void copy_plain(struct mapped *mapped, const char *source, size_t start, size_t end,
		       bool squeeze)
{
	size_t at = start;

	while ((at = skip_ordinary(source, at, end)) < end) {
		uint32_t code;
		size_t size = text_char(source + at, end - at, &code);
		const char *plain = typography_plain(code);

		if (code == 0 || code == TEXT_REPLACEMENT)
			plain = "\xEF\xBF\xBD";
		else if ((code >= '\t' && code <= '\r') || (code == ' ' && squeeze))
			plain = " ";
		while (squeeze && code <= ' ' && code && plain && at + size < end &&
		       source[at + size] == ' ')
			size++;
		if (plain) {
			mapped_copy(mapped, source, start, at);
			mapped_put(mapped, plain, at, at + size);
			start = at + size;
		}
		at += size;
	}
	mapped_copy(mapped, source, start, end);
}

void mapped_copy_plain(struct mapped *mapped, const char *source, size_t start, size_t end)
{
	copy_plain(mapped, source, start, end, false);
}

void mapped_copy_prose(struct mapped *mapped, const char *source, size_t start, size_t end)
{
	copy_plain(mapped, source, start, end, true);
}

/* The first piece that ends after the offset, or the count. It has no branch to mispredict. */
static size_t piece_at(const struct mapped *mapped, enum side side, size_t at)
{
	size_t first = 0, count = mapped->count;

	for (size_t half; count > 1; count -= half) {
		half = count / 2;
		first += mapped->pieces[first + half - 1].end[side] <= at ? half : 0;
	}
	return first + (count && mapped->pieces[first].end[side] <= at);
}

/* Carries an offset in or before piece `i` to the other side. An end goes with the byte before it.
 */
static size_t carry(const struct mapped *mapped, size_t i, enum side from, size_t at, bool is_end)
{
	enum side to = from == TEXT ? ORIGIN : TEXT;
	const struct piece *piece;

	if (i == mapped->count)
		return i ? mapped->pieces[i - 1].end[to] : 0;
	piece = &mapped->pieces[i];
	if (at <= piece->start[from])
		return is_end && i ? piece[-1].end[to] : piece->start[to];
	if (is_even(piece))
		return piece->start[to] + (at - piece->start[from]);
	return is_end ? piece->end[to] : piece->start[to];
}

static struct span carry_span(const struct mapped *mapped, enum side from, struct span span)
{
	size_t i = piece_at(mapped, from, span.start);
	size_t start = carry(mapped, i, from, span.start, false), end;

	while (i < mapped->count && mapped->pieces[i].end[from] < span.end)
		i++;
	end = carry(mapped, i, from, span.end, true);
	return (struct span){ start, end < start || span.start == span.end ? start : end };
}

struct span mapped_origin(const struct mapped *mapped, struct span span)
{
	return carry_span(mapped, TEXT, span);
}

struct span mapped_locate(const struct mapped *mapped, struct span origin)
{
	return carry_span(mapped, ORIGIN, origin);
}
