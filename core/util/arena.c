#include "core/util/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/buf.h"

#define BLOCK_UNITS 1024

struct arena_block {
	struct arena_block *next;
	size_t used, units;
	max_align_t data[];
};

void arena_release(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	struct arena_block *block = arena->blocks;
	size_t units;

	if (size && count > SIZE_MAX / 2 / size)
		return mem_need(NULL);
	units = (count * size + sizeof(max_align_t) - 1) / sizeof(max_align_t);
	if (!block || block->units - block->used < units) {
		size_t room = units > BLOCK_UNITS ? units : BLOCK_UNITS;

		block = xmalloc(sizeof(*block) + room * sizeof(max_align_t));
		*block = (struct arena_block){ .next = arena->blocks, .units = room };
		arena->blocks = block;
	}
	block->used += units;
	return memset(block->data + block->used - units, 0, count * size);
}

char *arena_memdup(struct arena *arena, const void *data, size_t len)
{
	char *copy = arena_alloc(arena, len + 1, 1);

	return len ? memcpy(copy, data, len) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_memdup(arena, text, strlen(text)) : NULL;
}

char *arena_take(struct arena *arena, char *text)
{
	char *copy = arena_strdup(arena, text);

	free(text);
	return copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	return arena_take(arena, buf_detach(&text));
}
