/* Turns Markdown as agents write it into Markdown that a strict parser reads the same way: blank
 * lines go around bold headings and before tables and lists, and the footer, the
 * writer's thinking and a fence around the whole reply go. It also defuses
 * the shapes on which the parser takes more than linear time. */
#include "scorer/reply/reply.h"

#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"
#include "scorer/reply/latex.h"

#define MAX_INDENT 96
#define MAX_MARKERS 16 /* of lists and quotes, on one line */
#define MAX_COLUMNS 64
#define MAX_BLOCK_BYTES 8192 /* of a paragraph */

struct line {
	size_t start, end, next; /* in the reply */
	const char *text;        /* after the indentation, without trailing spaces */
	size_t len;
	size_t marker;  /* the length of its list marker, or 0 */
	size_t columns; /* if it is a table's rule */
};

struct tidier {
	struct reply *reply;
	bool has_returns;
	struct line last; /* empty after a blank line */
	size_t block_bytes;
	bool fenced, in_list, in_table;
};

static bool starts(const struct line *line, const char *prefix)
{
	return line->len >= strlen(prefix) && memcmp(line->text, prefix, strlen(prefix)) == 0;
}

static bool ends_with_one_of(const struct line *line, const char *set)
{
	return line->len && is_one_of(line->text[line->len - 1], set);
}

/* The length of the list marker that starts the text, or 0. */
static size_t marker_len(const char *text, size_t len)
{
	size_t at = 0;

	while (at < len && at < 9 && is_digit(text[at]))
		at++;
	if (at + 1 < len && is_one_of(text[at], at ? ".)" : "-*+") &&
	    is_one_of(text[at + 1], " \t"))
		return at + 1;
	return 0;
}

/* The columns of a table's rule, such as |---|:-:|, or 0 for any other line. */
static size_t rule_columns(const struct line *line)
{
	size_t bars = 0, columns = 0;

	if (!line->len || is_alnum(line->text[line->len - 1]) || line->text[line->len - 1] == '.')
		return 0;

	for (size_t at = 0; at < line->len; at++) {
		if (!is_one_of(line->text[at], "|-: \t>"))
			return 0;
		bars += line->text[at] == '|';
		columns += line->text[at] == '-' && (!at || line->text[at - 1] != '-');
	}
	return bars ? columns : 0;
}

static struct line line_at(const struct tidier *t, size_t start)
{
	const struct reply *reply = t->reply;
	const char *text = reply->text;
	size_t limit = reply->len, first = start;
	struct line line = { start };
	const char *stop;

	if (start < reply->footer.span.start)
		limit = reply->footer.span.start;
	else if (start < reply->footer.span.end)
		return (struct line){ start, start, reply->footer.span.end, text + start };
	if (limit - start > MAX_BLOCK_BYTES)
		limit = start + MAX_BLOCK_BYTES;
	stop = memchr(text + start, '\n', limit - start);
	line.end = stop ? (size_t)(stop - text) : limit;
	if (t->has_returns && (stop = memchr(text + start, '\r', line.end - start)))
		line.end = (size_t)(stop - text);
	if (line.end - start == MAX_BLOCK_BYTES)
		line.end = start + sentence_cut(text + start, MAX_BLOCK_BYTES);
	line.next = line.end + (line.end < reply->len && text[line.end] == '\r');
	line.next += line.next < reply->len && text[line.next] == '\n';
	while (first < line.end && is_one_of(text[first], " \t"))
		first++;
	line.text = text + first;
	for (line.len = line.end - first; line.len && is_one_of(line.text[line.len - 1], " \t");)
		line.len--;
	line.marker = marker_len(line.text, line.len);
	line.columns = rule_columns(&line);
	return line;
}

static bool is_all_bold(const struct line *line)
{
	size_t len = line->len - ends_with_one_of(line, ":");

	return len > 4 && (starts(line, "**") || starts(line, "__")) &&
	       text_find(line->text + 2, len - 2, line->text, 2) == line->text + len - 2;
}

/* Bold words in a wrapped sentence can have a line to themselves too. */
static bool is_heading(const struct tidier *t, const struct line *line, const struct line *next)
{
	if (!is_all_bold(line) || line->text != t->reply->text + line->start)
		return false;
	if (next->len && is_lower(next->text[0]) && !memchr(line->text, ':', line->len))
		return false;
	return !t->last.len || t->in_table || ends_with_one_of(&t->last, ".:!?") ||
	       (t->in_list && is_upper(line->text[2]));
}

static bool starts_block(const struct tidier *t, const struct line *line, const struct line *next)
{
	if (next->columns && memchr(line->text, '|', line->len))
		return true;
	if (t->in_table)
		return !memchr(line->text, '|', line->len);
	/* Markdown lets only a list that starts at 1 follow a line of text. */
	if (!t->in_list && line->marker && ends_with_one_of(&t->last, ".:"))
		return true;
	return t->block_bytes > MAX_BLOCK_BYTES / 2 && !line->marker &&
	       (ends_with_one_of(&t->last, ".") || t->block_bytes > MAX_BLOCK_BYTES);
}

/* Where a backslash must go to keep the line text, or its length if nowhere. A line such as
 * "[0]: magic" would be taken for a link's address, and dropped. */
static size_t escape_at(const struct line *line)
{
	size_t at = 0;

	while (at < line->len && is_digit(line->text[at]))
		at++;
	if (at && at + 1 == line->len && line->text[at] == '.')
		return at; /* an answer, and no empty item */
	at = 0;
	if (line->columns > MAX_COLUMNS)
		return (size_t)((const char *)memchr(line->text, '-', line->len) - line->text);
	for (size_t markers = 0; at < line->len; markers++) {
		size_t len =
			line->text[at] == '>' ? 1 : marker_len(line->text + at, line->len - at);

		if (!len)
			break;
		if (markers == MAX_MARKERS)
			return at + len - 1;
		for (at += len; at < line->len && is_one_of(line->text[at], " \t");)
			at++;
	}
	if (at < line->len && line->text[at] == '[' && text_find(line->text, line->len, "]:", 2))
		return at;
	return line->len;
}

static void copy_line(struct tidier *t, const struct line *line)
{
	struct source_map *source = &t->reply->source;
	const char *text = t->reply->text;
	size_t first = (size_t)(line->text - text), from = line->start;
	size_t escape = t->fenced ? line->len : escape_at(line);

	if (first - from > MAX_INDENT)
		from = first - MAX_INDENT;
	if (!t->fenced && starts(line, "•")) {
		source_map_copy(source, text, from, first);
		from = first + strlen("•");
		source_map_put(source, "- ", first, from);
		t->in_list = true;
	} else if (escape < line->len) {
		source_map_copy(source, text, from, first + escape);
		from = first + escape;
		source_map_put(source, "\\", from, from);
	}
	if (t->fenced)
		source_map_copy(source, text, from, line->end);
	else
		latex_copy(source, text, from, line->end);
	source_map_put(source, "\n", line->end, line->next);
	t->block_bytes += line->len;
	t->last = *line;
}

static void end_block(struct tidier *t, size_t at)
{
	if (t->last.len)
		source_map_put(&t->reply->source, "\n", at, at);
	*t = (struct tidier){ t->reply, t->has_returns, .fenced = t->fenced };
}

static void add_line(struct tidier *t, const struct line *line, const struct line *next)
{
	bool heading = !t->fenced && is_heading(t, line, next);

	if (starts(line, "```") || starts(line, "~~~")) {
		t->fenced = !t->fenced && !text_find(line->text + 3, line->len - 3, " ```", 4);
	} else if (t->fenced) {
		if (t->block_bytes > MAX_BLOCK_BYTES) /* in case the parser sees no fence here */
			end_block(t, line->start);
	} else if (heading || starts_block(t, line, next)) {
		end_block(t, line->start);
	}
	if (line->marker) {
		t->in_list = true;
		t->block_bytes = 0;
	}
	t->in_table = t->in_table || line->columns;
	if (t->in_table && !t->fenced)
		t->block_bytes = 0;
	copy_line(t, line);
	if (heading)
		end_block(t, line->next);
}

/* Some models print their reasoning first, between tags. A server may have taken the first away. */
static size_t answer_start(const struct reply *reply)
{
	for (const char *const *tag = LIST("</think>", "</thinking>"); *tag; tag++) {
		const char *at = text_find(reply->text, reply->len, *tag, strlen(*tag));

		if (at && (at == reply->text || at[-1] != '`'))
			return (size_t)(at - reply->text) + strlen(*tag);
	}
	return reply->len >= 3 && memcmp(reply->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool opens_markdown(const struct line *line)
{
	size_t fence = 0;

	while (fence < line->len && line->text[fence] == '`')
		fence++;
	return fence >= 3 && is_listed(line->text + fence, line->len - fence, "markdown md");
}

/* Where the line starts that has the reply's last fence. */
static size_t last_fence(const struct reply *reply)
{
	size_t at = reply->len;

	while (at > 3 && memcmp(reply->text + at - 4, "\n```", 4) != 0)
		at--;
	return at - 3;
}

void normalise_markdown(struct reply *reply)
{
	struct tidier t = { reply, reply->len && memchr(reply->text, '\r', reply->len) };
	size_t closing = SIZE_MAX;

	for (struct line line = line_at(&t, answer_start(reply)), next; line.start < reply->len;
	     line = next) {
		bool opens = closing == SIZE_MAX && !t.fenced && opens_markdown(&line);

		next = line_at(&t, line.next);
		closing = opens ? last_fence(reply) : closing;
		if (line.len && !opens && line.start != closing)
			add_line(&t, &line, &next);
		else
			end_block(&t, line.start);
	}
}
