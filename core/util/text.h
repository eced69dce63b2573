/* text.h: UTF-8 text: reading it, showing it safely, and comparing it.
 *
 * Text has two sources. A file that a person wrote goes through text_decode, which refuses what it
 * cannot read for certain. An agent's output must never stop a run or a report, so it goes through
 * text_clean, which replaces what is invalid. Nothing here depends on the locale. */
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

/* Removes a byte order mark, and makes every line end a line feed. */
void text_unify_lines(struct buf *text);

/* The line, from 1, that holds the byte at `offset`. */
int text_line_at(const char *text, size_t offset);

/* Leaves UTF-8 as it is, and converts UTF-16 that starts with a byte order mark. Anything else is
 * ERR_INPUT, with the file's `name`, the line and how to save it. */
int text_to_utf8(struct buf *text, const char *name, struct err *err);

/* text_to_utf8, then text_unify_lines. fs_read_text does this for a path. */
int text_decode(struct buf *text, const char *name, struct err *err);

/* Appends text that cannot steer a terminal: control and direction characters are spelt out, as in
 * \x1b. Line feeds and tabs stay. */
void text_safe(struct buf *out, const char *text, size_t len);

/* As text_safe, on one line of at most `columns`, ending in "..." when cut. */
void text_brief(struct buf *out, const char *text, size_t columns);

/* Appends one word of a shell command, in quotes if it needs them. */
void text_shell_word(struct buf *out, const char *word);

/* Valid UTF-8 in one form: accents joined to their letters, a no-break space as a space, invisible
 * characters gone, and with `fold` no case. The caller frees it. */
char *text_compose(const char *text, bool fold);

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
