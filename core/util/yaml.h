/* yaml.h: the YAML (or JSON) files that people write, as trees that remember their lines.
 *
 * Load a file with yaml_load, then take each mapping apart with yaml_fields, which refuses unknown,
 * missing and ill-typed fields. A scalar is text until a field asks for something else, so `no`
 * and `1e3` are good names. Everything lives in the arena given. Every error is ERR_INPUT and
 * starts with FILE:LINE. */
#ifndef CORE_UTIL_YAML_H
#define CORE_UTIL_YAML_H

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "core/util/arena.h"
#include "core/util/buf.h"

#define YAML_MAX_BYTES ((size_t)4 << 20)
#define YAML_MAX_DEPTH 32
#define YAML_MAX_NODES 1000000 /* with aliases expanded */

enum yaml_type {
	YAML_SCALAR,
	YAML_LIST,
	YAML_MAP
};

struct yaml {
	enum yaml_type type;
	const char *file; /* as named in messages */
	const char *dir;  /* the file's folder, absolute */
	int line;
	const char *name; /* of a mapping's member, else NULL */
	const char *text; /* of a scalar: valid UTF-8 without NULs */
	bool plain;       /* a scalar without quotes */
	bool flow;        /* a list or mapping to be written on one line */
	const struct yaml *items;
	size_t count;
};

/* A list of texts. A file may give a single one without brackets. */
struct texts {
	const char *const *v; /* ended by NULL; itself NULL if the field was absent */
	size_t n;
	const struct yaml *node; /* for its line, and the folder that paths start from */
};

static inline const struct yaml *texts_node(const struct texts *texts, size_t i)
{
	return texts->node->type == YAML_LIST ? &texts->node->items[i] : texts->node;
}

enum field_type {
	FIELD_TEXT,    /* const char * */
	FIELD_NAME,    /* const char *, safe as a file name; see yaml_is_name */
	FIELD_CHOICE,  /* const char *, one of `choices` */
	FIELD_TEXTS,   /* struct texts */
	FIELD_BOOL,    /* bool */
	FIELD_INTEGER, /* long long, within `min` and `max` unless both are 0 */
	FIELD_NUMBER,  /* double, likewise */
	FIELD_FORMAT,  /* no `out`: the file's format, which must be 1 */
	FIELD_LIST,    /* const struct yaml *, a list */
	FIELD_MAP,     /* const struct yaml *, a mapping */
	FIELD_PAIRS,   /* const struct yaml *, a mapping of scalars */
	FIELD_ANY,     /* const struct yaml * */
};

struct field {
	const char *name;
	enum field_type type;
	void *out; /* left alone when the field is absent, so it can hold a default */
	bool required;
	double min, max;
	const char *const *choices;
};

/* Both read what text_decode reads. `name` stands for the file in messages. */
const struct yaml *yaml_load(struct arena *arena, const char *path, struct err *err);
const struct yaml *yaml_parse(struct arena *arena, const char *name, const char *bytes, size_t len,
			      struct err *err);

/* Reads valid UTF-8 as strict JSON. `place` gives its file, folder and first line. */
const struct yaml *yaml_parse_json(struct arena *arena, const struct yaml *place, const char *text,
				   struct err *err);

/* Reads a mapping by a table that ends with { 0 }. `what` names it in messages: "a set-up". */
int yaml_fields(struct arena *arena, const struct yaml *map, const char *what,
		const struct field *fields, struct err *err);

/* A mapping's member, or NULL. Takes NULL. */
const struct yaml *yaml_get(const struct yaml *map, const char *name);

/* The text of a mapping's member, or NULL. */
const char *yaml_text(const struct yaml *map, const char *name);

/* A new mapping: the members of `own`, then those of `base` that it does not give. `base` may be
 * NULL, and its members whose names are in `except` are left out. */
struct yaml *yaml_overlay(struct arena *arena, const struct yaml *own, const struct yaml *base,
			  const char *const *except);

/* A JSON value as a tree that stands at `place`. Frees the value. */
const struct yaml *yaml_of_json(struct arena *arena, const struct yaml *place, cJSON *value);

/* True for null or ~ without quotes. */
bool yaml_is_null(const struct yaml *node);

/* Letters of any script, digits and _ . + -, starting with a letter or digit; at most 64 bytes. */
bool yaml_is_name(const char *text);

/* The tree as JSON, which the caller frees. Plain numbers, true, false and null keep their type. */
cJSON *yaml_to_json(const struct yaml *node);

/* Gives the text to write for a scalar, or NULL to drop it. `field` is the names that lead to it,
 * such as "setups.agent.command". */
typedef const char *yaml_rewrite_fn(void *context, const char *field, const struct yaml *scalar);

/* Appends a tree, or a JSON value, as YAML. `rewrite` may be NULL. */
void yaml_write(const struct yaml *root, yaml_rewrite_fn *rewrite, void *context, struct buf *out);
void yaml_write_json(const cJSON *value, struct buf *out);

/* Appends a text in double quotes, on one line. */
void yaml_quote(struct buf *out, const char *text);

/* Sets an error at a node's line; evaluates to -1. */
void yaml_fail(const struct yaml *node, struct err *err, const char *format, ...) PRINTF(3, 4);
#define yaml_fail(...) (yaml_fail(__VA_ARGS__), err_failed())

/* Puts a node's file and line before an error that is already set; returns -1. */
static inline int yaml_blame(const struct yaml *node, struct err *err)
{
	return err_wrap(err, "%s:%d", node->file, node->line);
}

#endif
