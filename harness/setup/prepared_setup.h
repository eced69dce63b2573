/* prepared_setup.h: a set-up made ready on this machine.
 *
 * The study file gives a set-up in general terms. Preparing it installs its tools, fills in its
 * variables and finds its programs and its login. That has three stages, so that a command needs
 * no more than it uses: setup_new needs nothing; setup_describe installs the tools and takes the
 * fingerprint; setup_resolve needs the rest, and after it the set-up can be run. */
#ifndef HARNESS_SETUP_PREPARED_SETUP_H
#define HARNESS_SETUP_PREPARED_SETUP_H

#include <stdint.h>

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "harness/setup/fingerprint.h"
#include "harness/setup/kit.h"
#include "harness/setup/mounts.h"
#include "harness/setup/secrets.h"

/* What one sandbox may see and reach. */
struct access {
	struct mounts mounts;
	struct relay_policy *policy; /* NULL if it needs no network */
};

struct prepared_server {
	cJSON *config; /* {command, args, env} or {url, headers}, which the agent never sees */
	struct access access;
	const char *own_name, *own_version; /* as it gave them to a probe; NULL if there was none */
	cJSON *listed;     /* the names of its tools, as a probe found them; or NULL */
	bool told_dropped; /* the user has heard that the agent lacks some of those */
	bool has_worked;   /* some call of it has, in a counted run */
	const char *hint;  /* what to add if it cannot find a module, or NULL */
};

struct prepared_setup {
	const struct study *study;
	const struct setup *setup;
	const struct agent_kind *kind;
	/* Copies of the set-up's, which a caller may change before setup_resolve. */
	struct agent agent;
	struct limits limits;
	bool unconfined;

	/* From setup_describe. */
	const char *tools_dir;     /* {tools}, or NULL if nothing is prepared */
	const char *tool_versions; /* the versions found there */
	struct guard *guard;
	struct kit kit;
	struct package *packages; /* one for each server; see packages.h */
	struct setup_fingerprint fingerprint;

	/* From setup_resolve, with variables expanded and paths as the agent sees them. */
	bool ready;
	struct strvec argv, env;
	struct access access;            /* the agent's */
	struct prepared_server *servers; /* one for each of the set-up's */
	const char *endpoint;            /* the model's URL, or NULL */
	const char *version;             /* of a known CLI, or NULL */
	struct secrets secrets;
	struct pattern **watch;

	struct arena arena;
};

struct prepared_setup *setup_new(const struct study *study, const struct setup *setup,
				 bool unconfined);
void setup_free(struct prepared_setup *prepared); /* NULL is harmless */

/* Each does the stages before it, and nothing the second time. */
int setup_describe(struct prepared_setup *prepared, struct err *err);
int setup_resolve(struct prepared_setup *prepared, struct err *err);

/* True if the tool belongs to one of the set-up's MCP servers. */
bool setup_serves(const struct prepared_setup *prepared, const char *tool);

/* True if skills and plugins are all that it has beyond the baseline, so to load one is to use its
 * tool. */
bool setup_adds_only_kit(const struct prepared_setup *prepared);

/* True for a call of a tool under test: a server's, one that `watch` names, or such a skill. */
bool setup_watches(const struct prepared_setup *prepared, const char *tool, const char *arguments);

/* Appends `text` with its ${NAME} and {tools} filled in; an error names the node's line. */
int setup_expand(const struct prepared_setup *prepared, const struct yaml *node, const char *text,
		 struct buf *out, struct err *err);

#endif
