#include "core/util/front_matter.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/mem.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz_-"

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + (*line == '\n');
}

static bool is_dashes(const char *line)
{
	return text_starts(line, "---") && strchr("\n", line[3 + strspn(line + 3, " \t")]);
}

/* The closing line of dashes, or NULL. */
static const char *end_of_head(const char *text)
{
	for (const char *line = is_dashes(text) ? next_line(text) : ""; *line;
	     line = next_line(line))
		if (is_dashes(line))
			return line;
	return NULL;
}

/* Puts quotes round each top-level value that starts as plain text, and that YAML would trip on. */
static void quote_values(struct buf *out, const char *text, const char *end)
{
	for (const char *line = text; line < end; line = next_line(line)) {
		size_t name = strspn(line, NAME_LETTERS), len = strcspn(line, "\n");
		bool has_value = name && text_starts(line + name, ": ");
		char *value = has_value ? xmemdup(line + name + 2, len - name - 2) : NULL;

		if (value && !strchr("\"'[{|>", *value) &&
		    (strstr(value, ": ") || text_ends(value, ":") || strchr("*`@%", *value))) {
			buf_add(out, line, name + 2);
			yaml_quote(out, value);
		} else {
			buf_add(out, line, len);
		}
		buf_addc(out, '\n');
		free(value);
	}
}

static const struct yaml *parse_head(struct arena *arena, const char *path, const char *text,
				     const char *end, struct err *err)
{
	static const struct yaml empty = { .type = YAML_MAP };
	struct buf head = BUF_INIT;
	const struct yaml *node = &empty;

	quote_values(&head, text, end);
	if (strchr(head.data, ':'))
		node = yaml_parse(arena, path, head.data, head.len, err);
	buf_release(&head);
	if (node && node->type != YAML_MAP) {
		yaml_fail(node, err, "the front matter must be a mapping");
		return NULL;
	}
	return node;
}

int front_matter_load(struct arena *arena, const char *path, struct front_matter *file,
		      struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = fs_read_text(path, YAML_MAX_BYTES, &text, err);
	const char *end = rc == 0 ? end_of_head(text.data) : NULL;

	*file = (struct front_matter){ .place = { .file = arena_strdup(arena, path_shown(path)),
						  .dir = arena_take(arena, path_dir(path)),
						  .line = 1 } };
	if (end) {
		file->head = parse_head(arena, path, text.data, end, err);
		rc = file->head ? 0 : -1;
		buf_drop(&text, (size_t)(next_line(end) - text.data));
	}
	buf_trim(&text);
	file->body = arena_take(arena, buf_detach(&text));
	return rc;
}

static bool starts_field(const char *line, const char *const *names)
{
	line += strspn(line, "\"'");
	for (; *names; names++)
		if (text_starts(line, *names) &&
		    line[strlen(*names) + strspn(line + strlen(*names), "\"' ")] == ':')
			return true;
	return false;
}

bool front_matter_remove(struct buf *text, const char *const *names)
{
	const char *end = end_of_head(text->data);
	struct buf kept = BUF_INIT;
	bool removing = false, removed = false;

	for (const char *line = text->data; end && line < end; line = next_line(line)) {
		removing = starts_field(line, names) || (removing && *line == ' ');
		removed |= removing;
		if (!removing)
			buf_add(&kept, line, (size_t)(next_line(line) - line));
	}
	if (removed) {
		buf_adds(&kept, end);
		buf_set_len(text, 0);
		buf_add(text, kept.data, kept.len);
	}
	buf_release(&kept);
	return removed;
}
