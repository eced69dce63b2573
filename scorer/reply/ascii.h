/* ascii.h: classes of bytes, whatever the locale and the sign of char. */
#ifndef SCORER_REPLY_ASCII_H
#define SCORER_REPLY_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c)
{
	return is_lower((char)(c | 0x20));
}

static inline bool is_alnum(char c)
{
	return is_letter(c) || is_digit(c);
}

static inline bool is_one_of(char c, const char *set)
{
	while (*set && *set != c)
		set++;
	return *set;
}

/* Whether the `len` bytes are, in any case, one of the lower-case words in "a list like this". */
static inline bool is_listed(const char *word, size_t len, const char *list)
{
	while (*list) {
		size_t same = 0;

		while (same < len && list[same] > ' ' && list[same] == (word[same] | 0x20))
			same++;
		list += same;
		if (same == len && *list <= ' ')
			return len > 0;
		while (*list && *list++ != ' ')
			continue;
	}
	return false;
}

#endif
