/* event.h: the api agent's output, one line of claude's stream-json for each event. */
#ifndef HARNESS_AGENTS_BUILTIN_EVENT_H
#define HARNESS_AGENTS_BUILTIN_EVENT_H

#include "core/util/json.h"

/* Why a run ends without an answer: the member of a `result` that says so, and words for people. */
struct halt {
	const char *field, *value; /* NULL while all is well */
	long status;               /* of HTTP, or 0 */
	char text[1000];
};

void halt_set(struct halt *halt, const char *field, const char *value, const char *format, ...)
	PRINTF(4, 5);

cJSON *event_new(const char *type, const char *subtype); /* `subtype` may be NULL */
void event_emit(cJSON *event);                           /* and frees it */

#endif
