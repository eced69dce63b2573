#include "core/reply/footer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/reply/typography.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define FOOTER_MEMBER "confidence"

/* These keep the search linear in a reply that is all braces. */
#define MAX_FOOTER_BYTES 65536
#define MAX_TRIES 256

/* The end of the object that opens at `start`, or 0. */
static size_t object_end(const char *text, size_t len, size_t start)
{
	bool quoted = false;
	size_t depth = 0;

	for (size_t at = start; at < len && at - start < MAX_FOOTER_BYTES; at++) {
		if (text[at] == '\\')
			at++;
		else if (text[at] == '"')
			quoted = !quoted;
		else if (!quoted && text[at] == '{')
			depth++;
		else if (!quoted && text[at] == '}' && --depth == 0)
			return at + 1;
	}
	return 0;
}

/* The end of the comment that starts at `at`, or `at`. */
static size_t comment_end(const char *text, size_t at, size_t end)
{
	const char *close = text[at] == '#' || text_starts(text + at, "//") ? "\n"
			    : text_starts(text + at, "/*")                  ? "*/"
									    : NULL;
	const char *stop = close ? text_find(text + at, end - at, close, strlen(close)) : NULL;

	if (stop)
		return (size_t)(stop - text) + strlen(close);
	return close ? end - 1 : at;
}

static void add_plain(struct buf *plain, const char *text, struct span span)
{
	char quote = 0;

	for (size_t at = span.start; at < span.end;) {
		uint32_t code;
		size_t size = text_char(text + at, span.end - at, &code);
		const char *stand_in = code >= '\t' && code <= '\r' ? " " : typography_plain(code);
		const char *sign = stand_in ? stand_in : text + at;

		if (!quote && comment_end(text, at, span.end) > at) {
			at = comment_end(text, at, span.end);
			continue;
		}
		if (*sign == '\\' && at + 1 < span.end)
			size++;
		else if (quote ? *sign == quote : *sign == '"' || *sign == '\'')
			quote = (char)(quote ? 0 : *sign);
		if (stand_in)
			buf_adds(plain, stand_in);
		else
			buf_add(plain, text + at, size);
		at += size;
	}
}

/* Later tries forgive curly quotes, a string that was wrapped and comments, and then, as YAML,
 * single quotes and a trailing comma. */
static cJSON *parse(const char *text, struct span span)
{
	cJSON *json = json_parse(text + span.start, span.end - span.start);
	struct arena arena = ARENA_INIT;
	struct buf plain = BUF_INIT;
	const struct yaml *tree;
	struct err ignored;

	if (json)
		return json;
	add_plain(&plain, text, span);
	json = json_parse(plain.data, plain.len);
	tree = json ? NULL : yaml_parse(&arena, "", plain.data, plain.len, &ignored);
	if (tree)
		json = yaml_to_json(tree);
	arena_release(&arena);
	buf_release(&plain);
	return json;
}

static double read_confidence(const cJSON *json)
{
	const char *quoted = json_text(json, FOOTER_MEMBER);
	double value = json_number(json, FOOTER_MEMBER);
	char *end;

	if (quoted && text_ends(quoted, "%")) {
		value = strtod(quoted, &end) / 100;
		value = end > quoted && strspn(end, " %") == strlen(end) ? value : NAN;
	} else if (quoted && !text_number(quoted, &value)) {
		return NAN;
	}
	return value >= 0 && value <= 1 ? value : NAN;
}

/* True for a brace before a quote or a comment. The byte 0xE2 starts a curly one. */
static bool opens_object(const char *text, size_t len, size_t at)
{
	size_t next = at + 1;

	if (text[at] != '{')
		return false;
	while (next < len && isspace((unsigned char)text[next]))
		next++;
	return next < len && text[next] && strchr("\"'/\xE2", text[next]);
}

/* Moves `span` back to the previous object that mentions `name`, if there is one. */
static bool previous_object(const char *name, const char *text, size_t len, struct span *span,
			    size_t *tries)
{
	while (span->start > 0 && *tries < MAX_TRIES) {
		size_t start = --span->start;

		if (!opens_object(text, len, start))
			continue;
		*tries += 1;
		span->end = object_end(text, len, start);
		if (span->end && text_find(text + start, span->end - start, name, strlen(name)))
			return true;
	}
	return false;
}

cJSON *last_object_with(const char *name, const char *text, size_t len, struct span *span)
{
	size_t tries = 0;

	span->start = len;
	while (previous_object(name, text, len, span, &tries)) {
		cJSON *json = parse(text, *span);

		if (json_get(json, name))
			return json;
		cJSON_Delete(json);
	}
	*span = (struct span){ 0 };
	return NULL;
}

/* Keeps a number's digits. A second try, as YAML, also forgives single quotes, a trailing comma
 * and bare hex. It would read 1,234 as two members, of which the second has no value. */
static const struct yaml *parse_exactly(struct arena *arena, const char *text, struct span span)
{
	struct buf object = BUF_INIT;
	const struct yaml *tree;
	struct err ignored;

	text_clean(&object, text + span.start, span.end - span.start);
	tree = yaml_parse_json(arena, &(struct yaml){ .file = "" }, object.data, &ignored);
	if (!tree) {
		buf_set_len(&object, 0);
		add_plain(&object, text, span);
		tree = yaml_parse(arena, "", object.data, object.len, &ignored);
	}
	for (size_t i = 0; tree && i < tree->count; i++)
		if (tree->items[i].plain && !*tree->items[i].text)
			tree = NULL;
	buf_release(&object);
	return tree;
}

/* True if one of the names stands there as a member's would, before a colon. */
static bool mentions(const char *const *members, const char *text, struct span span)
{
	for (; *members; members++) {
		const char *at = text + span.start, *end = text + span.end;
		size_t len = strlen(*members);

		while ((at = text_find(at, (size_t)(end - at), *members, len))) {
			bool starts_name = !isalnum((unsigned char)at[-1]);

			for (at += len; at < end && (strchr("\"' ", *at) || *at & 0x80);)
				at++;
			if (starts_name && at < end && *at == ':')
				return true;
		}
	}
	return false;
}

static bool has_any(const struct yaml *object, const char *const *members)
{
	while (*members && !yaml_get(object, *members))
		members++;
	return *members != NULL;
}

/* An object that lies inside another with such a member is not the footer. */
static void find_asked(struct footer *footer, const char *const *members, const char *text,
		       size_t len)
{
	size_t tries = 0;

	for (size_t start = members && *members ? len : 0; start-- && tries < MAX_TRIES;) {
		struct span span = { start };
		const struct yaml *object;

		if (text[start] != '{')
			continue;
		tries++;
		span.end = object_end(text, len, start);
		if (span.end <= footer->asked_span.end || !mentions(members, text, span))
			continue;
		object = parse_exactly(&footer->arena, text, span);
		if (object ? has_any(object, members) : !footer->asked) {
			footer->asked = object;
			footer->asked_span = span;
		}
	}
}

static struct span malformed_footer(const char *text, size_t len)
{
	struct span span = { .start = len };
	size_t tries = 0;

	while (previous_object(FOOTER_MEMBER, text, len, &span, &tries)) {
		cJSON *json = parse(text, span);

		if (!json)
			return span;
		cJSON_Delete(json);
	}
	return (struct span){ 0 };
}

bool footer_is_present(const char *const *members, const char *text, size_t len)
{
	struct footer footer;
	bool present;

	footer_read(&footer, members, text, len);
	present = footer.span.end > 0;
	footer_release(&footer);
	return present;
}

void footer_read(struct footer *footer, const char *const *members, const char *text, size_t len)
{
	*footer = (struct footer){ 0 };
	find_asked(footer, members, text, len);
	footer->json = last_object_with(FOOTER_MEMBER, text, len, &footer->span);
	if (!footer->json && footer->asked_span.end) {
		footer->span = footer->asked_span;
		footer->json = parse(text, footer->span);
	}
	if (!footer->span.end)
		footer->span = malformed_footer(text, len);
	footer->confidence = read_confidence(footer->json);
	footer->unknowns = json_get(footer->json, "could_not_determine");
}

void footer_release(struct footer *footer)
{
	cJSON_Delete(footer->json);
	arena_release(&footer->arena);
	*footer = (struct footer){ 0 };
}
