/* strvec.h: a list of strings that it owns, ended by NULL, for an argv, an environment or a set. */
#ifndef CORE_UTIL_STRVEC_H
#define CORE_UTIL_STRVEC_H

#include <stdbool.h>

#include "core/util/buf.h"

struct strvec {
	const char **v; /* never NULL after STRVEC_INIT */
	size_t n;
};

extern const char *strvec_empty[];
#define STRVEC_INIT ((struct strvec){ strvec_empty, 0 })

/* A list of borrowed strings, ended by NULL: LIST("ls", "-l"). */
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Harmless on a zeroed one. */
void strvec_release(struct strvec *list);

void strvec_take(struct strvec *list, char *text); /* takes over a malloc'd string */
void strvec_push(struct strvec *list, const char *text);
void strvec_pushf(struct strvec *list, const char *format, ...) PRINTF(2, 3);
void strvec_push_all(struct strvec *list, const char *const *texts);
void strvec_push_new(struct strvec *list, const char *text); /* unless it is there already */
void strvec_sort(struct strvec *list);

/* Sets NAME=VALUE in an environment, in place of any earlier value. */
void strvec_set(struct strvec *env, const char *name, const char *value);

/* These take any list ended by NULL; NULL itself is an empty list. */
bool list_has(const char *const *list, const char *text);
bool list_admits(const char *const *only, const char *text); /* an empty list admits all */
void list_join(struct buf *out, const char *const *list, const char *separator);

/* Appends lines as an indented list, cut short if it is long. */
void list_add_indented(struct buf *out, const struct strvec *lines);

#endif
