/* prepared_setup.h: a set-up made ready on this machine.
 *
 * There are three stages, so that a command needs no more than it uses. kit_new needs nothing.
 * kit_describe prepares the set-up's tools and gives its shape. kit_ready also needs its
 * variables, programs and login, and after it kit_box and kit_start can run things. */
#ifndef HARNESS_SETUP_PREPARED_SETUP_H
#define HARNESS_SETUP_PREPARED_SETUP_H

#include <stdint.h>

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "harness/setup/mounts.h"

#define KIT_SHORTEST_SECRET 8 /* masking a shorter one would garble ordinary words */

struct relay;

struct skill {
	const char *name, *path;
};

struct source {
	const char *path;
	uint64_t stamp;
};

struct kit {
	const struct study *study;
	const struct setup *setup;
	const struct agent_kind *kind;
	/* Copies of the set-up's, which a caller may change before kit_ready. */
	struct agent agent;
	struct limits limits;
	bool unconfined;
	const char *made_up_credential; /* for the scripted model: the caller's own is not read */

	/* From kit_describe. */
	const char *tools_dir; /* {tools}, or NULL if nothing is prepared */
	const char *prepared;  /* the versions found there */
	struct skill *skills;
	size_t skill_count;
	struct source *sources; /* the files and folders whose bytes are in the shape */
	size_t source_count;
	cJSON *shape; /* all of the set-up that shapes a run */

	/* From kit_ready, with variables expanded and paths as the agent sees them. */
	bool ready;
	struct strvec argv, env;
	cJSON *mcp; /* {"mcpServers": {NAME: {command, args, env} or {type, url, headers}}} */
	const char *endpoint;                     /* the model's URL, or NULL */
	const char *credential, *credential_name; /* or NULL */
	const char *version;                      /* of a known CLI, or NULL */
	struct strvec secrets;                    /* to mask in whatever is stored or shown */
	struct mounts mounts;
	struct relay_policy *policy; /* NULL if it needs no network */
	struct pattern **watch;

	struct arena arena;
};

struct kit *kit_new(const struct study *study, const struct setup *setup, bool unconfined);
void kit_free(struct kit *kit); /* NULL is harmless */

/* Each does the stages before it, and nothing the second time. */
int kit_describe(struct kit *kit, struct err *err);
int kit_ready(struct kit *kit, struct err *err);

/* A file or folder that has changed since kit_describe, or NULL. */
const char *kit_changed(const struct kit *kit);

/* Starts each MCP server in a sandbox that holds `target`, and makes its probe calls. A fault is
 * ERR_MISSING. Unless `verdict` is NULL it receives what probe.h describes, or NULL. */
int kit_probe(const struct kit *kit, const char *target, cJSON **verdict, struct err *err);

/* A sandbox with the set-up's files and, unless it is NULL, the file `target`. */
struct sandbox *kit_box(const struct kit *kit, const char *target, bool keep_task, struct err *err);

/* As sandbox_start, with the set-up's PATH and network. The caller owes relay_stop on *relay. */
int kit_start(const struct kit *kit, struct sandbox *box, const struct proc_spec *spec,
	      struct proc *proc, struct relay **relay, struct err *err);

/* As sandbox_run, likewise, with secrets masked. It frees the box; NULL passes on kit_box's error.
 */
int kit_run(const struct kit *kit, struct sandbox *box, const struct proc_spec *spec,
	    struct proc_result *result, struct err *err);

/* Replaces every secret in `text`. */
void kit_mask(const struct kit *kit, struct buf *text);

/* For adapters: takes the credential from the first of these variables that is set. */
bool kit_credential(struct kit *kit, const char *const *names);

/* True if the tool belongs to one of the set-up's MCP servers. */
bool kit_serves(const struct kit *kit, const char *tool);

/* True for a call of a tool under test: a server's, or one that `watch` names. */
bool kit_watches(const struct kit *kit, const char *tool, const char *arguments);

/* True if `model` is the set-up's model, or what its alias stands for. */
bool kit_is_model(const struct kit *kit, const char *model);

/* True if a word of the agent's command holds `slot`. */
bool kit_mentions(const struct kit *kit, const char *slot);

/* Appends `text` with its ${NAME} and {tools} filled in; an error names the node's line. */
int kit_expand(const struct kit *kit, const struct doc *node, const char *text, struct buf *out,
	       struct err *err);

/* True if a variable or header of this name is taken to hold a secret. */
bool kit_is_secret(const char *name);

#endif
