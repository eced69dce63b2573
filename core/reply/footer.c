#include "core/reply/footer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/reply/typography.h"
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

/* A second try forgives curly quotes and a string that was wrapped. */
static cJSON *parse(const char *text, struct span span)
{
	cJSON *json = json_parse(text + span.start, span.end - span.start);
	struct buf plain = BUF_INIT;

	if (json)
		return json;
	for (size_t at = span.start; at < span.end;) {
		uint32_t code;
		size_t size = text_char(text + at, span.end - at, &code);
		const char *stand_in = code >= '\t' && code <= '\r' ? " " : typography_plain(code);

		if (stand_in)
			buf_adds(&plain, stand_in);
		else
			buf_add(&plain, text + at, size);
		at += size;
	}
	json = json_parse(plain.data, plain.len);
	buf_release(&plain);
	return json;
}

static double read_confidence(const cJSON *json)
{
	const char *quoted = json_text(json, FOOTER_MEMBER);
	double value = json_number(json, FOOTER_MEMBER);

	if (quoted && !text_number(quoted, &value))
		return NAN;
	return value >= 0 && value <= 1 ? value : NAN;
}

/* True for a brace before a quote. The byte 0xE2 starts a curly one. */
static bool opens_object(const char *text, size_t len, size_t at)
{
	size_t next = at + 1;

	if (text[at] != '{')
		return false;
	while (next < len && isspace((unsigned char)text[next]))
		next++;
	return next < len && (text[next] == '"' || text[next] == '\xE2');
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

bool footer_is_present(const char *text, size_t len)
{
	struct span span = { .start = len };
	size_t tries = 0;
	bool present = false;

	while (!present && previous_object(FOOTER_MEMBER, text, len, &span, &tries)) {
		cJSON *json = parse(text, span);

		present = !json || json_get(json, FOOTER_MEMBER);
		cJSON_Delete(json);
	}
	return present;
}

void footer_read(struct footer *footer, const char *text, size_t len)
{
	footer->json = last_object_with(FOOTER_MEMBER, text, len, &footer->span);
	footer->confidence = read_confidence(footer->json);
	footer->unknowns = json_get(footer->json, "could_not_determine");
}

void footer_release(struct footer *footer)
{
	cJSON_Delete(footer->json);
	footer->json = NULL;
}
