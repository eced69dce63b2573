/* expand.h: fills the {name} and ${NAME} slots of a study's texts. What goes into a slot is not
 * expanded again, and braces that name no slot stay as they are. */
#ifndef CORE_EXPAND_H
#define CORE_EXPAND_H

#include "core/buf.h"

/* `slots` is name, value, name, value..., ended by NULL: LIST("target", "/task/target"). */
void expand_slots(struct buf *out, const char *text, const char *const *slots);

/* Also takes ${NAME} from the environment; an unset or empty one is ERR_MISSING. $${ gives ${. */
int expand_all(struct buf *out, const char *text, const char *const *slots, struct err *err);

#endif
