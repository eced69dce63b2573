/* escape.h: how text from the study and the store stays text in each language of the report. */
#ifndef REPORT_TEMPLATE_ESCAPE_H
#define REPORT_TEMPLATE_ESCAPE_H

#include "report/template/template.h"

/* For elements and quoted attributes. */
extern const struct escaping escaping_for_html;

/* For running text and table cells, on one line; not for code spans or links' addresses. */
extern const struct escaping escaping_for_markdown;

/* For a string in double quotes in one of gnuplot's data files. */
extern const struct escaping escaping_for_gnuplot;

/* Appends JSON that cannot end the script element around it. */
void escape_script_json(struct buf *out, const cJSON *value);

#endif
