/* Takes typed values out of the tree of yaml.h. */
#include "core/util/yaml.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

void(yaml_fail)(const struct yaml *node, struct err *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	err_vset(err, ERR_INPUT, format, args);
	va_end(args);
	yaml_blame(node, err);
}

const struct yaml *yaml_get(const struct yaml *map, const char *name)
{
	for (size_t i = 0; map && map->type == YAML_MAP && i < map->count; i++)
		if (strcmp(map->items[i].name, name) == 0)
			return &map->items[i];
	return NULL;
}

bool yaml_is_null(const struct yaml *node)
{
	return node->plain && list_has(LIST("null", "Null", "NULL", "~"), node->text);
}

/* Beyond ASCII, all but the blocks of punctuation, symbols and selectors count as letters. */
static bool is_letter_or_digit(uint32_t code)
{
	if (code < 0x80)
		return isalnum((int)code);
	return code >= 0xC0 && !(code >= 0x2000 && code <= 0x3002) &&
	       !(code >= 0xFE00 && code <= 0xFFFF);
}

bool yaml_is_name(const char *text)
{
	size_t len = strlen(text);

	for (size_t at = 0, size; at < len; at += size) {
		uint32_t code;

		size = text_char(text + at, len - at, &code);
		if (!is_letter_or_digit(code) && !(at && strchr("_.+-", text[at])))
			return false;
	}
	return len > 0 && len <= 64;
}

static const char *curly_hint(const char *text)
{
	bool curly = text_starts(text, "“") || text_starts(text, "‘");

	return curly ? "; curly quotes do not quote in YAML, so use ' or \"" : "";
}

static int wrong(const struct yaml *node, const char *name, const char *wanted, struct err *err)
{
	if (!node->text)
		return yaml_fail(node, err, "'%s' must be %s, not a %s", name, wanted,
				 node->type == YAML_MAP
					 ? "mapping (quote text that holds \": \" or "
					   "starts with {)"
					 : "list");
	if (!*node->text)
		return yaml_fail(node, err, "'%s' must be %s, but is empty", name, wanted);
	return yaml_fail(node, err, "'%s' must be %s, not '%.80s'%s", name, wanted, node->text,
			 curly_hint(node->text));
}

/* A value that a word processor has put in curly quotes would silently keep them. */
static int check_text(const struct yaml *node, const char *name, struct err *err)
{
	if (node->type != YAML_SCALAR ||
	    (node->plain && *curly_hint(node->text) &&
	     (text_ends(node->text, "”") || text_ends(node->text, "’"))))
		return wrong(node, name, "text", err);
	return 0;
}

static int check_each_text(const struct yaml *node, struct err *err)
{
	for (size_t i = 0; i < node->count; i++) {
		const struct yaml *item = &node->items[i];

		if (check_text(item, item->name ? item->name : node->name, err) < 0)
			return -1;
	}
	return 0;
}

static int read_texts(struct arena *arena, const struct yaml *node, struct texts *out,
		      struct err *err)
{
	bool single = node->type == YAML_SCALAR;
	size_t count = single ? 1 : node->count;
	const char **texts;

	if (node->type == YAML_MAP || (single && node->plain && !*node->text))
		return wrong(node, node->name, "a list", err);
	if ((single ? check_text(node, node->name, err) : check_each_text(node, err)) < 0)
		return -1;
	texts = arena_alloc(arena, count + 1, sizeof(*texts));
	for (size_t i = 0; i < count; i++)
		texts[i] = single ? node->text : node->items[i].text;
	*out = (struct texts){ texts, count, node };
	return 0;
}

static int read_bool(const struct yaml *node, bool *out, struct err *err)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };

	for (size_t i = 0; node->text && i < COUNT(words); i++) {
		if (strcasecmp(node->text, words[i]) == 0) {
			*out = i % 2 == 1;
			return 0;
		}
	}
	return wrong(node, node->name, "true or false", err);
}

static int read_number(const struct yaml *node, const struct field *field, struct err *err)
{
	bool whole = field->type == FIELD_INTEGER;
	long long integer = 0;
	double value;

	if (!node->text || !text_number(node->text, &value) ||
	    (whole && !text_integer(node->text, &integer)))
		return wrong(node, node->name, whole ? "a whole number" : "a number, such as 1.5",
			     err);
	if (field->min < field->max && (value < field->min || value > field->max))
		return yaml_fail(node, err, "'%s' must be from %.15g to %.15g, not %.80s",
				 node->name, field->min, field->max, node->text);
	if (whole)
		*(long long *)field->out = integer;
	else
		*(double *)field->out = value;
	return 0;
}

static int read_text(const struct yaml *node, const struct field *field, struct err *err)
{
	if (field->type == FIELD_CHOICE) {
		struct buf choices = BUF_INIT;

		for (const char *const *choice = field->choices; node->text && *choice; choice++) {
			if (strcasecmp(*choice, node->text) == 0) {
				*(const char **)field->out = *choice;
				return 0;
			}
		}
		buf_adds(&choices, "one of ");
		list_join(&choices, field->choices, ", ");
		wrong(node, node->name, choices.data, err);
		buf_release(&choices);
		return -1;
	}
	if (field->type == FIELD_NAME && !(node->text && yaml_is_name(node->text)))
		return wrong(node, node->name, "a name of up to 64 letters, digits and _ . + -",
			     err);
	if (check_text(node, node->name, err) < 0)
		return -1;
	if (!*node->text && (node->plain || field->required))
		return wrong(node, node->name, "text", err);
	*(const char **)field->out = node->text;
	return 0;
}

static int read_tree(const struct yaml *node, const struct field *field, struct err *err)
{
	if (field->type == FIELD_LIST && node->type != YAML_LIST)
		return wrong(node, node->name, "a list", err);
	if ((field->type == FIELD_MAP || field->type == FIELD_PAIRS) && node->type != YAML_MAP)
		return wrong(node, node->name, "a mapping", err);
	if (field->type == FIELD_PAIRS && check_each_text(node, err) < 0)
		return -1;
	*(const struct yaml **)field->out = node;
	return 0;
}

static int read_field(struct arena *arena, const struct yaml *node, const struct field *field,
		      struct err *err)
{
	switch (field->type) {
	case FIELD_TEXT:
	case FIELD_NAME:
	case FIELD_CHOICE:
		return read_text(node, field, err);
	case FIELD_TEXTS:
		return read_texts(arena, node, field->out, err);
	case FIELD_BOOL:
		return read_bool(node, field->out, err);
	case FIELD_INTEGER:
	case FIELD_NUMBER:
		return read_number(node, field, err);
	case FIELD_FORMAT:
		return text_same(node->text, "1")
			       ? 0
			       : wrong(node, node->name, "1, the newest that this version reads",
				       err);
	default:
		return read_tree(node, field, err);
	}
}

static int unknown(const struct yaml *node, const char *what, const struct field *fields,
		   struct err *err)
{
	struct strvec names = STRVEC_INIT;

	for (; fields->name; fields++)
		strvec_push(&names, fields->name);
	if (strstr(node->name, "\xC2\xA0"))
		yaml_fail(node, err, "the line holds a no-break space; use ordinary spaces");
	else
		yaml_fail(node, err, "unknown field '%.80s' in %s; the nearest known is '%s'%s",
			  node->name, what, text_nearest(node->name, names.v),
			  curly_hint(node->name));
	strvec_release(&names);
	return -1;
}

int yaml_fields(struct arena *arena, const struct yaml *map, const char *what,
		const struct field *fields, struct err *err)
{
	if (map->type != YAML_MAP)
		return yaml_fail(map, err, "%s must be a mapping, with fields such as '%s:'", what,
				 fields->name);
	for (size_t i = 0; i < map->count; i++) {
		const struct field *field = fields;

		while (field->name && strcmp(field->name, map->items[i].name) != 0)
			field++;
		if (!field->name)
			return unknown(&map->items[i], what, fields, err);
		if (read_field(arena, &map->items[i], field, err) < 0)
			return -1;
	}
	for (; fields->name; fields++)
		if (fields->required && !yaml_get(map, fields->name))
			return yaml_fail(map, err, "%s lacks '%s'", what, fields->name);
	return 0;
}

cJSON *yaml_to_json(const struct yaml *node)
{
	cJSON *value;

	if (node->type == YAML_SCALAR) {
		value = node->plain ? json_parse_exact(node->text, strlen(node->text)) : NULL;
		return value ? value : mem_need(cJSON_CreateString(node->text));
	}
	value = mem_need(node->type == YAML_MAP ? cJSON_CreateObject() : cJSON_CreateArray());
	for (size_t i = 0; i < node->count; i++)
		json_add(value, node->items[i].name, yaml_to_json(&node->items[i]));
	return value;
}
