/* source_map.h: text that remembers where each piece came from, so that a match in a rewritten text
 * can be shown in the original. Pieces are added in the order of their origins. */
#ifndef SCORER_REPLY_SOURCE_MAP_H
#define SCORER_REPLY_SOURCE_MAP_H

#include <stdint.h>
#include <string.h>

#include "core/util/buf.h"
#include "core/util/pattern.h"

struct mapped {
	struct buf text;
	struct piece *pieces;
	size_t count, room;
};

#define MAPPED_INIT ((struct mapped){ BUF_INIT })

void mapped_release(struct mapped *mapped);
void mapped_clear(struct mapped *mapped);

/* Appends some text in place of the original's [start, end), which may be empty. */
void mapped_add(struct mapped *mapped, const char *text, size_t len, size_t start, size_t end);

static inline void mapped_put(struct mapped *mapped, const char *text, size_t start, size_t end)
{
	mapped_add(mapped, text, strlen(text), start, end);
}

/* Appends source[start, end) as it is. */
static inline void mapped_copy(struct mapped *mapped, const char *source, size_t start, size_t end)
{
	mapped_add(mapped, source + start, end - start, start, end);
}

/* Likewise, but typographic signs read as ASCII and odd bytes as U+FFFD. */
void mapped_copy_plain(struct mapped *mapped, const char *source, size_t start, size_t end);

/* Likewise, and a run of spaces reads as one. */
void mapped_copy_prose(struct mapped *mapped, const char *source, size_t start, size_t end);

/* From the text to the original, and back. */
struct span mapped_origin(const struct mapped *mapped, struct span span);
struct span mapped_locate(const struct mapped *mapped, struct span origin);

/* What a typographic minus, times, quote or space reads as; NULL for any other character. */
const char *typography_plain(uint32_t code);

#endif
