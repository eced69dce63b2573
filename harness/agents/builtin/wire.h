/* wire.h: a model's API. The agent keeps its conversation in the form of the Messages API, and a
 * wire translates them. */
#ifndef HARNESS_AGENTS_BUILTIN_WIRE_H
#define HARNESS_AGENTS_BUILTIN_WIRE_H

#include "core/util/json.h"
#include "core/util/strvec.h"

/* The only member of a call's input when the model's arguments were no JSON object. */
#define WIRE_BAD_ARGUMENTS "invalid_json"

struct conversation {
	const cJSON *config; /* as in api.h */
	const char *system;
	const cJSON *tools; /* [{name, description, input_schema}] */
	cJSON *messages;    /* [{role, content: [blocks]}] */
};

/* The caller frees all that these return. */
struct wire {
	char *(*url)(const char *base);
	void (*headers)(const char *key, struct strvec *headers); /* `key` may be empty */
	cJSON *(*request)(const struct conversation *conversation);
	/* {id, model, role, content, stop_reason, usage}, or NULL if `body` is no reply. */
	cJSON *(*reply)(const cJSON *body);
};

extern const struct wire wire_anthropic, wire_openai;

#endif
