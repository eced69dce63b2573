#include "core/study/slots.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/pattern.h"
#include "core/util/text.h"

/* The length of the name in "{name}" at `text`, or 0. */
static size_t name_at(const char *text)
{
	size_t len = 0;

	if (*text++ != '{' || isdigit((unsigned char)*text))
		return 0;
	while (isalnum((unsigned char)text[len]) || text[len] == '_')
		len++;
	return text[len] == '}' ? len : 0;
}

/* Appends the slot or the one byte at `text`, and returns what follows. */
static const char *add_next(struct buf *out, const char *text, const char *const *slots)
{
	size_t len = name_at(text);

	for (; len && slots && *slots; slots += 2) {
		if (strlen(*slots) == len && memcmp(*slots, text + 1, len) == 0) {
			buf_adds(out, slots[1]);
			return text + len + 2;
		}
	}
	buf_addc(out, *text);
	return text + 1;
}

void expand_slots(struct buf *out, const char *text, const char *const *slots)
{
	while (*text)
		text = add_next(out, text, slots);
}

void expand_json(cJSON *value, const char *const *slots)
{
	cJSON *item;

	if (cJSON_IsString(value)) {
		struct buf text = BUF_INIT;

		expand_slots(&text, value->valuestring, slots);
		mem_need(cJSON_SetValuestring(value, text.data));
		buf_release(&text);
	}
	cJSON_ArrayForEach (item, value)
		expand_json(item, slots);
}

/* ${NAME} or ${NAME:-FALLBACK}, if one stands at the start of a text. */
struct variable {
	char *name;           /* or NULL; to be freed */
	const char *fallback; /* up to the closing brace, or NULL */
	const char *rest;     /* what follows */
};

static struct variable variable_at(const char *text)
{
	const char *name = text + 2, *end = name;

	if (!text_starts(text, "${") || isdigit((unsigned char)*name) || !strchr(name, '}'))
		return (struct variable){ 0 };
	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	if (end == name || (*end != '}' && !text_starts(end, ":-")))
		return (struct variable){ 0 };
	return (struct variable){ xmemdup(name, (size_t)(end - name)), *end == '}' ? NULL : end + 2,
				  strchr(end, '}') + 1 };
}

static int add_variable(struct buf *out, struct variable variable, struct err *err)
{
	const char *value = getenv(variable.name);
	int rc = 0;

	if (value && *value)
		buf_adds(out, value);
	else if (variable.fallback)
		buf_add(out, variable.fallback, strcspn(variable.fallback, "}"));
	else
		rc = err_set(err, ERR_MISSING, "the environment variable %s is not set",
			     variable.name);
	free(variable.name);
	return rc;
}

int expand_all(struct buf *out, const char *text, const char *const *slots, struct err *err)
{
	while (*text) {
		struct variable variable = variable_at(text);

		if (variable.name) {
			if (add_variable(out, variable, err) < 0)
				return -1;
			text = variable.rest;
		} else if (text_starts(text, "$${")) {
			buf_adds(out, "${");
			text += 3;
		} else {
			text = add_next(out, text, slots);
		}
	}
	return 0;
}

void expand_names(const char *text, bool only_needed, struct strvec *names)
{
	for (const char *at = text; (at = strstr(at, "${")); at++) {
		struct variable variable = variable_at(at);

		if (variable.name && (at == text || at[-1] != '$') &&
		    !(only_needed && variable.fallback))
			strvec_push_new(names, variable.name);
		free(variable.name);
	}
}

int expand_capture(struct strvec *slots, const char *pattern, const struct buf *text,
		   struct err *err)
{
	struct pattern *compiled = pattern_new(pattern, 0, err);
	int found = compiled ? pattern_find(compiled, text->data, text->len, 0, NULL, err) : -1;
	struct strvec all = STRVEC_INIT;

	for (const char *at = pattern; found > 0 && (at = strchr(at, '<')); at++) {
		char *name = xmemdup(at + 1, strcspn(at + 1, ">"));
		struct span span;

		if (pattern_group(compiled, name, &span)) {
			strvec_push(&all, name);
			strvec_take(&all, xmemdup(text->data + span.start, span.end - span.start));
		}
		free(name);
	}
	strvec_push_all(&all, slots->v);
	strvec_release(slots);
	*slots = all;
	pattern_free(compiled);
	return found;
}
