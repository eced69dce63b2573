#include "core/util/js_pattern.h"

#include <string.h>

#include "core/util/err.h"
#include "core/util/mem.h"
#include "tests/unit/unit.h"

/* Each verdict is that of Node 22. */
TEST(matches_as_javascript_does)
{
	static const struct {
		const char *pattern, *flags, *text;
		int found;
	} cases[] = {
		{ "a$", "", "a\n", 0 },
		{ "a$", "m", "a\rb", 1 },
		{ "^b", "m", "a\u2028b", 1 },
		{ "a.b", "", "a\rb", 0 },
		{ "a.b", "s", "a\nb", 1 },
		{ "a[^]b", "", "a\nb", 1 },
		{ "a[]", "", "a]", 0 },
		{ "caf\\w", "", "café", 0 },
		{ "caf\\b", "", "café", 1 },
		{ "\\d", "", "٣", 0 },
		{ "a\\sb", "", "a\u00a0b", 1 },
		{ "\\S", "", "\ufeff", 0 },
		{ "[\\W]", "i", "sk", 0 },
		{ "^[\\w-.]+$", "", "a-b.c", 1 },
		{ "\\u00c9", "i", "é", 1 },
		{ "\\u{1F600}", "u", "😀", 1 },
		{ "\\ud83d\\ude00", "", "😀", 1 },
		{ "\\A\\h", "", "Ah", 1 },
		{ "\\p{L}", "", "p{L}", 1 },
		{ "\\p{Lu}", "u", "É", 1 },
		{ "^[[:alpha:]]$", "", "a]", 1 },
		{ "^a{,2}$", "", "a{,2}", 1 },
		{ "^(?:(a)|b)\\1$", "", "b", 1 },
		{ "(?<x>a)\\k<x>", "", "aa", 1 },
		{ "b", "y", "ab", 0 },
		{ "(?<!\\w)a+?(?=b)", "g", " aab", 1 },
	};
	struct err err;

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct pattern *pattern = js_pattern_new(cases[i].pattern, cases[i].flags, &err);

		if (!pattern || pattern_find(pattern, cases[i].text, strlen(cases[i].text), 0, NULL,
					     &err) != cases[i].found)
			fail_msg("/%s/%s", cases[i].pattern, cases[i].flags);
		pattern_free(pattern);
	}
}

TEST(refuses_what_is_bad_or_would_differ)
{
	static const struct {
		const char *pattern, *flags;
		enum err_code code;
	} cases[] = {
		{ "(?i)a", "", ERR_INPUT },   { "a++", "", ERR_INPUT },
		{ "(?>a)", "", ERR_INPUT },   { "(*UCP)", "", ERR_INPUT },
		{ "a)(b", "", ERR_INPUT },    { "[a", "", ERR_INPUT },
		{ "a\\", "", ERR_INPUT },     { "[z-a]", "", ERR_INPUT },
		{ "a", "ii", ERR_INPUT },     { "(?<=a+)b", "", ERR_MISSING },
		{ "[😀]", "", ERR_MISSING },   { "😀+", "", ERR_MISSING },
		{ "\\012", "", ERR_MISSING }, { "a", "v", ERR_MISSING },
	};
	struct err err;

	for (size_t i = 0; i < COUNT(cases); i++)
		if (js_pattern_new(cases[i].pattern, cases[i].flags, &err) ||
		    err.code != cases[i].code)
			fail_msg("/%s/%s", cases[i].pattern, cases[i].flags);
}
