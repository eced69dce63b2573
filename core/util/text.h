/* text.h: Unicode text from people and agents, and how to show it. Nothing here uses the locale. */
#ifndef CORE_UTIL_TEXT_H
#define CORE_UTIL_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "core/util/buf.h"

#define TEXT_REPLACEMENT 0xFFFDu

/* Decodes one character of `len` > 0 bytes and returns its size. A byte that is not valid UTF-8
 * has size 1 and reads as TEXT_REPLACEMENT. */
size_t text_char(const char *text, size_t len, uint32_t *code);
void text_add_char(struct buf *out, uint32_t code);

/* The offset of the first NUL or invalid byte, or `len`. */
size_t text_valid_len(const char *text, size_t len);

/* The longest start of at most `max` bytes that does not split a character. */
size_t text_cut(const char *text, size_t len, size_t max);

/* Appends valid UTF-8: NULs and invalid bytes become TEXT_REPLACEMENT. */
void text_clean(struct buf *out, const char *text, size_t len);

/* Turns a file's bytes, in place, into UTF-8 with no BOM and with LF line ends. It reads UTF-16 of
 * either order, with or without a BOM. Other bytes stay; check them with text_valid_len. */
void text_decode(struct buf *text);

/* Appends text that cannot steer a terminal: control and direction characters are spelt out, as in
 * \x1b. Line feeds and tabs stay. */
void text_safe(struct buf *out, const char *text, size_t len);

/* As text_safe, on one line of at most `columns`, ending in "..." when cut. */
void text_brief(struct buf *out, const char *text, size_t columns);

/* Appends one word of a shell command, in quotes if it needs them. */
void text_shell_word(struct buf *out, const char *word);

/* The columns that a terminal gives to one line. */
size_t text_width(const char *text);

/* The name in the NULL-ended list that is most like `word`, or NULL for an empty list. */
const char *text_nearest(const char *word, const char *const *names);

bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
bool text_same(const char *a, const char *b); /* NULL equals only NULL */

/* The first place of `needle` in `text`, or NULL. */
const char *text_find(const char *text, size_t len, const char *needle, size_t needle_len);

/* True when all of `text` is one finite decimal number, or one whole number. */
bool text_number(const char *text, double *value);
bool text_integer(const char *text, long long *value);

/* "" for 1, else "s". */
const char *text_plural(size_t count);

#endif
