#include "report/paper/paper.h"

#include <md4c-html.h>
#include <openssl/evp.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/paper/page.h"
#include "report/template/escape.h"

#define MAX_PICTURE (64 * MIB)

struct paper {
	const struct study *study;
	const cJSON *context;
	struct outputs *outputs;
	char *dir;
};

/* Branches that are not taken leave runs of empty lines. */
static void add_squeezed(struct buf *out, const char *text)
{
	for (text += strspn(text, "\n"); *text; text++)
		if (*text != '\n' || (text[1] && !text_starts(text, "\n\n\n")))
			buf_addc(out, *text);
	if (out->len && out->data[out->len - 1] != '\n')
		buf_addc(out, '\n');
}

static void add_html(const MD_CHAR *html, MD_SIZE len, void *out)
{
	buf_add(out, html, len);
}

/* Fills paper/NAME into a file of that name, and appends it to `html`. */
static int fill_markdown(const struct paper *paper, const char *name, struct strvec *typed,
			 struct buf *html, struct err *err)
{
	struct template_job job = { .study = paper->study,
				    .escaping = &escaping_for_markdown,
				    .data = paper->context,
				    .typed = typed };
	struct buf text = BUF_INIT, *out = outputs_add(paper->outputs, paper->dir, name);
	char *path = path_join("paper", name);
	int rc = template_fill_file(&job, path, &text, err);

	add_squeezed(out, text.data);
	if (rc == 0 && md_html(out->data, (MD_SIZE)out->len, add_html, html, MD_FLAG_TABLES, 0) < 0)
		rc = err_set(err, ERR_MACHINE, "cannot turn %s into HTML", name);
	buf_release(&text);
	free(path);
	return rc;
}

static const char *media_type(const char *name)
{
	static const char *const types[][2] = { { ".svg", "image/svg+xml" },
						{ ".png", "image/png" },
						{ ".jpg", "image/jpeg" },
						{ ".jpeg", "image/jpeg" } };

	for (size_t i = 0; i < COUNT(types); i++)
		if (text_ends(name, types[i][0]))
			return types[i][1];
	return NULL;
}

/* `dir` may not exist yet, so the system cannot follow ".." out of it. */
static char *link_path(const char *dir, const char *link)
{
	char *base = xstrdup(dir), *path;

	for (; text_starts(link, "../") && strchr(base, '/'); link += strlen("../"))
		*strrchr(base, '/') = '\0';
	path = path_join(base, link);
	free(base);
	return path;
}

/* A picture is one of the figures, or else a file named from the report's folder. */
static int add_data_url(const struct paper *paper, const char *link, struct buf *out,
			struct err *err)
{
	const struct buf *bytes = outputs_find(paper->outputs, path_base(link));
	char *path = link_path(paper->dir, link);
	struct buf file = BUF_INIT;
	int rc = 0;

	if (!media_type(link) || strstr(link, "://")) {
		rc = err_set(err, ERR_INPUT, "it is not a local SVG, PNG or JPEG file");
	} else if (!bytes) {
		rc = fs_read(path, MAX_PICTURE, &file, err);
		bytes = &file;
	}
	if (rc == 0) {
		unsigned char *room;

		buf_addf(out, "data:%s;base64,", media_type(link));
		room = (unsigned char *)buf_reserve(out, (bytes->len / 3 + 1) * 4);
		buf_set_len(out, out->len + (size_t)EVP_EncodeBlock(room, (void *)bytes->data,
								    (int)bytes->len));
	}
	buf_release(&file);
	free(path);
	return rc < 0 ? err_wrap(err, "cannot put the picture %s into report.html", link) : 0;
}

static int inline_pictures(const struct paper *paper, const char *html, struct buf *out,
			   struct err *err)
{
	static const char opening[] = "<img src=\"";
	int rc = 0;

	for (const char *link = strstr(html, opening); rc == 0 && link;
	     link = strstr(html, opening)) {
		char *copy;

		link += strlen(opening);
		buf_add(out, html, (size_t)(link - html));
		html = link + strcspn(link, "\"");
		copy = xmemdup(link, (size_t)(html - link));
		rc = add_data_url(paper, copy, out, err);
		free(copy);
	}
	buf_adds(out, html);
	return rc;
}

int paper_fill(const struct study *study, const cJSON *context, struct outputs *outputs,
	       struct strvec *typed, struct err *err)
{
	struct paper paper = { study, context, outputs,
			       xformat("%s/paper/%s", study->dir, study->name) };
	struct buf html = BUF_INIT, linked = BUF_INIT, body = BUF_INIT;
	struct buf *json = outputs_add(outputs, paper.dir, "numbers.json");
	struct template_job page = {
		.study = study, .escaping = &escaping_for_html, .data = context, .body = &body
	};
	int rc = -1;

	json_print_pretty(json, context);
	buf_addc(json, '\n');
	if (fill_markdown(&paper, "report.md", typed, &html, err) == 0 &&
	    fill_markdown(&paper, "claims.md", typed, &html, err) == 0) {
		page_link(&linked, html.data);
		rc = inline_pictures(&paper, linked.data, &body, err);
	}
	if (rc == 0)
		rc = template_fill_file(&page, "paper/report.html",
					outputs_add(outputs, paper.dir, "report.html"), err);
	buf_release(&linked);
	buf_release(&html);
	buf_release(&body);
	free(paper.dir);
	return rc;
}
