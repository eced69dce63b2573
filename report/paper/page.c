#include "report/paper/page.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

struct page {
	const char *html;
	struct buf body, contents;
	size_t contents_at; /* in `body`, or 0 */
	int sections, titles;
	struct strvec columns; /* of the table in hand */
	size_t column;
	bool is_plain; /* in a heading, a link or code, where nothing is linked */
};

/* The text of the element whose contents start here, without its tags. It stays escaped. */
static void add_text_of(struct buf *out, const char *html, const char *closing)
{
	for (const char *end = strstr(html, closing); end && html < end; html++)
		if (*html == '<')
			html = strchr(html, '>');
		else
			buf_addc(out, *html);
}

static size_t label_length(const char *text)
{
	size_t digits = *text == 'C' ? strspn(text + 1, "0123456789") : 0;

	return digits && digits < 3 && !isalnum((unsigned char)text[digits + 1]) ? digits + 1 : 0;
}

static bool has_claim(const struct page *page, const char *label, size_t len)
{
	char heading[16];

	snprintf(heading, sizeof(heading), "<h3>%.*s.", (int)len, label);
	return strstr(page->html, heading) != NULL;
}

static const char *add_text(struct page *page, const char *text)
{
	for (bool starts_word = true; *text && *text != '<';) {
		size_t len = starts_word && !page->is_plain ? label_length(text) : 0;

		if (len && has_claim(page, text, len)) {
			buf_addf(&page->body, "<a href=\"#%.*s\">%.*s</a>", (int)len, text,
				 (int)len, text);
		} else {
			len = 1;
			buf_addc(&page->body, *text);
		}
		text += len;
		starts_word = !isalnum((unsigned char)text[-1]) && !strchr("-_/", text[-1]);
	}
	return text;
}

/* The contents list the report's sections, and the ledger as one. */
static void open_heading(struct page *page, const char *tag, const char *inside)
{
	bool is_title = tag[2] == '1';

	page->titles += is_title;
	if (tag[2] == '3' && label_length(inside)) {
		buf_addf(&page->body, " id=\"%.*s\"", (int)label_length(inside), inside);
	} else if (is_title ? page->titles > 1 : tag[2] == '2' && page->titles < 2) {
		if (!page->contents_at)
			page->contents_at = page->body.len - strlen("<h2");
		buf_addf(&page->body, " id=\"part-%d\"", ++page->sections);
		buf_addf(&page->contents, "<a href=\"#part-%d\">", page->sections);
		add_text_of(&page->contents, inside, "</h");
		buf_adds(&page->contents, "</a>\n");
	}
}

static bool is_tag(const char *tag, const char *name)
{
	return text_starts(tag + 1, name) && strchr(" >", tag[1 + strlen(name)]);
}

static const char *add_tag(struct page *page, const char *tag)
{
	const char *end = strchr(tag, '>');
	bool is_heading = tag[1] == 'h' && isdigit((unsigned char)tag[2]);

	buf_add(&page->body, tag, (size_t)(end - tag));
	if (is_heading)
		open_heading(page, tag, end + 1);
	if (is_tag(tag, "table"))
		strvec_release(&page->columns);
	if (is_tag(tag, "th")) {
		struct buf name = BUF_INIT;

		add_text_of(&name, end + 1, "</th>");
		strvec_take(&page->columns, buf_detach(&name));
	}
	if (is_tag(tag, "tr"))
		page->column = 0;
	if (is_tag(tag, "td") && page->column < page->columns.n)
		buf_addf(&page->body, " data-column=\"%s\"", page->columns.v[page->column++]);
	page->is_plain = is_heading || is_tag(tag, "a") || is_tag(tag, "code");
	buf_addc(&page->body, '>');
	return end + 1;
}

void page_link(struct buf *out, const char *html)
{
	struct page page = { html, BUF_INIT, BUF_INIT, .columns = STRVEC_INIT };

	while (*html)
		html = *html == '<' && strchr(html, '>') ? add_tag(&page, html)
		       : *html == '<'                    ? html + 1
							 : add_text(&page, html);
	buf_add(out, page.body.data, page.contents_at);
	if (page.contents.len)
		buf_addf(out, "<nav aria-label=\"Contents\">\n%s</nav>\n", page.contents.data);
	buf_adds(out, page.body.data + page.contents_at);
	strvec_release(&page.columns);
	buf_release(&page.contents);
	buf_release(&page.body);
}
