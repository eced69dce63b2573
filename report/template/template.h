/* template.h: text with named references, in a small subset of Jinja's syntax.
 *
 *     {{ a.b["c"] | fixed(1) }}    a value; report/template/expr.h has the expressions
 *     {% if X %} {% elif X %} {% else %} {% endif %}
 *     {% for NAME in X [if X] %} {% else %} {% endfor %}    with loop.index, .first and .last
 *     {% set NAME = X %}    {% include "FILE" %}    {% body %}    {# a comment #}
 *     {% macro NAME(A, B) %} {% endmacro %}    called as {{ NAME(X, X) }}
 *
 * A line that holds only a {% %} tag or a comment leaves nothing behind, and a minus just inside
 * a tag's braces removes the white space on that side. Every text from the data is escaped for the
 * language of the output, and a template cannot turn that off. */
#ifndef REPORT_TEMPLATE_TEMPLATE_H
#define REPORT_TEMPLATE_TEMPLATE_H

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "report/template/lookup.h"

/* How values are written in the language of the output. */
struct escaping {
	void (*escape)(struct buf *out, const char *text);
	const char *null;
};

struct template_job {
	const struct study *study; /* whose files replace the built-in ones; may be NULL */
	const struct escaping *escaping;
	const cJSON *data;
	const struct buf *body; /* what {% body %} inserts, as it is; may be NULL */
	struct strvec *typed;   /* unless NULL, gains "FILE:LINE: NUMBER" for each typed number */
};

/* Appends the filled template. Faults are ERR_INPUT and start with FILE:LINE. */
int template_fill(const struct template_job *job, const struct template_source *source,
		  struct buf *out, struct err *err);

/* The same for a file that template_source_load finds, such as "paper/report.md". */
int template_fill_file(const struct template_job *job, const char *path, struct buf *out,
		       struct err *err);

#endif
