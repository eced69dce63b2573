#include "scorer/facts/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/date.h"
#include "core/util/number.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/reply/source_map.h"

#define QUOTES " \"'`"

bool amount_read(const char *text, struct amount *amount)
{
	struct buf bare = BUF_INIT;
	char *spaced = text_compose(text, false);
	bool negative = number_bare(&bare, spaced), valid = true;
	struct value value;
	double real = 0;

	*amount = (struct amount){ 0 };
	if (*bare.data != '-' && value_parse(bare.data, &value)) {
		*amount = (struct amount){ value.digits / powl(10, value.scale), !value.scale,
					   value.digits };
	} else {
		valid = *bare.data != '-' &&
			number_read(bare.data, &(struct decimal_marks){ .point = true }, &real) ==
				NUMBER_VALID;
		amount->real = real;
	}
	if (negative)
		amount->real = -amount->real;
	buf_release(&bare);
	free(spaced);
	return valid;
}

bool amount_near(struct amount a, struct amount b, double within)
{
	long double apart = fabsl(a.real - b.real), size = fmaxl(fabsl(a.real), fabsl(b.real));

	if (a.is_whole && b.is_whole && (a.real < 0) == (b.real < 0))
		return (double)(a.digits > b.digits ? a.digits - b.digits : b.digits - a.digits) <=
		       within;
	if (a.is_whole != b.is_whole && size > 1e13 && within == 0)
		return false;
	return apart <= within + 1e-14 * size;
}

static void add_collapsed(struct buf *out, const char *text)
{
	struct source_map plain = SOURCE_MAP_INIT;
	char *rest;

	source_map_copy_plain(&plain, text, 0, strlen(text));
	rest = plain.text.data;
	for (const char *word; plain.text.len && (word = strsep(&rest, " \t\r\n"));) {
		if (*word) {
			buf_separate(out, " ");
			buf_adds(out, word);
		}
	}
	source_map_release(&plain);
}

const char *value_plain(struct arena *arena, const char *text, bool keeps_case)
{
	struct buf words = BUF_INIT;
	struct iso_date date;
	const char *start, *plain;
	size_t len;

	add_collapsed(&words, text);
	start = words.data + strspn(words.data, QUOTES);
	for (len = strlen(start); len && strchr(QUOTES ".", start[len - 1]);)
		len--;
	plain = len ? arena_memdup(arena, start, len) : arena_strdup(arena, words.data);
	buf_release(&words);
	if (date_read(plain, &date) == DATE_VALID)
		return arena_strdup(arena, date.text);
	plain = arena_take(arena, text_compose(plain, !keeps_case));
	if (!keeps_case && list_has(LIST("yes", "no"), plain))
		return *plain == 'y' ? "true" : "false";
	return plain;
}
