/* Writes a tree of yaml.h, or a JSON value, as YAML. */
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "core/util/yaml.h"

struct writer {
	yaml_document_t document;
	yaml_rewrite_fn *rewrite;
	void *context;
};

static int add_scalar(struct writer *w, const char *text, bool plain)
{
	yaml_scalar_style_t style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;

	if (plain)
		style = YAML_PLAIN_SCALAR_STYLE;
	else if (strchr(text, '\n'))
		style = YAML_LITERAL_SCALAR_STYLE;
	return yaml_document_add_scalar(&w->document, NULL, (const yaml_char_t *)text, -1, style);
}

/* Returns the node's id, or 0 if it is dropped. */
static int add_node(struct writer *w, const char *field, const struct yaml *node)
{
	yaml_document_t *document = &w->document;
	int id;

	if (node->type == YAML_SCALAR) {
		const char *text = w->rewrite ? w->rewrite(w->context, field, node) : node->text;

		return text ? add_scalar(w, text, node->plain) : 0;
	}
	if (node->type == YAML_MAP)
		id = yaml_document_add_mapping(document, NULL,
					       node->flow ? YAML_FLOW_MAPPING_STYLE
							  : YAML_ANY_MAPPING_STYLE);
	else
		id = yaml_document_add_sequence(document, NULL,
						node->flow ? YAML_FLOW_SEQUENCE_STYLE
							   : YAML_ANY_SEQUENCE_STYLE);
	for (const struct yaml *item = node->items; item < node->items + node->count; item++) {
		const char *name = node->type == YAML_MAP ? item->name : "";
		char *inner = xformat("%s%s%s", field, *field && *name ? "." : "", name);
		int value = add_node(w, inner, item);

		if (value && node->type == YAML_MAP)
			yaml_document_append_mapping_pair(document, id, add_scalar(w, name, true),
							  value);
		else if (value)
			yaml_document_append_sequence_item(document, id, value);
		free(inner);
	}
	return id;
}

static int append(void *out, unsigned char *bytes, size_t len)
{
	buf_add(out, bytes, len);
	return 1;
}

void yaml_write(const struct yaml *root, yaml_rewrite_fn *rewrite, void *context, struct buf *out)
{
	struct writer w = { .rewrite = rewrite, .context = context };
	yaml_emitter_t emitter;

	if (!yaml_document_initialize(&w.document, NULL, NULL, NULL, 1, 1) ||
	    !yaml_emitter_initialize(&emitter))
		mem_need(NULL);
	add_node(&w, "", root);
	yaml_emitter_set_output(&emitter, append, out);
	yaml_emitter_set_unicode(&emitter, 1);
	yaml_emitter_set_width(&emitter, -1);
	if (!yaml_emitter_dump(&emitter, &w.document) || !yaml_emitter_close(&emitter))
		BUG("cannot write YAML: %s", emitter.problem);
	yaml_emitter_delete(&emitter);
}

static void from_json(struct arena *arena, const cJSON *value, struct yaml *node)
{
	struct yaml *items = arena_alloc(arena, (size_t)cJSON_GetArraySize(value), sizeof(*items));
	struct buf printed = BUF_INIT;

	*node = (struct yaml){ .type = YAML_SCALAR, .name = value->string, .items = items };
	if (cJSON_IsObject(value) || cJSON_IsArray(value)) {
		node->type = cJSON_IsObject(value) ? YAML_MAP : YAML_LIST;
		node->flow = true;
		for (const cJSON *item = value->child; item; item = item->next) {
			from_json(arena, item, &items[node->count++]);
			if (item->child)
				node->flow = false;
		}
	} else if (cJSON_IsString(value)) {
		node->text = value->valuestring;
	} else {
		json_print(&printed, value);
		node->text = arena_take(arena, buf_detach(&printed));
		node->plain = true;
	}
}

void yaml_write_json(const cJSON *value, struct buf *out)
{
	struct arena arena = ARENA_INIT;
	struct yaml root;

	from_json(&arena, value, &root);
	root.flow = false;
	yaml_write(&root, NULL, NULL, out);
	arena_release(&arena);
}

/* As JSON would, but YAML also forbids some characters that JSON leaves bare. */
void yaml_quote(struct buf *out, const char *text)
{
	buf_addc(out, '"');
	for (size_t at = 0, len = strlen(text), size; at < len; at += size) {
		uint32_t code;

		size = text_char(text + at, len - at, &code);
		if (code == '"' || code == '\\' || code == '\n')
			buf_addf(out, "\\%c", code == '\n' ? 'n' : (char)code);
		else if (code < ' ' || (code >= 0x7F && code <= 0xA0) ||
			 (code >= 0x2028 && code <= 0x202E) || (code >= 0xFEFF && code <= 0xFFFF))
			buf_addf(out, "\\u%04x", code);
		else
			buf_add(out, text + at, size);
	}
	buf_addc(out, '"');
}
