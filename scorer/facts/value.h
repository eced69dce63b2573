/* value.h: when two short values are the same: as numbers, dates or text. */
#ifndef SCORER_FACTS_VALUE_H
#define SCORER_FACTS_VALUE_H

#include "scorer/reply/number.h"

struct amount {
	long double real;
	bool is_whole; /* then `real` may have lost digits, and `digits` has them */
	uint64_t digits;
};

/* True if all of the text is one number, with any currency or percent sign. */
bool amount_read(const char *text, struct amount *amount);

/* Whole numbers are exact, and others are held to 14 digits. */
bool amount_near(struct amount a, struct amount b, double within);

/* The text without the spaces, quotes and full stop around it, and with a date as ISO 8601. Unless
 * it keeps its case, yes and no become true and false. It lives in the arena. */
const char *value_plain(struct arena *arena, const char *text, bool keeps_case);

#endif
