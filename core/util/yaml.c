/* Builds the tree of yaml.h from libyaml's events. */
#include "core/util/yaml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_ANCHORS 1000
#define MAX_EXPANDED_BYTES (4 * YAML_MAX_BYTES)

/* What a tree amounts to with its aliases expanded. */
struct weight {
	size_t nodes, bytes;
	int depth;
};

struct anchor {
	const char *name;
	struct yaml node;
	struct weight weight;
};

struct loader {
	struct arena *arena;
	struct buf text;
	yaml_parser_t parser;
	yaml_event_t event;
	struct yaml here; /* the file, and the line of the event */
	struct anchor *anchors;
	size_t anchor_count;
	struct weight total;
};

/* The usual reason, when a word processor or a habit has touched the line. */
static const char *syntax_hint(const struct buf *text, int line)
{
	const char *start = text->data;
	size_t len;

	while (--line && strchr(start, '\n'))
		start = strchr(start, '\n') + 1;
	len = strcspn(start, "\n");
	if (memchr(start, '\t', strspn(start, " \t")))
		return "; indent with spaces, not tabs";
	if (text_find(start, len, "\xC2\xA0", 2))
		return "; a no-break space is not a space in YAML";
	if (text_starts(start, "```"))
		return "; remove the ``` of Markdown";
	if (text_find(start, len, "“", 3) || text_find(start, len, "‘", 3))
		return "; curly quotes do not quote in YAML, so use ' or \"";
	return "";
}

static int advance(struct loader *l, struct err *err)
{
	const yaml_parser_t *parser = &l->parser;
	const char *hint;

	yaml_event_delete(&l->event);
	if (yaml_parser_parse(&l->parser, &l->event)) {
		l->here.line = (int)l->event.start_mark.line + 1;
		return 0;
	}
	if (parser->error == YAML_READER_ERROR)
		l->here.line = text_line_at(l->text.data, parser->problem_offset);
	else
		l->here.line = (int)parser->problem_mark.line + 1;
	hint = syntax_hint(&l->text, l->here.line);
	if (!*hint && l->here.line > 1)
		hint = syntax_hint(&l->text, l->here.line - 1); /* often noticed a line late */
	return yaml_fail(&l->here, err, "%s%s%s%s",
			 parser->problem ? parser->problem : "cannot be read",
			 parser->context ? " " : "", parser->context ? parser->context : "", hint);
}

static int weigh(struct loader *l, struct weight more, struct err *err)
{
	l->total.nodes += more.nodes;
	l->total.bytes += more.bytes;
	if (more.depth > l->total.depth)
		l->total.depth = more.depth;
	if (more.depth > YAML_MAX_DEPTH)
		return yaml_fail(&l->here, err, "nested deeper than the limit of %d levels",
				 YAML_MAX_DEPTH);
	if (l->total.nodes > YAML_MAX_NODES ||
	    (l->total.bytes > MAX_EXPANDED_BYTES && l->total.bytes > l->text.len))
		return yaml_fail(
			&l->here, err,
			"with its aliases expanded, the file passes the limit of %d values "
			"or %zu MiB",
			YAML_MAX_NODES, MAX_EXPANDED_BYTES / MIB);
	return 0;
}

static int read_alias(struct loader *l, struct yaml *node, int depth, struct err *err)
{
	const char *name = (const char *)l->event.data.alias.anchor;

	for (size_t i = l->anchor_count; i--;) {
		struct weight weight = l->anchors[i].weight;

		if (strcmp(l->anchors[i].name, name) == 0) {
			*node = l->anchors[i].node;
			weight.depth += depth;
			return weigh(l, weight, err);
		}
	}
	return yaml_fail(node, err, "*%s names no earlier anchor; quote text that starts with *",
			 name);
}

static int read_scalar(struct loader *l, struct yaml *node, struct err *err)
{
	size_t len = l->event.data.scalar.length;

	node->text = arena_memdup(l->arena, l->event.data.scalar.value, len);
	node->plain = l->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
	if (text_valid_len(node->text, len) < len)
		return yaml_fail(node, err, "text cannot hold a NUL");
	return weigh(l, (struct weight){ .nodes = 1, .bytes = len }, err);
}

static int by_name_then_line(const void *left, const void *right)
{
	const struct yaml *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : a->line - b->line;
}

/* Sorts `members`, so give it a copy. */
static int refuse_repeats(struct yaml *members, size_t count, struct err *err)
{
	if (count > 1)
		qsort(members, count, sizeof(*members), by_name_then_line);
	for (size_t i = 1; i < count; i++)
		if (strcmp(members[i - 1].name, members[i].name) == 0)
			return yaml_fail(&members[i], err,
					 "'%s' is repeated; it is also on line %d", members[i].name,
					 members[i - 1].line);
	return 0;
}

static int read_node(struct loader *l, struct yaml *node, int depth, struct err *err);

static int read_member(struct loader *l, struct yaml *member, int depth, struct err *err)
{
	struct yaml key;

	if (read_node(l, &key, depth, err) < 0)
		return -1;
	if (key.type != YAML_SCALAR)
		return yaml_fail(&key, err,
				 "a field's name must be text; quote a value that "
				 "starts with { or [");
	if (advance(l, err) < 0 || read_node(l, member, depth, err) < 0)
		return -1;
	member->name = key.text;
	member->line = key.line;
	return 0;
}

static int read_items(struct loader *l, struct yaml *node, int depth, struct err *err)
{
	struct yaml *items = NULL;
	int rc = weigh(l, (struct weight){ .nodes = 1, .depth = depth }, err);

	while (rc == 0) {
		struct yaml *item;

		rc = advance(l, err);
		if (rc < 0 || l->event.type == YAML_MAPPING_END_EVENT ||
		    l->event.type == YAML_SEQUENCE_END_EVENT)
			break;
		item = PUSH(items, node->count);
		rc = node->type == YAML_MAP ? read_member(l, item, depth, err)
					    : read_node(l, item, depth, err);
	}
	if (rc == 0) {
		node->items = (void *)arena_memdup(l->arena, items, node->count * sizeof(*items));
		if (node->type == YAML_MAP)
			rc = refuse_repeats(items, node->count, err);
	}
	free(items);
	return rc;
}

/* Reads the value that the current event starts, inside `depth` lists and mappings. */
static int read_node(struct loader *l, struct yaml *node, int depth, struct err *err)
{
	const yaml_event_t *event = &l->event;
	struct weight before = l->total;
	const char *anchor;
	int rc;

	*node = l->here;
	node->type = YAML_SCALAR;
	if (event->type == YAML_ALIAS_EVENT)
		return read_alias(l, node, depth, err);
	if (event->type == YAML_MAPPING_START_EVENT)
		node->type = YAML_MAP;
	else if (event->type == YAML_SEQUENCE_START_EVENT)
		node->type = YAML_LIST;
	/* The three kinds of event all start with their anchor. */
	anchor = arena_strdup(l->arena, (const char *)event->data.scalar.anchor);
	l->total.depth = depth;
	if (node->type == YAML_SCALAR)
		rc = read_scalar(l, node, err);
	else
		rc = read_items(l, node, depth + 1, err);
	if (rc < 0)
		return -1;
	if (anchor && l->anchor_count == MAX_ANCHORS)
		return yaml_fail(node, err, "more anchors than the limit of %d", MAX_ANCHORS);
	if (anchor) {
		struct weight weight = { l->total.nodes - before.nodes,
					 l->total.bytes - before.bytes, l->total.depth - depth };

		*PUSH(l->anchors, l->anchor_count) = (struct anchor){ anchor, *node, weight };
	}
	if (before.depth > l->total.depth)
		l->total.depth = before.depth;
	return 0;
}

static int skip(struct loader *l, int events, struct err *err)
{
	while (events--)
		if (advance(l, err) < 0)
			return -1;
	return 0;
}

static int read_document(struct loader *l, struct yaml *root, struct err *err)
{
	if (text_decode(&l->text, l->here.file, err) < 0)
		return -1;
	yaml_parser_set_input_string(&l->parser, (unsigned char *)l->text.data, l->text.len);
	if (skip(l, 2, err) < 0)
		return -1;
	if (l->event.type == YAML_STREAM_END_EVENT)
		return yaml_fail(&l->here, err, "the file is empty");
	if (advance(l, err) < 0 || read_node(l, root, 0, err) < 0 || skip(l, 2, err) < 0)
		return -1;
	if (l->event.type != YAML_STREAM_END_EVENT)
		return yaml_fail(&l->here, err, "a second document starts here; remove the ---");
	return 0;
}

const struct yaml *yaml_parse(struct arena *arena, const char *name, const char *bytes, size_t len,
			      struct err *err)
{
	struct loader l = { .arena = arena, .text = BUF_INIT };
	struct yaml *root = arena_alloc(arena, 1, sizeof(*root));
	char *dir = path_dir(name);
	int rc;

	l.here.file = arena_strdup(arena, path_shown(name));
	l.here.dir = arena_take(arena, path_real(dir));
	free(dir);
	buf_add(&l.text, bytes, len);
	if (!yaml_parser_initialize(&l.parser))
		mem_need(NULL);
	rc = read_document(&l, root, err);
	yaml_event_delete(&l.event);
	yaml_parser_delete(&l.parser);
	buf_release(&l.text);
	free(l.anchors);
	return rc < 0 ? NULL : root;
}

const struct yaml *yaml_load(struct arena *arena, const char *path, struct err *err)
{
	struct buf bytes = BUF_INIT;
	const struct yaml *root = NULL;

	if (fs_read(path, YAML_MAX_BYTES, &bytes, err) == 0)
		root = yaml_parse(arena, path, bytes.data, bytes.len, err);
	buf_release(&bytes);
	return root;
}
