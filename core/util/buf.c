#include "core/util/buf.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char buf_empty[1];

void buf_release(struct buf *buf)
{
	if (buf->cap)
		free(buf->data);
	*buf = BUF_INIT;
}

char *buf_detach(struct buf *buf)
{
	char *data = buf->cap ? buf->data : xstrdup("");

	*buf = BUF_INIT;
	return data;
}

char *buf_reserve(struct buf *buf, size_t extra)
{
	if (buf->cap - buf->len <= extra) {
		size_t cap = buf->len + extra + 1;

		if (cap < buf->cap + buf->cap / 2 + 64)
			cap = buf->cap + buf->cap / 2 + 64;
		buf->data = xrealloc(buf->cap ? buf->data : NULL, cap, 1);
		buf->data[buf->len] = '\0';
		buf->cap = cap;
	}
	return buf->data + buf->len;
}

void buf_set_len(struct buf *buf, size_t len)
{
	buf->len = len;
	if (buf->cap)
		buf->data[len] = '\0';
}

void buf_add(struct buf *buf, const void *data, size_t len)
{
	char *end = buf_reserve(buf, len);

	if (len)
		memcpy(end, data, len);
	buf_set_len(buf, buf->len + len);
}

void buf_addc(struct buf *buf, int byte)
{
	*buf_reserve(buf, 1) = (char)byte;
	buf_set_len(buf, buf->len + 1);
}

void buf_adds(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

void buf_vaddf(struct buf *buf, const char *format, va_list args)
{
	va_list again;
	int len;

	va_copy(again, args);
	len = vsnprintf(NULL, 0, format, args);
	if (len < 0)
		BUG("cannot format '%s'", format);
	vsnprintf(buf_reserve(buf, (size_t)len), (size_t)len + 1, format, again);
	va_end(again);
	buf_set_len(buf, buf->len + (size_t)len);
}

void buf_addf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vaddf(buf, format, args);
	va_end(args);
}

void buf_separate(struct buf *buf, const char *separator)
{
	if (buf->len)
		buf_adds(buf, separator);
}

void buf_drop(struct buf *buf, size_t len)
{
	if (!len)
		return;
	memmove(buf->data, buf->data + len, buf->len - len);
	buf_set_len(buf, buf->len - len);
}

void buf_trim(struct buf *buf)
{
	size_t start = 0, end = buf->len;

	while (end && isspace((unsigned char)buf->data[end - 1]))
		end--;
	while (start < end && isspace((unsigned char)buf->data[start]))
		start++;
	buf_set_len(buf, end);
	buf_drop(buf, start);
}
