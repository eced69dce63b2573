/* agent.h: a kind of agent. Each is one file here and one row in agent.c.
 *
 * An adapter only translates: a set-up into a command line, and output into a transcript. The
 * sandbox, the limits, the log and the masking of secrets are the same for all, in run/round.c. */
#ifndef HARNESS_AGENTS_AGENT_H
#define HARNESS_AGENTS_AGENT_H

#include "core/sandbox/sandbox.h"
#include "harness/run/transcript.h"
#include "harness/setup/prepared_setup.h"

/* One start of an agent. */
struct launch {
	const struct prepared_setup *prepared;
	struct sandbox *box; /* already holds the target and the prepared set-up's files */
	const cJSON *mcp;    /* {"mcpServers": {...}}, as the agent is to see them */
	const struct question *question;
	struct limits limits;      /* the set-up's, with the question's on top */
	const char *system_prompt; /* what both add to it; may be empty */
	const char *prompt;
	const char *target; /* as the agent sees it */
	bool has_key_file;  /* so there is no descriptor */
	struct buf input;   /* empty; all of standard input */
	struct strvec argv; /* empty; begin with prepared->argv */
	struct strvec env;  /* empty; the study's `agent.env` goes on top afterwards */
};

/* prepared->secrets.credential, if there is one, can be read once from this descriptor. */
#define AGENT_CREDENTIAL_FD "3"

/* For a CLI that takes it only from a command: after launch_key_file, this prints it once. The CLI
 * asks before its first request, and so before the model can run anything. */
#define AGENT_KEY_FILE ".config/key"
#define AGENT_READ_KEY_ONCE "cat \"$HOME/" AGENT_KEY_FILE "\" && rm \"$HOME/" AGENT_KEY_FILE "\""

struct agent_kind {
	const char *name;
	const char *program;  /* the CLI to run when the study gives no `command`, or NULL */
	const char *install;  /* how to get that CLI */
	const char *endpoint; /* the URL that it uses when the study gives no `base_url`, or NULL */
	bool takes_plugins;
	bool takes_commands;   /* a prompt that starts with /NAME loads that skill */
	bool shows_calls;      /* so when none is open, it is waiting for the model */
	bool shows_streaming;  /* it prints events while a reply arrives */
	bool limits_turns;     /* it keeps limits.turns itself, by its own count */
	bool needs_cost_limit; /* given a price, it leaves limits.usd to the harness */

	/* Once for a set-up, before any run: refuses what this kind cannot do, and finds its login
	 * with secrets_find_credential. It may set prepared->endpoint. May be NULL. */
	int (*check)(struct prepared_setup *prepared, struct err *err);

	/* Fills `argv`, `env` and `input`, and puts any files of its own in the box. Keep the
	 * prompt out of `argv`, or `pkill -f` on one of its words would end the agent. */
	int (*configure)(struct launch *launch, struct err *err);

	/* Reads one line of standard output that is JSON. t->prepared may be NULL. */
	void (*read_event)(struct transcript *t, const cJSON *event);
};

extern const struct agent_kind agent_api, agent_claude, agent_codex, agent_command;

/* NULL for a name that is no kind. */
const struct agent_kind *agent_kind_named(const char *name);

/* The kind whose events an agent writes, or NULL if its output is plain text. */
const struct agent_kind *agent_reader(const struct agent *agent);

/* Feeds a transcript one line of standard output. A NULL `kind` reads it as plain text. */
void agent_read_line(const struct agent_kind *kind, struct transcript *t, const char *line,
		     size_t len);

/* For `check`: takes the key that `key_env` names, or else `usual`. The usual key is for the usual
 * service alone, so an agent with a `base_url` of its own gets none unasked. */
int agent_find_key(struct prepared_setup *prepared, const char *usual, struct err *err);

/* Refuses skills and plugins that would never get a fair run under the set-up's kind of agent. */
int agent_check_kit(const struct prepared_setup *prepared, struct err *err);

/* For `check`: refuses skills beside a list of `tools` that cannot load them. */
int agent_check_skill_tool(const struct prepared_setup *prepared, struct err *err);

/* Puts the set-up's MCP servers in the box, as JSON for claude's --mcp-config; returns the path. */
const char *launch_mcp_config(struct launch *launch, struct err *err);

int launch_key_file(struct launch *launch, struct err *err);

/* Puts a text in the box's home, and returns the path. */
const char *launch_put(struct launch *launch, const char *name, const char *text, struct err *err);

/* Puts each skill in the box's home, as `dir`/NAME. */
int launch_skills(struct launch *launch, const char *dir, struct err *err);

/* Reads claude's stream-json, for any agent that writes it. It checks what the events tell of the
 * MCP servers and the model against t->prepared. */
void stream_json_event(struct transcript *t, const cJSON *event);

/* True for a line that holds a piece of a reply which a later line gives whole. Such a line shows
 * that the agent is at work, but is not stored: two of them could hold the halves of a secret. */
bool stream_json_is_fragment(const char *line);

#endif
