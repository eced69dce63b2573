#include "scorer/read/mapped.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"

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

static void add(struct mapped *mapped, const char *text, size_t len, size_t start, size_t end)
{
	struct piece piece = { { mapped->text.len, start }, { mapped->text.len + len, end } };

	if (!len)
		return;
	buf_add(&mapped->text, text, len);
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

void mapped_copy(struct mapped *mapped, const char *source, size_t start, size_t end)
{
	add(mapped, source + start, end - start, start, end);
}

void mapped_put(struct mapped *mapped, const char *text, size_t start, size_t end)
{
	add(mapped, text, strlen(text), start, end);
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

/* Where the run of printable ASCII at `at` ends. Most text is that, so go eight bytes a step. */
static size_t skip_printable(const char *source, size_t at, size_t end)
{
	const uint64_t ones = UINT64_MAX / 255;

	for (uint64_t bytes; at + sizeof(bytes) <= end; at += sizeof(bytes)) {
		memcpy(&bytes, source + at, sizeof(bytes));
		if ((bytes | (bytes - ones * ' ')) & ones * 0x80)
			break;
	}
	while (at < end && (signed char)source[at] >= ' ')
		at++;
	return at;
}

void mapped_copy_plain(struct mapped *mapped, const char *source, size_t start, size_t end)
{
	size_t at = start;

	while ((at = skip_printable(source, at, end)) < end) {
		uint32_t code;
		size_t size = text_char(source + at, end - at, &code);
		const char *plain = typography_plain(code);

		if (code == 0 || code == TEXT_REPLACEMENT)
			plain = "\xEF\xBF\xBD";
		else if (code >= '\t' && code <= '\r')
			plain = " ";
		if (plain) {
			mapped_copy(mapped, source, start, at);
			mapped_put(mapped, plain, at, at + size);
			start = at + size;
		}
		at += size;
	}
	mapped_copy(mapped, source, start, end);
}

/* Carries an offset from one side to the other. An end belongs to the byte before it. */
static size_t carry(const struct mapped *mapped, enum side from, size_t at, bool is_end)
{
	enum side to = from == TEXT ? ORIGIN : TEXT;
	size_t low = 0, high = mapped->count;
	const struct piece *piece;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (mapped->pieces[middle].end[from] + is_end <= at)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == mapped->count)
		return low ? mapped->pieces[low - 1].end[to] : 0;
	piece = &mapped->pieces[low];
	if (at <= piece->start[from])
		return is_end && low ? piece[-1].end[to] : piece->start[to];
	if (is_even(piece))
		return piece->start[to] + (at - piece->start[from]);
	return is_end ? piece->end[to] : piece->start[to];
}

static struct span carry_span(const struct mapped *mapped, enum side from, struct span span)
{
	size_t start = carry(mapped, from, span.start, false);
	size_t end = carry(mapped, from, span.end, true);

	return (struct span){ start, end < start ? start : end };
}

struct span mapped_origin(const struct mapped *mapped, struct span span)
{
	return carry_span(mapped, TEXT, span);
}

struct span mapped_locate(const struct mapped *mapped, struct span origin)
{
	return carry_span(mapped, ORIGIN, origin);
}
