#include "core/util/js_pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/buf.h"
#include "core/util/err.h"
#include "core/util/text.h"

#define DIGITS "0123456789"
#define HEX DIGITS "abcdefABCDEF"
#define LINE_ENDS "\\n\\r\\x{2028}\\x{2029}"
#define WORD "(?-i:[0-9A-Z_a-z])"
#define NO_CHARACTER UINT32_MAX

/* What goes between brackets for \d and the like. \W leaves out the long s and the Kelvin sign,
 * through which it would match s and k wherever case is ignored. */
static const struct {
	char letter;
	const char *ranges;
} classes[] = {
	{ 'd', "0-9" },
	{ 'D', "\\0-/:-\\x{10ffff}" },
	{ 'w', "0-9A-Z_a-z" },
	{ 'W', "\\0-/:-@\\[-\\^`{-\\x{17e}\\x{180}-\\x{2129}\\x{212b}-\\x{10ffff}" },
	{ 's', "\\t-\\r\\p{Zs}\\x{2028}\\x{2029}\\x{feff}" },
	{ 'S', "\\0-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"
	       "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}"
	       "\\x{ff00}-\\x{10ffff}" },
};

struct rewriter {
	const char *at;
	bool unicode, multiline, dot_all;
	struct buf out;
	struct err *err;
};

static int is_bad(const struct rewriter *r, const char *why)
{
	return err_set(r->err, ERR_INPUT, "the pattern is not valid in JavaScript: %s", why);
}

static int differs(const struct rewriter *r, const char *what)
{
	return err_set(r->err, ERR_MISSING, "PCRE2 would read %s otherwise", what);
}

static bool take(struct rewriter *r, const char *text)
{
	bool found = text_starts(r->at, text);

	r->at += found ? strlen(text) : 0;
	return found;
}

/* Takes `start`, that many hex digits and `end`, if all are there. */
static bool take_hex(struct rewriter *r, const char *start, size_t count, const char *end,
		     uint32_t *code)
{
	const char *digits = r->at + strlen(start);
	char text[8] = { 0 };

	if (!text_starts(r->at, start) || !count || count >= sizeof(text) ||
	    strspn(digits, HEX) < count || !text_starts(digits + count, end))
		return false;
	*code = (uint32_t)strtoul(memcpy(text, digits, count), NULL, 16);
	r->at = digits + count + strlen(end);
	return true;
}

static uint32_t take_character(struct rewriter *r)
{
	uint32_t code;

	r->at += text_char(r->at, strnlen(r->at, 4), &code);
	return code;
}

static int take_code(struct rewriter *r, uint32_t *code)
{
	static const char letters[] = "fnrtvb0", codes[] = "\f\n\r\t\v\b";
	uint32_t low;

	if (isdigit((unsigned char)*r->at) && (*r->at != '0' || isdigit((unsigned char)r->at[1])))
		return differs(r, "an octal escape");
	if (strchr(letters, *r->at)) {
		*code = (uint32_t)codes[strchr(letters, *r->at++) - letters];
	} else if (*r->at == 'c' && isalpha((unsigned char)r->at[1])) {
		*code = (uint32_t)r->at[1] % 32;
		r->at += 2;
	} else if (take_hex(r, "u", 4, "", code)) {
		if (*code >> 10 == 0x36 && take_hex(r, "\\u", 4, "", &low) && low >> 10 == 0x37)
			*code = 0x10000 + ((*code & 0x3ff) << 10) + (low & 0x3ff);
	} else if (!take_hex(r, "x", 2, "", code) &&
		   !(r->unicode && r->at[1] &&
		     take_hex(r, "u{", strspn(r->at + 2, HEX), "}", code))) {
		if (r->unicode && isalpha((unsigned char)*r->at))
			return is_bad(r, "an unknown escape");
		*code = take_character(r);
	}
	return *code >> 11 == 0x1b ? differs(r, "half of a surrogate pair") : 0;
}

/* Appends one character or class as it would stand between brackets. */
static int add_item(struct rewriter *r, uint32_t *code)
{
	*code = NO_CHARACTER;
	if (!take(r, "\\")) {
		*code = take_character(r);
	} else if (!*r->at) {
		return is_bad(r, "it ends in a backslash");
	} else if (r->unicode && tolower((unsigned char)*r->at) == 'p' && strchr(r->at, '}')) {
		int len = (int)strcspn(r->at, "}") + 1;

		buf_addf(&r->out, "\\%.*s", len, r->at);
		r->at += len;
		return 0;
	} else {
		for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
			if (classes[i].letter == *r->at) {
				buf_adds(&r->out, classes[i].ranges);
				r->at++;
				return 0;
			}
		}
		if (take_code(r, code) < 0)
			return -1;
	}
	buf_addf(&r->out, "\\x{%x}", *code);
	return 0;
}

static bool is_two_units(const struct rewriter *r, uint32_t code)
{
	return !r->unicode && code != NO_CHARACTER && code > 0xffff;
}

static bool starts_class(const struct rewriter *r, const char *at)
{
	return at[0] == '\\' && at[1] && strchr(r->unicode ? "dDwWsSpP" : "dDwWsS", at[1]);
}

/* A dash beside a class such as \w is only a dash. */
static int add_brackets(struct rewriter *r)
{
	bool ends_range = false;

	buf_adds(&r->out, take(r, "^") ? "[^" : "[");
	while (!take(r, "]")) {
		uint32_t code;

		if (!*r->at)
			return is_bad(r, "a [ is not closed");
		if (add_item(r, &code) < 0)
			return -1;
		if (is_two_units(r, code))
			return differs(r, "an emoji in brackets, without the flag u,");
		ends_range = !ends_range && code != NO_CHARACTER && r->at[0] == '-' &&
			     r->at[1] != ']' && !starts_class(r, r->at + 1);
		if (ends_range)
			buf_addc(&r->out, *r->at++);
	}
	buf_addc(&r->out, ']');
	return 0;
}

/* The length of the quantifier here, or 0. */
static size_t quantifier_at(const char *at)
{
	size_t len = *at == '{' ? 1 + strspn(at + 1, DIGITS) : 0;

	if (len > 1 && at[len] == ',')
		len += 1 + strspn(at + len + 1, DIGITS);
	if (len ? len == 1 || at[len] != '}' : !*at || !strchr("*+?", *at))
		return 0;
	return len + 1 + (at[len + 1] == '?');
}

static int open_group(struct rewriter *r)
{
	size_t modifiers = *r->at == '?' ? strspn(r->at + 1, "ims-") : 0;
	size_t len = *r->at == '?' ? 2 + modifiers : 0;

	if (text_starts(r->at, "?<"))
		len = strchr("=!", r->at[2]) && r->at[2] ? 3 : strcspn(r->at, ">") + 1;
	else if (len && (!r->at[len - 1] || !strchr(modifiers ? ":" : ":=!", r->at[len - 1])))
		return is_bad(r, "an unknown kind of group");
	if (len > strlen(r->at))
		return is_bad(r, "a group's name is not closed");
	if (modifiers && strcspn(r->at, "ms") <= modifiers)
		return differs(r, "a group that sets m or s");
	buf_addf(&r->out, "(%.*s", (int)len, r->at);
	r->at += len;
	return 0;
}

/* In JavaScript, a reference to a group that took no part matches the empty text. */
static bool add_reference(struct rewriter *r)
{
	bool named = text_starts(r->at, "\\k<") && strchr(r->at, '>');
	const char *name = r->at + (named ? 3 : 1);
	int len = (int)(named ? strcspn(name, ">") : strspn(name, DIGITS));

	if (*r->at != '\\' || !len || *name == '0')
		return false;
	buf_addf(&r->out, "(?(%.*s)\\g{%.*s})", len, name, len, name);
	r->at = name + len + named;
	return true;
}

/* What JavaScript and PCRE2 spell alike and mean differently; else NULL. */
static const char *take_symbol(struct rewriter *r)
{
	if (take(r, "^"))
		return r->multiline ? "(?<![^" LINE_ENDS "])" : "\\A";
	if (take(r, "$"))
		return r->multiline ? "(?![^" LINE_ENDS "])" : "\\z";
	if (take(r, "\\b"))
		return "(?(?<=" WORD ")(?!" WORD ")|(?=" WORD "))";
	if (take(r, "\\B"))
		return "(?(?<=" WORD ")(?=" WORD ")|(?!" WORD "))";
	if (take(r, "[^]"))
		return "(?s:.)";
	if (take(r, "."))
		return r->dot_all ? "(?s:.)" : "[^" LINE_ENDS "]";
	return take(r, "[]") ? "(?:(?!))" : NULL;
}

static int add_atom(struct rewriter *r)
{
	bool is_place =
		strchr("^$", *r->at) || text_starts(r->at, "\\b") || text_starts(r->at, "\\B");
	const char *symbol = take_symbol(r);
	uint32_t code;

	if (is_place && quantifier_at(r->at))
		return is_bad(r, "there is nothing to repeat");
	if (symbol)
		buf_adds(&r->out, symbol);
	if (symbol || add_reference(r))
		return 0;
	if (take(r, "["))
		return add_brackets(r);
	if (*r->at == ')') {
		buf_addc(&r->out, *r->at++);
		return 0;
	}
	buf_addc(&r->out, '[');
	if (add_item(r, &code) < 0)
		return -1;
	buf_addc(&r->out, ']');
	return is_two_units(r, code) && quantifier_at(r->at)
		       ? differs(r, "a repeated emoji, without the flag u,")
		       : 0;
}

static int rewrite(struct rewriter *r)
{
	int rc = 0, depth = 0;

	while (rc == 0 && *r->at) {
		if (quantifier_at(r->at))
			return is_bad(r, "there is nothing to repeat");
		if (*r->at == ')' && !depth--)
			return is_bad(r, "a ) has no (");
		if (take(r, "|")) {
			buf_addc(&r->out, '|');
		} else if (take(r, "(")) {
			rc = open_group(r);
			depth++;
		} else {
			rc = add_atom(r);
			buf_add(&r->out, r->at, quantifier_at(r->at));
			r->at += quantifier_at(r->at);
		}
	}
	return rc == 0 && depth ? is_bad(r, "a ( is not closed") : rc;
}

static int read_flags(struct rewriter *r, const char *flags)
{
	for (const char *flag = flags; *flag; flag++)
		if (!strchr("dgimsuvy", *flag) || strchr(flag + 1, *flag))
			return is_bad(r, "a flag is unknown or repeated");
	r->unicode = strchr(flags, 'u');
	r->multiline = strchr(flags, 'm');
	r->dot_all = strchr(flags, 's');
	buf_addf(&r->out, "%s(?%s:", strchr(flags, 'y') ? "\\G" : "",
		 strchr(flags, 'i') ? "i" : "");
	return strchr(flags, 'v') ? differs(r, "the flag v") : 0;
}

struct pattern *js_pattern_new(const char *source, const char *flags, struct err *err)
{
	struct rewriter r = { .at = source, .out = BUF_INIT, .err = err };
	struct pattern *pattern = NULL;

	if (read_flags(&r, flags ? flags : "") == 0 && rewrite(&r) == 0) {
		buf_addc(&r.out, ')');
		pattern = pattern_new(r.out.data, 0, err);
		if (!pattern && strstr(err->msg, "out of order"))
			is_bad(&r, "a range is out of order");
		else if (!pattern)
			differs(&r, strstr(err->msg, "lookbehind") ? "its lookbehind" : "it");
	}
	buf_release(&r.out);
	return pattern;
}
