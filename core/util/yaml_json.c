/* Reads JSON into the tree of yaml.h. libyaml would refuse some of its escapes, and cJSON alone
 * keeps neither lines nor the digits of a long number. So cJSON parses, and the text is then
 * walked in step with its values. */
#include <string.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "core/util/yaml.h"

struct walk {
	struct arena *arena;
	const char *at;
	struct yaml here;
};

static void skip_to_value(struct walk *walk)
{
	for (; *walk->at && ((unsigned char)*walk->at <= ' ' || strchr(",:]}", *walk->at));
	     walk->at++)
		if (*walk->at == '\n')
			walk->here.line++;
}

static void skip_string(struct walk *walk)
{
	for (walk->at++; *walk->at != '"'; walk->at++)
		if (*walk->at == '\\')
			walk->at++;
	walk->at++;
}

static void convert(struct walk *walk, const cJSON *value, struct yaml *node)
{
	skip_to_value(walk);
	*node = walk->here;
	node->name = arena_strdup(walk->arena, value->string);
	if (value->string) {
		skip_string(walk);
		skip_to_value(walk);
	}
	if (cJSON_IsObject(value) || cJSON_IsArray(value)) {
		struct yaml *items =
			arena_alloc(walk->arena, (size_t)cJSON_GetArraySize(value), sizeof(*items));

		walk->at++;
		node->type = cJSON_IsObject(value) ? YAML_MAP : YAML_LIST;
		node->items = items;
		for (const cJSON *item = value->child; item; item = item->next)
			convert(walk, item, &items[node->count++]);
	} else if (cJSON_IsString(value)) {
		skip_string(walk);
		node->text = arena_strdup(walk->arena, value->valuestring);
	} else {
		node->text = arena_memdup(walk->arena, walk->at, strcspn(walk->at, " \t\r\n,]}"));
		node->plain = true;
		walk->at += strlen(node->text);
	}
}

const struct yaml *yaml_parse_json(struct arena *arena, const struct yaml *place, const char *text,
				   struct err *err)
{
	struct walk walk = { arena, text, { YAML_SCALAR, place->file, place->dir, place->line } };
	cJSON *value = json_parse(text, strlen(text));
	struct yaml *root = arena_alloc(arena, 1, sizeof(*root));
	const char *end = text;

	if (value) {
		convert(&walk, value, root);
		cJSON_Delete(value);
		return root;
	}
	cJSON_Delete(cJSON_ParseWithOpts(text, &end, true));
	walk.here.line += text_line_at(text, (size_t)(end - text)) - 1;
	if (*end)
		yaml_fail(&walk.here, err, "this is not valid JSON, from about '%.*s'",
			  (int)text_cut(end, strcspn(end, "\n"), 30), end);
	else
		yaml_fail(&walk.here, err, "the JSON ends too early");
	return NULL;
}
