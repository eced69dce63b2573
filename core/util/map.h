/* map.h: a hash table from texts to pointers. Start from a zeroed one. It borrows its keys. */
#ifndef CORE_UTIL_MAP_H
#define CORE_UTIL_MAP_H

#include <stddef.h>

struct map_slot {
	const char *key; /* NULL in a free slot */
	void *value;
};

struct map {
	struct map_slot *slots;
	size_t size, count;
};

void map_release(struct map *map);

void *map_get(const struct map *map, const char *key); /* or NULL */
void map_set(struct map *map, const char *key, void *value);

#endif
