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
	const cJSON *tools;     /* [{name, description, input_schema}] */
	cJSON *messages;        /* [{role, content: [blocks]}], and any "native" of a reply */
	bool counts_completion; /* the service wants max_completion_tokens for max_tokens */
};

/* The caller frees all that these return. */
struct wire {
	char *(*url)(const char *base);
	void (*headers)(const char *key, struct strvec *headers); /* `key` may be empty */
	cJSON *(*request)(const struct conversation *conversation);
	/* {id, model, role, content, stop_reason, usage}, or NULL if `body` is no reply. Another
	 * API's wire adds "native", the reply as it came, since that may be signed and must go back
	 * unchanged. */
	cJSON *(*reply)(const cJSON *body);
};

extern const struct wire wire_anthropic, wire_openai, wire_responses;

/* openai.c, for both of OpenAI's APIs. */
char *wire_openai_url(const char *base, const char *path);
void wire_openai_headers(const char *key, struct strvec *headers);

/* Starts a reply, and gives its list of blocks. */
cJSON *wire_new_reply(const cJSON *body, const cJSON *native, cJSON **content);

/* Adds a block for the text of `words`, which is a string or a list of parts, if it has any. */
void wire_add_words(cJSON *content, const char *type, const cJSON *words);
void wire_add_call(cJSON *content, const char *id, const cJSON *function);

/* The first two name the members of `usage`, and the third its details of the input. */
void wire_add_usage(cJSON *reply, const cJSON *usage, const char *const *names);

#endif
