/* footer.h: the line of JSON with which an agent is asked to end its answer.
 *
 * The footer is the last JSON object in a reply that has the member `confidence`, or one that the
 * question asks for. The harness looks for it to tell which reply is the answer, and the scorer
 * reads its members. Each list of `members` ends with NULL, or is NULL. */
#ifndef CORE_REPLY_FOOTER_H
#define CORE_REPLY_FOOTER_H

#include "core/util/json.h"
#include "core/util/pattern.h"
#include "core/util/yaml.h"

struct footer {
	struct span span;      /* empty if there is none */
	double confidence;     /* NAN unless it is from 0 to 1 */
	const cJSON *unknowns; /* could_not_determine: a list, a string or NULL */
	cJSON *json;

	/* The object with the members asked for. It is the same one, unless the reply ends in two.
	 */
	struct span asked_span;   /* empty if there is none */
	const struct yaml *asked; /* NULL if there is none, or it is malformed */
	struct arena arena;
};

/* True if the text has a footer, even one that is too malformed to give any member. */
bool footer_is_present(const char *const *members, const char *text, size_t len);

void footer_read(struct footer *footer, const char *const *members, const char *text, size_t len);
void footer_release(struct footer *footer);

/* The last JSON object in any text that has a member of that name, or NULL. The caller frees it. */
cJSON *last_object_with(const char *name, const char *text, size_t len, struct span *span);

#endif
