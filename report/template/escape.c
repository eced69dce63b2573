#include "report/template/escape.h"

#include "core/util/text.h"

#define WORD_JOINER "\u2060"

/* One line, with control and direction characters spelt out. The caller frees it. */
static char *safe_line(const char *text)
{
	struct buf line = BUF_INIT;

	text_safe(&line, text, strlen(text));
	for (char *c = strpbrk(line.data, "\n\t"); c; c = strpbrk(c, "\n\t"))
		*c = ' ';
	return buf_detach(&line);
}

static void escape_html(struct buf *out, const char *text)
{
	char *line = safe_line(text);

	for (const char *c = line; *c; c++) {
		if (strchr("&<>\"'", *c))
			buf_addf(out, "&#%d;", *c);
		else
			buf_addc(out, *c);
	}
	free(line);
}

static bool is_alphanumeric(char c)
{
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Underscores inside a word are no markup, and tools' names are full of them. */
static bool inside_word(const char *line, const char *c)
{
	const char *after = c + strspn(c, "_");

	while (c > line && *c == '_')
		c--;
	return is_alphanumeric(*c) && is_alphanumeric(*after);
}

static bool is_markup(const char *line, const char *c)
{
	size_t digits = strspn(line, "0123456789");

	if (*c == '_')
		return !inside_word(line, c);
	/* At the start of a line, these would begin a list, a rule or a heading's underline. */
	if (c == line + digits && strchr(digits ? ".)" : "-+=", *c))
		return c[1] == ' ' || c[1] == *c || !c[1];
	return strchr("\\`*[]|&~#", *c) || (*c == '>' && c == line);
}

static void escape_markdown(struct buf *out, const char *text)
{
	char *line = safe_line(text);
	const char *start = line + strspn(line, " ");

	for (const char *c = start; *c; c++) {
		if (*c == '<' && c[1] != ' ') {
			buf_adds(out, "&lt;"); /* not every renderer honours a backslash here */
			continue;
		}
		if (is_markup(start, c))
			buf_addc(out, '\\');
		buf_addc(out, *c);
	}
	free(line);
}

static void escape_gnuplot(struct buf *out, const char *text)
{
	char *line = safe_line(text);

	for (const char *c = line; *c; c++) {
		if (*c == '"' || *c == '\\')
			buf_addf(out, "\\%03o", (unsigned)*c);
		else
			buf_addc(out, *c);
		/* The SVG terminal passes "&#x" through, as the start of an XML entity. */
		if (text_starts(c, "&#"))
			buf_adds(out, WORD_JOINER);
	}
	free(line);
}

const struct escaping escaping_for_html = { escape_html, "" };
const struct escaping escaping_for_markdown = { escape_markdown, "n/a" };
const struct escaping escaping_for_gnuplot = { escape_gnuplot, "NaN" };

void escape_script_json(struct buf *out, const cJSON *value)
{
	struct buf json = BUF_INIT;

	json_print(&json, value);
	for (const char *c = json.data; *c;) {
		size_t plain = strcspn(c, "<");

		buf_add(out, c, plain);
		c += plain;
		if (*c) {
			buf_adds(out, "\\u003c");
			c++;
		}
	}
	buf_release(&json);
}
