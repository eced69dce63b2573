/* mem.h: allocation that never returns NULL. Exhausted memory ends the program with exit 4. */
#ifndef CORE_UTIL_MEM_H
#define CORE_UTIL_MEM_H

#include <stddef.h>

#include "core/util/err.h"

#define NONNULL_RESULT __attribute__((returns_nonnull))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

void *xmalloc(size_t size) NONNULL_RESULT;
void *xcalloc(size_t count, size_t size) NONNULL_RESULT;
void *xrealloc(void *old, size_t count, size_t size) NONNULL_RESULT;
char *xmemdup(const void *data, size_t len) NONNULL_RESULT; /* adds a terminator */
char *xstrdup(const char *text) NONNULL_RESULT;
char *xformat(const char *format, ...) PRINTF(1, 2) NONNULL_RESULT;

/* For what a library allocated: returns `pointer`, or ends the program if it is NULL. */
void *mem_need(void *pointer) NONNULL_RESULT;

/* Returns `array`, which holds `count` items and was made only by this call (or is NULL), with a
 * zeroed item more. Room doubles, so the capacity follows from the count and is not stored. */
void *mem_grow(void *array, size_t count, size_t size) NONNULL_RESULT;

/* Appends a zeroed item and evaluates to its address: `*PUSH(list, count) = item`. */
#define PUSH(array, count) \
	((array) = mem_grow((array), (count), sizeof((array)[0])), &(array)[(count)++])

#endif
