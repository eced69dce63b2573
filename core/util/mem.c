#include "core/util/mem.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/buf.h"

void *mem_need(void *pointer)
{
	if (!pointer) {
		fputs("reastudy: out of memory\n", stderr);
		_exit(ERR_MACHINE);
	}
	return pointer;
}

void *xmalloc(size_t size)
{
	return mem_need(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return mem_need(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *old, size_t count, size_t size)
{
	if (size && count > SIZE_MAX / size)
		return mem_need(NULL);
	return mem_need(realloc(old, count && size ? count * size : 1));
}

char *xmemdup(const void *data, size_t len)
{
	char *copy = xmalloc(len + 1);

	if (len)
		memcpy(copy, data, len);
	copy[len] = '\0';
	return copy;
}

char *xstrdup(const char *text)
{
	return xmemdup(text, strlen(text));
}

char *xformat(const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	return buf_detach(&text);
}

void *mem_grow(void *array, size_t count, size_t size)
{
	if ((count & (count - 1)) == 0)
		array = xrealloc(array, count ? count * 2 : 1, size);
	memset((char *)array + count * size, 0, size);
	return array;
}
