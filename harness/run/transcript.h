/* transcript.h: what an agent said and did, in the same form for every kind of agent.
 *
 * An adapter reads its agent's events and reports them through the functions here. The transcript
 * stores the steps, counts the turns and keeps what may become the answer. When the agent has gone,
 * finish.h turns it into the run's ending. */
#ifndef HARNESS_RUN_TRANSCRIPT_H
#define HARNESS_RUN_TRANSCRIPT_H

#include <stdint.h>

#include "core/store/store.h"
#include "harness/run/answer.h"

#define TRANSCRIPT_RECENT 32

struct prepared_setup;

enum phase {
	PHASE_STARTING, /* the agent has shown no sign of work yet */
	PHASE_WORKING,
	PHASE_RETRYING, /* it waits to repeat a request that the provider failed */
	PHASE_FINISHED, /* it has given its result, and has nothing more to do */
};

struct tokens {
	double input, output, cache_read, cache_write;
};

struct recent_reply {
	uint64_t id;
	struct tokens tokens;
};

struct transcript {
	const struct prepared_setup *prepared; /* NULL where stored messages are only read again */
	const struct question *question;       /* likewise */
	struct db *db;                         /* NULL to store nothing */
	long long run;
	double at_ms;     /* of the line being read */
	size_t max_turns; /* 0 if there is no limit, or the agent keeps it itself */
	bool left_file;   /* the agent left files that may be its answer */

	/* What the agent reports of itself. Its adapter fills these in. */
	struct ending end;  /* cost, tokens and `scripted`; `turns` if it shows no replies */
	double resets_at;   /* when a usage limit ends, or NAN */
	bool extra_usage;   /* it went on past its plan's limit, and is billed for that */
	struct buf model;   /* the model that is expected to reply, once known */
	struct buf offered; /* as ending.offered */

	/* Changed only by the functions below. */
	enum phase phase;
	bool prompt_done; /* further replies answer a background notification, not the prompt */
	enum outcome outcome;
	struct buf detail;
	size_t turns, own_turns; /* replies: all, and those not of a subagent */
	size_t open_calls;       /* calls that have no result yet */
	struct recent_reply recent[TRANSCRIPT_RECENT];
	struct tokens tokens; /* summed over the replies, for a run that gives no total */
	uint64_t reply_id;    /* of the last one that is not a subagent's */
	uint64_t final_id;    /* of one that the model itself ended its turn with */
	struct answer answer;
	struct err failure; /* the first failure of the store */
};

void transcript_init(struct transcript *t, const struct prepared_setup *prepared, struct db *db,
		     long long run);
void transcript_release(struct transcript *t);

/* The agent begins work, waits to retry a request, or gives its result. If it begins a second time,
 * a background notification has woken it. */
void transcript_begin(struct transcript *t);
void transcript_retry(struct transcript *t, const char *why);
void transcript_result(struct transcript *t);

/* Says whether the last reply was cut off, so that the next one is the rest of it. */
void transcript_cut_off(struct transcript *t, bool cut_off);

/* The model ended its turn with its last reply, which is thus an answer even if a limit struck. */
void transcript_final_reply(struct transcript *t);

/* Reports a step; at_ms and `watched` are filled in. Steps of one reply share `message`. A tool of
 * an MCP server is named mcp__SERVER__TOOL. */
void transcript_step(struct transcript *t, struct step step);

/* Reports what a reply has used so far, after its first step. A count may be NAN. */
void transcript_tokens(struct transcript *t, const char *message, struct tokens tokens);

/* Adds to the answer of an agent that has no events. */
void transcript_plain(struct transcript *t, const char *bytes, size_t len);

void transcript_flag(struct transcript *t, const char *kind, const char *format, ...) PRINTF(3, 4);

/* Says how the run ended; OUTCOME_ANSWERED becomes OUTCOME_NO_ANSWER if there is none. The first
 * outcome stands, but for two cases: OUTCOME_SETUP_BROKEN overrules any other and ends the run at
 * once, and a failure overrules an answer that lacks the footer. */
void transcript_set_outcome(struct transcript *t, enum outcome outcome, const char *format, ...)
	PRINTF(3, 4);

/* The provider turned a request down for what it held, so trying again would not help. A block by
 * a content filter is a refusal. Any other reason is the set-up's fault before the first reply, and
 * after it the agent's: nearly always a context that overflowed, in whatever words. */
void transcript_rejected(struct transcript *t, const char *why);

#endif
