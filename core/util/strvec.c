#include "core/util/strvec.h"

#include <stdlib.h>
#include <string.h>

const char *strvec_empty[1];

void strvec_release(struct strvec *list)
{
	for (size_t i = 0; i < list->n; i++)
		free((char *)list->v[i]);
	if (list->n)
		free(list->v);
	*list = STRVEC_INIT;
}

void strvec_take(struct strvec *list, char *text)
{
	/* The terminator counts as an item, and the new one arrives zeroed. */
	list->v = mem_grow(list->n ? list->v : NULL, list->n + 1, sizeof(*list->v));
	list->v[list->n++] = text;
}

void strvec_push(struct strvec *list, const char *text)
{
	strvec_take(list, xstrdup(text));
}

void strvec_pushf(struct strvec *list, const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	strvec_take(list, buf_detach(&text));
}

void strvec_push_all(struct strvec *list, const char *const *texts)
{
	for (; texts && *texts; texts++)
		strvec_push(list, *texts);
}

void strvec_push_new(struct strvec *list, const char *text)
{
	if (!list_has(list->v, text))
		strvec_push(list, text);
}

static int by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strvec_sort(struct strvec *list)
{
	if (list->n)
		qsort(list->v, list->n, sizeof(*list->v), by_bytes);
}

void strvec_set(struct strvec *env, const char *name, const char *value)
{
	char *setting = xformat("%s=%s", name, value);

	for (size_t i = 0; i < env->n; i++) {
		if (strncmp(env->v[i], setting, strlen(name) + 1) == 0) {
			free((char *)env->v[i]);
			env->v[i] = setting;
			return;
		}
	}
	strvec_take(env, setting);
}

bool list_has(const char *const *list, const char *text)
{
	for (; list && *list; list++)
		if (strcmp(*list, text) == 0)
			return true;
	return false;
}

bool list_admits(const char *const *only, const char *text)
{
	return !only || !*only || list_has(only, text);
}

void list_join(struct buf *out, const char *const *list, const char *separator)
{
	for (size_t i = 0; list && list[i]; i++) {
		if (i)
			buf_adds(out, separator);
		buf_adds(out, list[i]);
	}
}

void list_add_indented(struct buf *out, const struct strvec *lines)
{
	enum {
		LINES_LISTED = 12
	};

	for (size_t i = 0; i < lines->n && i < LINES_LISTED; i++)
		buf_addf(out, "\n  %s", lines->v[i]);
	if (lines->n > LINES_LISTED)
		buf_addf(out, "\n  and %zu more", lines->n - LINES_LISTED);
}
