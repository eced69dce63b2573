/* store.h: a study's database, and the runs in it. The tables are in core/sql/schema/.
 *
 * A run is written as store_add_run, any number of store_add_step and store_flag, then
 * store_end_run. Close the store with db_close. */
#ifndef CORE_STORE_STORE_H
#define CORE_STORE_STORE_H

#include "core/store/db.h"
#include "core/util/arena.h"
#include "core/util/strvec.h"

#define STORE_VERSION 4

enum store_mode {
	/* Reads, and adds marks in short transactions, even beside a sweep. A store that does not
	 * exist reads as an empty one, and is not made. One that cannot be written is copied. */
	STORE_READ,
	/* The same, but always on a copy, which is removed when it is closed. */
	STORE_COPY,
	/* Reads a store that another machine may be writing. SQLite's locks and its log's index do
	 * not reach across machines, so the files are copied as they are. */
	STORE_FOREIGN,
	/* As STORE_READ, but never on a copy, since what is added cannot be derived again. */
	STORE_ADD,
	/* Makes the store if need be, and is its only writer of runs: a second is ERR_REFUSED. */
	STORE_WRITE,
};

enum outcome {
	OUTCOME_NONE, /* the run has not ended */
	/* Counted: the agent's own result. */
	OUTCOME_ANSWERED,
	OUTCOME_REFUSED,
	OUTCOME_NO_ANSWER,
	OUTCOME_CRASHED,
	OUTCOME_TIME_LIMIT,
	OUTCOME_TURN_LIMIT,
	OUTCOME_COST_LIMIT,
	/* Not counted: the cell stays free. */
	OUTCOME_USAGE_LIMIT,
	OUTCOME_AUTH_FAILED,
	OUTCOME_PROVIDER_ERROR,
	OUTCOME_SETUP_BROKEN,
	OUTCOME_INTERRUPTED,
	OUTCOME_HARNESS_ERROR,
	OUTCOME_COUNT
};

/* "answered" and so on. OUTCOME_NONE is "running", and is what an unknown name gives. */
const char *outcome_name(enum outcome outcome);
enum outcome outcome_named(const char *name);
bool outcome_counts(enum outcome outcome);

/* What an agent does not report is NAN or NULL, never 0. ENDING_INIT reports nothing. */
struct ending {
	enum outcome outcome;
	const char *detail; /* why, unless it simply answered */
	double ended_at, seconds, turns, cost_usd, peak_memory_mib;
	double input_tokens, output_tokens, cache_read_tokens, cache_write_tokens;
	bool cost_estimated; /* from the study's price */
	bool used_tool;      /* it called a tool under test */
	bool scripted;       /* the scripted model answered */
	const char *offered; /* JSON: {"tools": [], "skills": [], "mcp_servers": []} */
	const char *answer;  /* valid UTF-8. A counted run without one has the grade `failed`. */
};

#define ENDING_INIT                                 \
	((struct ending){ .ended_at = NAN,          \
			  .seconds = NAN,           \
			  .turns = NAN,             \
			  .cost_usd = NAN,          \
			  .peak_memory_mib = NAN,   \
			  .input_tokens = NAN,      \
			  .output_tokens = NAN,     \
			  .cache_read_tokens = NAN, \
			  .cache_write_tokens = NAN })

struct run {
	long long id;
	const char *uid; /* NULL for a new random one */
	const char *question, *tier, *setup;
	bool heldout;
	int repeat; /* from 1 */
	const char *fingerprint;
	const char *source; /* "agent", "control" or "imported"; read back also "scripted" */
	const char *agent, *model, *cli_version, *sandbox, *host;
	double beside, started_at;

	/* Only read: */
	struct ending end;
	bool counted;                     /* its outcome counts, and it is not set aside */
	const char *aside, *aside_reason; /* the kind of store_set_aside, or NULL */
	long long messages;
};

/* Start from a zeroed one. */
struct runs {
	struct run *v; /* in order of id */
	size_t n;
	struct arena arena;
};

struct step {
	const char *kind; /* prompt, text, thinking, call or result */
	double at_ms;
	const char *message, *model, *parent, *call, *tool, *text;
	bool watched, is_error;
};

/* Brings an older store up to date, and refuses a newer one or another program's file. */
struct db *store_open(const char *path, enum store_mode mode, struct err *err);

/* An empty store in memory. */
struct db *store_scratch(struct err *err);

/* Locks PATH.lock, and returns a descriptor to close. If another process has it, that is
 * ERR_REFUSED, and the message says what it is `doing`. */
int store_lock(const char *path, const char *doing, struct err *err);
/* True while some process has the store open as STORE_WRITE. */
bool store_has_writer(const char *path);

/* Reads every run. So that memory does not grow with the replies, each answer is left empty. */
int store_runs(struct db *db, struct runs *runs, struct err *err);

/* With their answers: every run, or the one with `id` (its absence is ERR_INPUT). */
int store_runs_whole(struct db *db, struct runs *runs, struct err *err);
int store_run(struct db *db, long long id, struct runs *runs, struct err *err);
void runs_release(struct runs *runs);

/* Adds the questions that could not be run, and have had no counted run since. */
int store_left_out(struct db *db, struct strvec *ids, struct err *err);

/* "dev" or "heldout". */
const char *split_name(bool heldout);

int store_add_run(struct db *db, struct run *run, struct err *err); /* sets run->id */
int store_add_step(struct db *db, long long run, const struct step *step, struct err *err);
int store_flag(struct db *db, long long run, const char *kind, const char *detail, struct err *err);

/* Fails if that would give a cell two counted runs; set the run aside first. */
int store_end_run(struct db *db, long long run, const struct ending *end, struct err *err);

/* `kind` is "set_aside", "redo", "start_over" or "duplicate". */
int store_set_aside(struct db *db, long long run, const char *kind, const char *reason,
		    struct err *err);

/* Adds to the journal, which "runs/journal" reads.
 *
 *   kind         subject              detail
 *   study        its name             ""
 *   left_out     question             why it could not be run
 *   cli_version  set-up               the change of version that the user accepted
 *   prepared     set-up               the versions of its tools
 *   freeze       its fingerprint      ""
 *   packed       the pack's id        "heldout" if it took the held-out set, else "dev"
 *   recalled     the pack's id        why it no longer has the held-out set
 *   trial        set-up               how a run before the held-out set went
 *   extra_usage  set-up               when the plan's limit resets, which a run went past
 *   public_seed  target               ""
 *   prompt       "imported"           the one that came with the runs
 *   published    the study's name     ""; only in the published copy
 *   merged       the file's name      how many runs came
 *   imported     the source's name    what came */
int store_note(struct db *db, const char *kind, const char *subject, const char *detail,
	       struct err *err);

#endif
