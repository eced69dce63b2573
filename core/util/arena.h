/* arena.h: memory for many small objects that die together. Start from a zeroed struct. */
#ifndef CORE_UTIL_ARENA_H
#define CORE_UTIL_ARENA_H

#include "core/util/mem.h"

struct arena {
	struct arena_block *blocks;
};

#define ARENA_INIT ((struct arena){ NULL })

void arena_release(struct arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) NONNULL_RESULT;

char *arena_memdup(struct arena *arena, const void *data, size_t len) NONNULL_RESULT;
char *arena_format(struct arena *arena, const char *format, ...) PRINTF(2, 3) NONNULL_RESULT;

/* NULL gives NULL. */
char *arena_strdup(struct arena *arena, const char *text);

/* Moves a malloc'd string into the arena. NULL gives NULL. */
char *arena_take(struct arena *arena, char *text);

#endif
