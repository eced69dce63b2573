/* transcript.h: what an agent said and did, whatever its kind.
 *
 * An agent's adapter reads its events and reports them here. The transcript stores the steps,
 * counts the turns and keeps what may become the answer; transcript_conclude then settles the
 * ending. Nothing else is held, so memory does not grow with the length of a run. */
#ifndef HARNESS_RUN_TRANSCRIPT_H
#define HARNESS_RUN_TRANSCRIPT_H

#include <stdint.h>

#include "core/store/store.h"
#include "core/util/buf.h"

#define TRANSCRIPT_MAX_ANSWER ((size_t)12 << 20)
#define TRANSCRIPT_RECENT 32

struct prepared_setup;

struct transcript {
	const struct prepared_setup *prepared; /* NULL where stored messages are only read again */
	struct db *db;                         /* NULL to store nothing */
	long long run;
	double at_ms; /* of the line being read */

	/* An adapter sets these directly. In `end`: cost, tokens and `scripted`, and `turns` only
	 * as a fallback for an agent that shows no replies. */
	struct ending end;
	bool began;       /* the agent got as far as starting its work */
	bool finished;    /* it has given its result and has nothing more to do */
	bool retrying;    /* it is waiting for the provider after an error */
	bool notified;    /* its replies now answer a background notification */
	bool continuing;  /* its next reply is the rest of the last one */
	bool final_reply; /* the model ended its last reply by itself, though a limit then struck */
	double resets_at; /* when a usage limit ends, or NAN */
	struct buf model; /* the model that is expected to reply, once known */
	struct buf offered; /* as ending.offered */

	/* Kept by the functions below. */
	enum outcome outcome;
	struct buf detail;
	size_t turns, own_turns; /* replies: all, and those not of a subagent */
	uint64_t recent[TRANSCRIPT_RECENT];
	uint64_t reply_id;
	struct buf reply; /* the last top-level reply, */
	bool reply_calls, reply_notified;
	struct buf best; /* and the best answer before it */
	bool best_has_footer, overflowed;
	struct err failure; /* the first failure of the store */
};

void transcript_init(struct transcript *t, const struct prepared_setup *prepared, struct db *db,
		     long long run);
void transcript_release(struct transcript *t);

/* Reports a step; at_ms and `watched` are filled in. Steps of one reply share `message`. A tool of
 * an MCP server is named mcp__SERVER__TOOL. */
void transcript_step(struct transcript *t, struct step step);

/* Adds to the answer of an agent that has no events. */
void transcript_plain(struct transcript *t, const char *bytes, size_t len);

void transcript_flag(struct transcript *t, const char *kind, const char *format, ...) PRINTF(3, 4);

/* Says how the run ended; OUTCOME_ANSWERED becomes OUTCOME_NO_ANSWER if there is none. The first
 * verdict stands, but for two cases: OUTCOME_SETUP_BROKEN overrules any other and ends the run at
 * once, and a failure overrules an answer that lacks the footer. */
void transcript_set_outcome(struct transcript *t, enum outcome outcome, const char *format, ...)
	PRINTF(3, 4);

/* Completes t->end, whose texts last as long as the transcript. It needs a verdict. */
void transcript_conclude(struct transcript *t);

#endif
