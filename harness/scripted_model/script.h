/* script.h: a script, read and checked. docs/scripted-model.md describes it. */
#ifndef HARNESS_SCRIPTED_MODEL_SCRIPT_H
#define HARNESS_SCRIPTED_MODEL_SCRIPT_H

#include "core/util/yaml.h"

/* A call of a named tool, or of whatever the agent has for running a command or reading a skill. */
struct script_call {
	const char *tool, *shell, *skill; /* one of these */
	const struct yaml *input;         /* or NULL */
};

struct script_reply {
	const char *think, *say, *stop, *model, *capture; /* each may be NULL */
	struct script_call *calls;
	size_t call_count;
	bool optional;     /* left out for an agent that is not offered what it calls */
	bool extra_usage;  /* it is billed, as the plan's limit has been passed */
	double wait, pace; /* seconds before the reply, and before each later event of its stream */
	long long input_tokens, output_tokens;
};

struct script_fault {
	const char *kind, *message;
	long long status, after, times; /* `times` is 0 for always */
	double retry_after, seconds;    /* -1 when not given */
	long long met;                  /* by how many requests so far */
};

struct script_step {
	bool is_fault;
	struct script_reply reply;
	struct script_fault fault;
};

enum script_subject {
	SUBJECT_PROMPT,
	SUBJECT_SYSTEM,
	SUBJECT_TOOL,
	SUBJECT_MODEL,
	SUBJECT_API,
	SUBJECT_COUNT
};

struct script_rule {
	struct pattern *when[SUBJECT_COUNT]; /* NULL matches anything */
	struct script_step *steps;
	size_t step_count;
};

/* Start from a zeroed one. */
struct script {
	const char *credential; /* the only one that is accepted, or NULL for any */
	const char *service;    /* whose habits it has, or NULL; see services.h */
	long long context;      /* in tokens, or 0 for no limit */
	struct script_rule *rules;
	size_t rule_count;
	struct arena arena;
};

/* Reads `text`, or the file if that is NULL. Release the script in any case. */
int script_load(struct script *script, const char *path, const char *text, struct err *err);
void script_release(struct script *script);

#endif
