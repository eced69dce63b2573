/* conversation.h: a conversation and its next reply, in terms that no API owns, and the API formats
 * that translate them. A request holds its whole conversation, so nothing is kept
 * between requests. */
#ifndef HARNESS_SCRIPTED_MODEL_CONVERSATION_H
#define HARNESS_SCRIPTED_MODEL_CONVERSATION_H

#include "core/util/json.h"
#include "core/util/strvec.h"

/* In the id of a call that only loads a deferred tool, and so is no step of the script. */
#define CONVERSATION_SEARCH_MARK "_search"

struct script;

struct conversation {
	const struct api_format *api;
	const struct script *script;
	const cJSON *request;
	bool on_bedrock; /* which has a stream of its own form */
	const char *model;
	bool stream;
	struct buf system, prompt; /* all that the system and the user said */
	struct buf results;        /* of every tool call */
	size_t last_results;       /* where those of the last step start */
	struct strvec tools;       /* that can be called now. A name may end in "*". */
	struct strvec deferred;    /* that must be searched for first; likewise */
	size_t played;             /* steps so far */
	bool searched;             /* the last reply was a search */
	bool code_mode;            /* tools are called from JavaScript */
};

struct model_reply {
	char id[48];
	const char *model, *think, *stop; /* the last two may be NULL */
	char *text;                       /* or NULL */
	cJSON *calls;                     /* [{id, name, input}]; a search has no name */
	double input_tokens, output_tokens;
};

struct failure {
	int status;
	const char *kind; /* the script's kind of fault, or "http" */
	const char *message;
	double resets_at; /* of a usage limit */
};

struct api_format {
	const char *name, *path;
	void (*read)(struct conversation *conversation, const cJSON *request);
	cJSON *(*whole)(const struct conversation *conversation, const struct model_reply *reply);
	/* Appends server-sent events. The first two never finish a block. */
	void (*stream)(const struct conversation *conversation, const struct model_reply *reply,
		       struct strvec *events);
	/* Returns an error's body, and appends "Name: value" headers. */
	cJSON *(*fail)(const struct failure *failure, struct strvec *headers);
};

extern const struct api_format anthropic_messages_api, openai_responses_api, openai_chat_api;

/* Borrows from `request`. */
void conversation_read(struct conversation *conversation, const struct api_format *api,
		       const cJSON *request);
void conversation_release(struct conversation *conversation);

/* The list's entry that stands for a tool, or NULL. Some agents spell each - as _. */
const char *conversation_find(const struct strvec *list, const char *tool);

/* For API formats: */

/* Appends, as lines, a string or the texts of a list of parts. */
void conversation_add_text(struct buf *out, const cJSON *content);

/* Notes a message by its role, unless that is the assistant's. */
void conversation_add_message(struct conversation *conversation, const char *role,
			      const cJSON *content);

/* Notes one earlier reply. `call_id` is that of any call in it, or NULL. */
void conversation_add_reply(struct conversation *conversation, const char *call_id);

/* Appends an event, named after its `type` if it has one, and frees `data`. */
void conversation_add_event(struct strvec *events, cJSON *data);

/* A new object with this `type`, added to `parent` unless that is NULL. */
cJSON *conversation_typed(cJSON *parent, const char *name, const char *type);

/* Adds a call's input as a string of JSON. */
void conversation_add_arguments(cJSON *parent, const char *name, const cJSON *call);

/* The error of both OpenAI API formats. */
cJSON *conversation_openai_error(const struct failure *failure, struct strvec *headers);

#endif
