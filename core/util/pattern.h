/* pattern.h: PCRE2 with JIT, UTF and a limit on the work of one match. */
#ifndef CORE_UTIL_PATTERN_H
#define CORE_UTIL_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

struct err;
struct pattern;

enum pattern_flag {
	PATTERN_CASELESS = 1,
	PATTERN_MULTILINE = 2, /* ^ and $ match at each line */
	PATTERN_WHOLE = 4,     /* must match all of the text */
};

struct span {
	size_t start, end;
};

/* NULL, with ERR_INPUT and the place of the fault, for a bad pattern. */
struct pattern *pattern_new(const char *source, unsigned flags, struct err *err);
void pattern_free(struct pattern *pattern);

/* Searches from offset `from`. Returns 1 and fills `match` (which may be NULL), or 0; past the
 * match limit it returns -1 with ERR_INPUT. The text may hold any bytes. */
int pattern_find(struct pattern *pattern, const char *text, size_t len, size_t from,
		 struct span *match, struct err *err);

/* What a named group took in the last match; false if it took no part. */
bool pattern_group(const struct pattern *pattern, const char *name, struct span *span);

/* Compiles, searches once and frees. */
int pattern_test(const char *source, unsigned flags, const char *text, size_t len, struct err *err);

/* Such as "10.42". */
const char *pattern_library_version(void);

#endif
