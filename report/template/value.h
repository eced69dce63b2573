/* value.h: the JSON values that a template computes. They live in an arena and borrow their text,
 * so they are never passed to cJSON_Delete. */
#ifndef REPORT_TEMPLATE_VALUE_H
#define REPORT_TEMPLATE_VALUE_H

#include "core/util/arena.h"
#include "core/util/json.h"

extern const cJSON value_null;

const cJSON *value_bool(bool truth);
const cJSON *value_number(struct arena *arena, double number);  /* NAN gives null */
const cJSON *value_text(struct arena *arena, const char *text); /* NULL gives null */

/* False, null, 0 and what is empty count as false. */
bool value_true(const cJSON *value);

#endif
