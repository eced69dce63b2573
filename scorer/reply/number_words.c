/* English numerals: "seven", "sixty-four", "two hundred and fifty". */
#include "scorer/reply/number.h"

#include "scorer/reply/ascii.h"

#define NONE UINT64_MAX

/* Nearly every word of a reply comes here, so two letters turn most of them away. */
static bool may_be_numeral(const char *word)
{
	switch (word[0] | 0x20) {
	case 'e':
		return is_one_of((char)(word[1] | 0x20), "il");
	case 'f':
		return is_one_of((char)(word[1] | 0x20), "oi") &&
		       is_one_of((char)(word[2] | 0x20), "urvf");
	case 's':
		return is_one_of((char)(word[1] | 0x20), "ie") &&
		       is_one_of((char)(word[2] | 0x20), "xv");
	case 't':
		return (word[1] | 0x20) == 'h' ? is_one_of((char)(word[2] | 0x20), "rio")
					       : is_one_of((char)(word[1] | 0x20), "we");
	case 'o':
		return (word[1] | 0x20) == 'n' && (word[2] | 0x20) == 'e';
	default:
		return is_one_of((char)(word[0] | 0x20), "nhmz") &&
		       is_one_of((char)(word[1] | 0x20), "iue");
	}
}

static uint64_t numeral(const char *text, size_t at, size_t *end)
{
	static const struct {
		char word[10];
		uint32_t value;
	} numerals[] = {
		{ "zero", 0 },          { "one", 1 },       { "two", 2 },
		{ "three", 3 },         { "four", 4 },      { "five", 5 },
		{ "six", 6 },           { "seven", 7 },     { "eight", 8 },
		{ "nine", 9 },          { "ten", 10 },      { "eleven", 11 },
		{ "twelve", 12 },       { "thirteen", 13 }, { "fourteen", 14 },
		{ "fifteen", 15 },      { "sixteen", 16 },  { "seventeen", 17 },
		{ "eighteen", 18 },     { "nineteen", 19 }, { "twenty", 20 },
		{ "thirty", 30 },       { "forty", 40 },    { "fifty", 50 },
		{ "sixty", 60 },        { "seventy", 70 },  { "eighty", 80 },
		{ "ninety", 90 },       { "hundred", 100 }, { "thousand", 1000 },
		{ "million", 1000000 },
	};

	if (!may_be_numeral(text + at))
		return NONE;
	for (*end = at; is_alnum(text[*end]) || text[*end] == '_';)
		++*end;
	for (size_t i = 0; i < COUNT(numerals) && text[*end] != '\''; i++)
		if (numerals[i].word[0] == (text[at] | 0x20) &&
		    is_listed(text + at, *end - at, numerals[i].word))
			return numerals[i].value;
	return NONE;
}

/* As in "one of these", "the last one" and "a wrong one". */
static bool is_pronoun(const char *text, size_t start, size_t end)
{
	struct span last = word_before(text, start), first = word_before(text, last.start);
	size_t next = end + (text[end] == ' '), len = 0;

	while (is_letter(text[next + len]))
		len++;
	if (is_listed(text + next, len, "of another can could would") ||
	    is_listed(text + last.start, last.end - last.start,
		      "the this that which each every any no either last first next same other"))
		return text[end] != '-';
	return is_listed(text + first.start, first.end - first.start, "a an the") &&
	       (!len || is_listed(text + next, len, "and or that which is exits gives prints")) &&
	       text[end] != '-' &&
	       !is_listed(text + last.start, last.end - last.start, "code status value");
}

size_t number_in_words(const char *text, size_t at, uint64_t *value)
{
	uint64_t total = 0, group = 0, room = NONE; /* the next numeral must be less than `room` */
	size_t end = at;

	for (size_t next = at, stop, words = 0; words < 16; words++) {
		uint64_t word = numeral(text, next, &stop);

		if (word == NONE || (word < 100 && word >= room) || (word == 100 && group >= 100) ||
		    (word > 100 && total && (total <= word || !group)))
			break;
		if (word < 100)
			group += word;
		else
			group = (group ? group : 1) * word;
		if (word > 100) {
			total += group;
			group = 0;
		}
		room = word >= 100 ? 100 : word >= 20 ? 10 : 0;
		end = stop;
		if (!is_one_of(text[end], " -"))
			break;
		next = end + (word >= 100 && strncmp(text + end, " and ", 5) == 0 ? 5 : 1);
	}
	*value = total + group;
	return *value == 1 && is_pronoun(text, at, end) ? at : end;
}
