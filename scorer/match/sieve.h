/* sieve.h: a caseless, multi-line pattern compiled for ASCII text alone. There it finds what a
 * `struct pattern` does several times as fast, since it needs no Unicode tables. */
#ifndef SCORER_MATCH_SIEVE_H
#define SCORER_MATCH_SIEVE_H

#include "core/util/pattern.h"

struct sieve;

/* NULL if the pattern could mean something else without Unicode, or there is no JIT. */
struct sieve *sieve_new(const char *source);
void sieve_free(struct sieve *sieve);

/* Searches text[range], which is ASCII. Returns 1 and where the first match starts, or 0, or -1 if
 * it reaches a limit. */
int sieve_find(struct sieve *sieve, const char *text, struct span range, size_t *start);

/* The first byte in text[at, end) that is not ASCII, or `end`. */
size_t ascii_end(const char *text, size_t at, size_t end);

#endif
