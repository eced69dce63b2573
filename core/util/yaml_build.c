/* Makes trees that no file holds. */
#include <string.h>

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/yaml.h"

const char *yaml_text(const struct yaml *map, const char *name)
{
	const struct yaml *node = yaml_get(map, name);

	return node ? node->text : NULL;
}

struct yaml *yaml_overlay(struct arena *arena, const struct yaml *own, const struct yaml *base,
			  const char *const *except)
{
	size_t room = own->count + (base ? base->count : 0);
	struct yaml *items = arena_alloc(arena, room + 1, sizeof(*items)), *root = &items[room];

	*root = *own;
	root->items = items;
	for (size_t i = 0; i < own->count; i++)
		items[i] = own->items[i];
	for (size_t i = 0; base && i < base->count; i++)
		if (!yaml_get(own, base->items[i].name) && !list_has(except, base->items[i].name))
			items[root->count++] = base->items[i];
	return root;
}

const struct yaml *yaml_of_json(struct arena *arena, const struct yaml *place, cJSON *value)
{
	struct buf text = BUF_INIT;
	const struct yaml *tree;
	struct err err;

	json_print(&text, value);
	tree = yaml_parse_json(arena, place, text.data, &err);
	if (!tree)
		BUG("printed JSON does not parse: %s", err.msg);
	buf_release(&text);
	cJSON_Delete(value);
	return tree;
}
