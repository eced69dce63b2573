/* filters.h: the functions that a template applies to a value, as in {{ share | percent }}.
 * docs/report.md lists them. */
#ifndef REPORT_TEMPLATE_FILTERS_H
#define REPORT_TEMPLATE_FILTERS_H

#include "core/util/arena.h"
#include "core/util/json.h"

/* `argument` is NULL if none was given. Null passes through every filter. Returns a value in the
 * arena, or NULL with ERR_INPUT. */
const cJSON *filter_apply(struct arena *arena, const char *name, const cJSON *value,
			  const cJSON *argument, struct err *err);

/* Appends a number as a template shows it unfiltered: whole, or to six significant digits. */
void filter_add_number(struct buf *out, double number);

#endif
