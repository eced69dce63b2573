/* number.h: the numbers that stand on their own in a text, in any of the ways to write one. */
#ifndef SCORER_REPLY_NUMBER_H
#define SCORER_REPLY_NUMBER_H

#include "scorer/reply/reply.h"

/* digits / 10^scale, in lowest terms, so that equal values have equal fields. */
struct value {
	uint64_t digits;
	uint8_t scale;
	bool negative;
};

struct number {
	struct value value;
	struct range text; /* with its sign and any C suffix, but without a unit */
};

struct numbers {
	struct number *v;
	size_t n, room;
};

/* Appends those in text[range], in order of their starts. The text is terminated. Where it can be
 * read in two ways, as "8 192" can, both readings are there. */
void numbers_find(struct numbers *numbers, const char *text, struct range range);

/* True if all of the text is one number that fits in 64 bits. */
bool value_parse(const char *text, struct value *value);

bool value_same(struct value a, struct value b);
double value_real(struct value value);
void value_print(struct buf *out, struct value value);

/* Reads "twenty-one" and the like at `at`, and returns where it ends, or `at`. */
size_t number_in_words(const char *text, size_t at, uint64_t *value);

/* The word that ends one space or hyphen before `at`; empty if there is none. */
struct span word_before(const char *text, size_t at);

#endif
