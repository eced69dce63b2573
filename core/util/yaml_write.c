/* Writes the tree of doc.h out again. */
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/util/buf.h"
#include "core/util/yaml.h"

struct writer {
	yaml_document_t document;
	yaml_rewrite_fn *rewrite;
	void *context;
};

static int add_scalar(struct writer *w, const char *text, bool plain)
{
	yaml_scalar_style_t style = plain                ? YAML_PLAIN_SCALAR_STYLE
				    : strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE
							 : YAML_DOUBLE_QUOTED_SCALAR_STYLE;

	return yaml_document_add_scalar(&w->document, NULL, (const yaml_char_t *)text, -1, style);
}

/* Returns the node's id, or 0 if it is dropped. */
static int add_node(struct writer *w, const char *field, const struct yaml *node)
{
	yaml_document_t *document = &w->document;
	int id;

	if (node->type == YAML_SCALAR) {
		const char *text = w->rewrite(w->context, field, node);

		return text ? add_scalar(w, text, node->plain) : 0;
	}
	id = node->type == YAML_MAP
		     ? yaml_document_add_mapping(document, NULL, YAML_ANY_MAPPING_STYLE)
		     : yaml_document_add_sequence(document, NULL, YAML_ANY_SEQUENCE_STYLE);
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
