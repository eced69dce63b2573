/* setup.h: the parts of a study that describe what runs: agents, limits, MCP servers and set-ups.
 *
 * These are the fields as the study file gives them. Texts still hold ${NAME} and {tools}; the
 * harness fills those in when it prepares a set-up for this machine. */
#ifndef CORE_STUDY_SETUP_H
#define CORE_STUDY_SETUP_H

#include "core/util/json.h"
#include "core/util/yaml.h"

struct study;

/* US dollars per million tokens. */
struct price {
	bool given;
	double input, output, cache_read, cache_write;
};

struct agent {
	const char *kind; /* claude, command, codex or api */
	struct texts command;
	const char *model, *effort, *base_url; /* each may be NULL */
	struct texts tools;
	bool tool_search;
	const struct yaml *env; /* pairs, or NULL */
	const char *output;     /* command: "text" or "stream-json" */
	bool control;           /* command: it uses no model */
	const char *api;        /* api: "anthropic", "openai" or "responses" */
	const char *provider, *region,
		*project;     /* claude: "bedrock", "vertex" or NULL, and where */
	const char *key_env;  /* the caller's variable that holds the credential, or NULL */
	long long max_tokens; /* api: of one reply */
	struct price price;
	const struct yaml *node;
};

/* Per run. `turns` and `usd` are 0 where there is no limit. */
struct limits {
	double seconds, idle_seconds, usd;
	long long turns, processes, disk_mib;
	long long memory_mib; /* 0 for SANDBOX_MEMORY_MIB */
};

struct reach {
	struct texts read, network;
};

/* A plugin of Claude Code. */
struct plugin {
	const char *dir; /* real; NULL if it is not on this machine, and then all else is unknown */
	const char *name, *version;
	const struct yaml *manifest; /* or NULL */
	bool has_agents;
	const struct yaml *node;
};

struct mcp_server {
	const char *name;
	const struct plugin *plugin; /* that it belongs to, or NULL */
	bool writable;               /* each run gets a copy of its program and its data */
	struct texts command;        /* or else */
	const char *url;
	bool is_sse;                      /* the URL is of MCP's older transport */
	struct texts read;                /* what it may read and the agent may not */
	const struct yaml *env, *headers; /* pairs, or NULL */
	long long tools;                  /* the count that must be there, or 0 */
	const struct yaml *probe;         /* a list of {tool, arguments, expect}, or NULL */
	const struct yaml *node;
};

/* Whatever it inherits is filled in. */
struct setup {
	const char *name, *about;
	const struct setup *parent; /* the one that it extends, or NULL */
	struct agent agent;
	struct limits limits;
	const char *prompt;     /* NULL for the study's */
	const char *prompt_add; /* or NULL */
	struct texts prepare;   /* its own only; its parents' run first, in the same folder */
	struct mcp_server *servers;
	size_t server_count;
	const struct yaml *mcp; /* those that are not its plugins', as the study gives them */
	struct texts skills, watch;
	struct plugin *plugins;
	size_t plugin_count;
	const struct yaml *instructions; /* the name of a file, or NULL */
	const char *system_prompt_add;
	bool may_change_model; /* its skills and subagents may choose their own model and effort */
	bool has_subagents; /* some plugin of the study has agents, so all get the tool for them */
	struct reach reach; /* on top of the study's */
	const char *build;  /* a build profile, or NULL */
	const struct yaml *node;
};

/* The limits of a study that gives none. */
extern const struct limits default_limits;

/* Adds them as a run's shape has them. */
void limits_to_json(const struct limits *limits, cJSON *object);

/* For study.c. Each reader takes a NULL node, and leaves alone what the node does not give. */
int study_read_agent(struct arena *arena, const struct yaml *node, struct agent *agent,
		     struct err *err);
int study_read_limits(struct arena *arena, const struct yaml *node, struct limits *limits,
		      struct err *err);
int study_read_reach(struct arena *arena, const struct yaml *node, struct reach *reach,
		     struct err *err);
int study_check_env(const struct yaml *env, struct err *err);
int study_check_url(const struct yaml *node, struct err *err);
int study_check_argv(const struct texts *argv, struct err *err);
int study_read_setups(struct study *study, const struct yaml *list, struct err *err);

/* server.c: fills setup->servers from setup->mcp and from its plugins. */
int study_read_servers(struct arena *arena, struct setup *setup, struct err *err);

/* False if one of its plugins is not on this machine, so its servers are not all known. */
bool setup_is_whole(const struct setup *setup);

#endif
