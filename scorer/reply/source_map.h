/* source_map.h: text that remembers where each piece came from, so that a match in a rewritten text
 * can be shown in the original. Pieces are added in the order of their origins. */
#ifndef SCORER_REPLY_SOURCE_MAP_H
#define SCORER_REPLY_SOURCE_MAP_H

#include <stdint.h>
#include <string.h>

#include "core/util/buf.h"
#include "core/util/pattern.h"

struct source_map {
	struct buf text;
	struct piece *pieces;
	size_t count, room;
};

#define SOURCE_MAP_INIT ((struct source_map){ BUF_INIT })

void source_map_release(struct source_map *map);
void source_map_clear(struct source_map *map);

/* Appends some text in place of the original's [start, end), which may be empty. */
void source_map_add(struct source_map *map, const char *text, size_t len, size_t start, size_t end);

static inline void source_map_put(struct source_map *map, const char *text, size_t start,
				  size_t end)
{
	source_map_add(map, text, strlen(text), start, end);
}

/* Appends source[start, end) as it is. */
static inline void source_map_copy(struct source_map *map, const char *source, size_t start,
				   size_t end)
{
	source_map_add(map, source + start, end - start, start, end);
}

/* Likewise, but typographic signs read as ASCII and odd bytes as U+FFFD. */
void source_map_copy_plain(struct source_map *map, const char *source, size_t start, size_t end);

/* Likewise, and a run of spaces reads as one. */
void source_map_copy_prose(struct source_map *map, const char *source, size_t start, size_t end);

/* From the text to the original, and back. */
struct span source_map_origin(const struct source_map *map, struct span span);
struct span source_map_locate(const struct source_map *map, struct span origin);

#endif
