#include "report/viewer/entries.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "scorer/key/key.h"

/* Every value stays text, so that a number keeps its notation and its digits. */
static void add_rule(cJSON *parent, const char *name, const struct yaml *node)
{
	const char *const *others =
		LIST("id", "says", "accept", "reject", "secret", "weight", "scored");
	cJSON *value;

	if (node->type == YAML_SCALAR) {
		json_add_text(parent, name, node->text);
		return;
	}
	value = node->type == YAML_MAP ? json_add_object(parent, name)
				       : json_add_array(parent, name);
	for (const struct yaml *item = node->items; item < node->items + node->count; item++)
		if (node->type != YAML_MAP || !list_has(others, item->name))
			add_rule(value, node->type == YAML_MAP ? item->name : NULL, item);
}

static void add_key(cJSON *object, const struct key *key)
{
	for (const struct entry *e = key->entries; e < key->entries + key->entry_count; e++) {
		char *name = xformat("%s %s", role_name(e->role), e->id);
		cJSON *item = json_add_object(object, name);

		json_add_text(item, "says", text_same(e->says, e->id) ? NULL : e->says);
		if (e->kind != ENTRY_CATEGORY && e->node)
			add_rule(item, "rule", e->node);
		free(name);
	}
}

int entries_add(struct entries *entries, struct db *db, const char *question,
		const char *fingerprint, struct err *err)
{
	struct rows rows;

	if (!fingerprint || map_get(&entries->known, fingerprint))
		return 0;
	map_set(&entries->known, fingerprint, entries);
	rows = db_query(db, "keys/content",
			ARGS(DB_TEXT("question", question), DB_TEXT("fingerprint", fingerprint)));
	if (rows_next(&rows)) {
		struct err unreadable;
		size_t len;
		const char *content = rows_blob(&rows, "content", &len);
		struct key *key = key_parse(question, content ? content : "", len, &unreadable);

		if (key)
			add_key(json_add_object(entries->keys, fingerprint), key);
		key_free(key);
	}
	return rows_end(&rows, err);
}

void entries_release(struct entries *entries)
{
	map_release(&entries->known);
}
