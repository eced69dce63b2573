#include "scorer/reply/footer.h"

#include <math.h>

#include "core/util/text.h"
#include "scorer/reply/ascii.h"
#include "scorer/reply/source_map.h"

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
	struct source_map plain = SOURCE_MAP_INIT;

	if (json)
		return json;
	source_map_copy_plain(&plain, text, span.start, span.end);
	json = json_parse(plain.text.data, plain.text.len);
	source_map_release(&plain);
	return json;
}

static double read_confidence(const cJSON *json)
{
	const char *quoted = json_text(json, "confidence");
	double value = json_number(json, "confidence");

	if (quoted && !text_number(quoted, &value))
		return NAN;
	return value >= 0 && value <= 1 ? value : NAN;
}

static bool opens_object(const char *text, size_t len, size_t at)
{
	while (++at < len && is_one_of(text[at], " \t\r\n"))
		continue;
	return at < len && is_one_of(text[at], "\"\xE2"); /* the second starts a curly quote */
}

cJSON *last_object_with(const char *name, const char *text, size_t len, struct span *span)
{
	for (size_t at = len, tries = 0; at-- > 0 && tries < MAX_TRIES;) {
		cJSON *json;

		if (text[at] != '{' || !opens_object(text, len, at))
			continue;
		tries++;
		*span = (struct span){ at, object_end(text, len, at) };
		if (!span->end || !text_find(text + at, span->end - at, name, strlen(name)))
			continue;
		json = parse(text, *span);
		if (json_get(json, name))
			return json;
		cJSON_Delete(json);
	}
	*span = (struct span){ 0 };
	return NULL;
}

void footer_read(struct footer *footer, const char *text, size_t len)
{
	footer->json = last_object_with("confidence", text, len, &footer->span);
	footer->confidence = read_confidence(footer->json);
	footer->unknowns = json_get(footer->json, "could_not_determine");
}

void footer_release(struct footer *footer)
{
	cJSON_Delete(footer->json);
	footer->json = NULL;
}
