/* slots.h: fills the {name} and ${NAME} slots of a study's texts. What goes into a slot is not
 * expanded again, and braces that name no slot stay as they are. */
#ifndef CORE_STUDY_SLOTS_H
#define CORE_STUDY_SLOTS_H

#include <cjson/cJSON.h>

#include "core/util/strvec.h"

/* `slots` is name, value, name, value..., ended by NULL: LIST("target", "/task/target"). */
void expand_slots(struct buf *out, const char *text, const char *const *slots);

/* Fills the slots of every string in a JSON value, in place. */
void expand_json(cJSON *value, const char *const *slots);

/* Also takes ${NAME} from the environment; an unset or empty one is ERR_MISSING, unless it is
 * written ${NAME:-FALLBACK}. $${ gives ${. */
int expand_all(struct buf *out, const char *text, const char *const *slots, struct err *err);

/* Adds each NAME of a ${NAME} in `text` to a set; `only_needed` leaves out those with a fallback.
 */
void expand_names(const char *text, bool only_needed, struct strvec *names);

/* As pattern_test, and puts the name and text of each named group before the other `slots`. */
int expand_capture(struct strvec *slots, const char *pattern, const struct buf *text,
		   struct err *err);

#endif
