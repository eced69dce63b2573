#include "core/util/map.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"

void map_release(struct map *map)
{
	free(map->slots);
	*map = (struct map){ 0 };
}

/* The slot that holds the key, or the free one where it belongs. The hash is FNV-1a. */
static struct map_slot *slot_for(const struct map *map, const char *key)
{
	uint64_t hash = 0xcbf29ce484222325;
	size_t at;

	for (const char *c = key; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
	at = (hash ^ hash >> 32) % map->size;
	while (map->slots[at].key && strcmp(map->slots[at].key, key) != 0)
		at = (at + 1) % map->size;
	return &map->slots[at];
}

void *map_get(const struct map *map, const char *key)
{
	return map->size ? slot_for(map, key)->value : NULL;
}

static void grow(struct map *map)
{
	struct map old = *map;

	map->size = old.size * 2 + 16;
	map->slots = xcalloc(map->size, sizeof(*map->slots));
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].key)
			*slot_for(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

void map_set(struct map *map, const char *key, void *value)
{
	struct map_slot *slot;

	if (map->count >= map->size / 2)
		grow(map);
	slot = slot_for(map, key);
	if (!slot->key)
		map->count++;
	*slot = (struct map_slot){ key, value };
}
