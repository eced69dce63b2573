#include "scorer/reply/latex.h"

#include "core/util/mem.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"

#define MAX_FORMULA 400

static bool has(const char *text, size_t at, size_t end, const char *part)
{
	return end - at >= strlen(part) && memcmp(text + at, part, strlen(part)) == 0;
}

static void copy_formula(struct source_map *map, const char *text, size_t at, size_t end)
{
	static const char *const signs[][2] = {
		{ "{,}", "," },      { "\\,", " " },      { "\\times", "*" }, { "\\cdot ", "* " },
		{ "\\leq", "≤" },    { "\\le ", "≤ " },   { "\\geq", "≥" },   { "\\ge ", "≥ " },
		{ "\\bmod", "mod" }, { "\\oplus", "⊕" },  { "\\text{", "" },  { "\\mathtt{", "" },
		{ "\\boxed{", "" },  { "\\mathbf{", "" }, { "{", "" },        { "}", "" },
	};

	while (at < end) {
		size_t i = 0;

		while (i < COUNT(signs) && !has(text, at, end, signs[i][0]))
			i++;
		if (i == COUNT(signs))
			source_map_copy(map, text, at, at + 1);
		else
			source_map_put(map, signs[i][1], at, at + strlen(signs[i][0]));
		at += i == COUNT(signs) ? 1 : strlen(signs[i][0]);
	}
}

/* The inside of the formula that opens at `at`, or an empty span. Prices, as in "$5 and $6", and
 * variables, as in "$A/$B", are none. */
static struct span formula_at(const char *text, size_t at, size_t end)
{
	const char *close = has(text, at, end, "\\(")  ? "\\)"
			    : has(text, at, end, "$$") ? "$$"
						       : "$";
	size_t start = at + strlen(close), room = end - start;
	const char *stop = text_find(text + start, room < MAX_FORMULA ? room : MAX_FORMULA, close,
				     strlen(close));

	if (!stop || memchr(text + start, '`', (size_t)(stop - text) - start) ||
	    (!close[1] && (text[start] == ' ' || stop[-1] == ' ' ||
			   (stop + 1 < text + end && is_alnum(stop[1])))))
		return (struct span){ 0 };
	return (struct span){ start, (size_t)(stop - text) };
}

void latex_copy(struct source_map *map, const char *text, size_t start, size_t end)
{
	bool in_code = false;
	bool has_any =
		memchr(text + start, '$', end - start) || memchr(text + start, '\\', end - start);

	for (size_t at = start; has_any && at < end; at++) {
		struct span formula = { 0 };

		in_code ^= text[at] == '`';
		if (!in_code && (text[at] == '$' || has(text, at, end, "\\(")))
			formula = formula_at(text, at, end);
		if (formula.start == formula.end)
			continue;
		source_map_copy(map, text, start, at);
		copy_formula(map, text, formula.start, formula.end);
		start = formula.end + (formula.start - at);
		at = start - 1;
	}
	source_map_copy(map, text, start, end);
}
