#include "scorer/review/add_example.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/marking.h"

#define MAX_LINES_BACK 60

static size_t line_start(const char *text, size_t at)
{
	while (at && text[at - 1] != '\n')
		at--;
	return at;
}

int wording_of_finding(const struct key *key, const struct entry *entry, const char *reply,
		       const struct finding *finding, struct span *wording, struct err *err)
{
	struct marker *marker = marker_new();
	struct arena arena = ARENA_INIT;
	struct finding again = { 0 };
	int rc = 0;

	*wording = finding->statement;
	for (int lines = 0; rc == 0 && !is_found(&again) && lines < MAX_LINES_BACK; lines++) {
		struct answer part;

		if (lines && wording->start)
			wording->start = line_start(reply, wording->start - 1);
		part = answer_of_reply(marker, reply + wording->start,
				       wording->end - wording->start);
		rc = mark_entry(key, entry, &part, &arena, &again, err);
	}
	if (!is_found(&again))
		*wording = (struct span){ 0, strlen(reply) };
	arena_release(&arena);
	marker_free(marker);
	return rc;
}

struct span wording_of_lines(const char *reply, size_t first, size_t last)
{
	struct span span = { 0 };

	for (size_t line = 1, at = 0; reply[at] && line <= last; line++) {
		if (line == first)
			span.start = at;
		at += strcspn(reply + at, "\n");
		if (first && line >= first)
			span.end = at;
		if (reply[at] == '\n')
			at++;
	}
	return span;
}

/* One wording on its way into a key's text. */
struct edit {
	const struct key *key;
	const struct entry *entry;
	bool accept;
	const char *text, *quoted, *field, *line_end;
	struct buf result;
};

static const struct texts *list_of(const struct entry *entry, bool accept)
{
	return accept ? &entry->accept : &entry->reject;
}

/* YAML can be laid out in too many ways to edit it on trust, so each try is read back. */
static bool try_edit(struct edit *edit, struct span place, const char *before, const char *after)
{
	const struct key *old = edit->key;
	const struct entry *entry;
	const struct texts *list;
	struct key *new;
	struct err ignored;
	bool worked;

	buf_set_len(&edit->result, 0);
	buf_add(&edit->result, old->bytes, place.start);
	buf_adds(&edit->result, before);
	buf_add(&edit->result, old->bytes + place.start, place.end - place.start);
	buf_adds(&edit->result, after);
	buf_add(&edit->result, old->bytes + place.end, old->len - place.end);
	new = key_parse(old->name, edit->result.data, edit->result.len, &ignored);
	entry = new ? key_entry(new, edit->entry->role, edit->entry->id) : NULL;
	list = entry ? list_of(entry, edit->accept) : NULL;
	worked = list && list->n == list_of(edit->entry, edit->accept)->n + 1 &&
		 text_same(list->v[0], edit->text);
	key_free(new);
	return worked;
}

/* `place` is a field's name, with its colon and the space after it. */
static bool try_place(struct edit *edit, struct span place, struct arena *arena)
{
	const char *bytes = edit->key->bytes, *quoted = edit->quoted, *eol = edit->line_end;
	size_t value = place.end, stop = value + strcspn(bytes + value, "\r\n");
	int indent = (int)(value - line_start(bytes, value));
	const char *field;

	if (!list_of(edit->entry, edit->accept)->v) { /* the place is the entry's id */
		indent = (int)(place.start - line_start(bytes, place.start));
		field = arena_format(arena, bytes[place.start] == '"' ? "\"%s\": [%s]" : "%s: [%s]",
				     edit->field, quoted);
		return try_edit(edit, (struct span){ stop, stop },
				arena_format(arena, "%s%*s%s", eol, indent, "", field), "") ||
		       try_edit(edit, (struct span){ place.start, place.start }, field, ", ");
	}
	if (bytes[value] == '[')
		return try_edit(edit, (struct span){ value + 1, value + 1 }, quoted, ", ");
	if (bytes[value] == '-')
		return try_edit(edit, (struct span){ value, value },
				arena_format(arena, "- %s%s%*s", quoted, eol, indent, ""), "");
	return try_edit(edit, (struct span){ value, stop }, arena_format(arena, "[%s, ", quoted),
			"]");
}

static int apply(struct edit *edit, struct arena *arena, struct err *err)
{
	const struct key *key = edit->key;
	const char *source =
		arena_format(arena, "[\"']?\\b%s[\"']?\\s*:(?:\\s|#.*)*+",
			     list_of(edit->entry, edit->accept)->v ? edit->field : "id");
	struct pattern *field = pattern_new(source, 0, err);
	size_t line = (size_t)edit->entry->node->line;
	struct span place = { 0, wording_of_lines(key->bytes, line, line).start };
	int rc = field ? 1 : -1;

	while (rc > 0) {
		rc = pattern_find(field, key->bytes, key->len, place.end, &place, err);
		if (rc > 0 && try_place(edit, place, arena))
			break;
	}
	pattern_free(field);
	if (rc == 0)
		return yaml_fail(edit->entry->node, err,
				 "cannot edit this entry; add to its '%s': %s", edit->field,
				 edit->quoted);
	return rc < 0 ? -1 : 0;
}

int wording_save(const char *path, enum role role, const char *id, bool accept, const char *text,
		 struct err *err)
{
	struct buf bytes = BUF_INIT, quoted = BUF_INIT;
	struct key *key = fs_read(path, YAML_MAX_BYTES, &bytes, err) < 0
				  ? NULL
				  : key_parse(path_shown(path), bytes.data, bytes.len, err);
	struct edit edit = { .key = key,
			     .accept = accept,
			     .text = text,
			     .field = accept ? "accept" : "reject",
			     .result = BUF_INIT };
	int rc = 0;

	buf_release(&bytes);
	if (!key)
		return -1;
	yaml_quote(&quoted, text);
	edit.entry = key_entry(key, role, id);
	edit.quoted = arena_take(&key->arena, buf_detach(&quoted));
	edit.line_end = strstr(key->bytes, "\r\n") ? "\r\n" : "\n";
	if (!edit.entry) {
		rc = err_set(err, ERR_INPUT, "%s no longer has the %s '%s'", key->name,
			     role_name(role), id);
	} else if (!list_has(list_of(edit.entry, accept)->v, text)) {
		rc = apply(&edit, &key->arena, err);
		if (rc == 0)
			rc = fs_write(arena_take(&key->arena, path_real(path)), edit.result.data,
				      edit.result.len, err);
	}
	buf_release(&edit.result);
	key_free(key);
	return rc;
}
