#include "scorer/reply/source_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/reply/typography.h"
#include "core/util/text.h"

enum side {
	TEXT,
	ORIGIN
};

/* Where both sides are equally long they correspond byte for byte, and otherwise only as wholes. */
struct piece {
	uint32_t start[2], end[2];
};

void source_map_release(struct source_map *map)
{
	buf_release(&map->text);
	free(map->pieces);
	*map = SOURCE_MAP_INIT;
}

void source_map_clear(struct source_map *map)
{
	buf_set_len(&map->text, 0);
	map->count = 0;
}

static bool is_even(const struct piece *piece)
{
	return piece->end[TEXT] - piece->start[TEXT] == piece->end[ORIGIN] - piece->start[ORIGIN];
}

void source_map_add(struct source_map *map, const char *text, size_t len, size_t start, size_t end)
{
	struct piece piece = { { map->text.len, start }, { map->text.len + len, end } };

	if (!len)
		return;
	if (map->text.cap - map->text.len <= len)
		buf_reserve(&map->text, len);
	memcpy(map->text.data + map->text.len, text, len);
	map->text.data[map->text.len += len] = '\0';
	if (map->count) {
		struct piece *last = &map->pieces[map->count - 1];

		if (last->end[ORIGIN] == start && is_even(last) && is_even(&piece)) {
			memcpy(last->end, piece.end, sizeof(piece.end));
			return;
		}
	}
	if (map->count == map->room) {
		map->room = map->room * 2 + 128;
		map->pieces = xrealloc(map->pieces, map->room, sizeof(piece));
	}
	map->pieces[map->count++] = piece;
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

static void copy_plain(struct source_map *map, const char *source, size_t start, size_t end,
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
			source_map_copy(map, source, start, at);
			source_map_put(map, plain, at, at + size);
			start = at + size;
		}
		at += size;
	}
	source_map_copy(map, source, start, end);
}

void source_map_copy_plain(struct source_map *map, const char *source, size_t start, size_t end)
{
	copy_plain(map, source, start, end, false);
}

void source_map_copy_prose(struct source_map *map, const char *source, size_t start, size_t end)
{
	copy_plain(map, source, start, end, true);
}

/* The first piece that ends after the offset, or the count. It has no branch to mispredict. */
static size_t piece_at(const struct source_map *map, enum side side, size_t at)
{
	size_t first = 0, count = map->count;

	for (size_t half; count > 1; count -= half) {
		half = count / 2;
		first += map->pieces[first + half - 1].end[side] <= at ? half : 0;
	}
	return first + (count && map->pieces[first].end[side] <= at);
}

/* Carries an offset in or before piece `i` to the other side. An end goes with the byte
 * before it. */
static size_t carry(const struct source_map *map, size_t i, enum side from, size_t at, bool is_end)
{
	enum side to = from == TEXT ? ORIGIN : TEXT;
	const struct piece *piece;

	if (i == map->count)
		return i ? map->pieces[i - 1].end[to] : 0;
	piece = &map->pieces[i];
	if (at <= piece->start[from])
		return is_end && i ? piece[-1].end[to] : piece->start[to];
	if (is_even(piece))
		return piece->start[to] + (at - piece->start[from]);
	return is_end ? piece->end[to] : piece->start[to];
}

static struct span carry_span(const struct source_map *map, enum side from, struct span span)
{
	size_t i = piece_at(map, from, span.start);
	size_t start = carry(map, i, from, span.start, false), end;

	while (i < map->count && map->pieces[i].end[from] < span.end)
		i++;
	end = carry(map, i, from, span.end, true);
	return (struct span){ start, end < start || span.start == span.end ? start : end };
}

struct span source_map_origin(const struct source_map *map, struct span span)
{
	return carry_span(map, TEXT, span);
}

struct span source_map_locate(const struct source_map *map, struct span origin)
{
	return carry_span(map, ORIGIN, origin);
}
