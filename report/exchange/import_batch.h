/* import_batch.h: what a source holds, read whole before anything is written.
 *
 * One reader fills a zeroed batch, batch_check finds its questions and set-ups, and
 * report/exchange/import.c writes it. Every text lives in the batch's arena. */
#ifndef REPORT_EXCHANGE_IMPORT_BATCH_H
#define REPORT_EXCHANGE_IMPORT_BATCH_H

#include "core/store/store.h"
#include "core/util/json.h"
#include "scorer/mark.h"

#define BATCH_MAX_CALLS 10000 /* in one run */

struct batch_call {
	const char *tool;
	struct batch_call *next;
	size_t count;
};

struct batch_run {
	const char *place;    /* FILE or FILE:LINE, for messages */
	struct run run;       /* with `end` and `aside_reason` */
	const char *typed[2]; /* the names of its question and set-up, as the source has them */
	const char *cluster;  /* or NULL */
	struct batch_call *calls;
	size_t call_count;
	const char **texts;   /* what the agent wrote on the way, ended by NULL; or NULL */
	const char *prepared; /* the versions of its set-up's tools, or NULL */
	struct mark given;    /* GRADE_NONE if the reply is to be marked */
	enum grade reviewed;
	const char *review_note;
};

struct batch_key {
	const char *place, *question, *text;
	bool current; /* the earlier ones come first, oldest first */
};

struct batch {
	struct batch_run *runs;
	size_t run_count;
	struct batch_key *keys;
	size_t key_count;
	bool by_protocol;   /* a folder of records, which the published rules apply to */
	const char *prompt; /* or NULL */

	/* The first run of each, in the order that the study file gives them. */
	const struct batch_run **questions, **setups;
	size_t question_count, setup_count;
	struct arena arena;
};

int batch_read_csv(struct batch *batch, const char *path, struct err *err);
int batch_read_records(struct batch *batch, const char *dir, struct err *err);
int batch_read_keys(struct batch *batch, const char *dir, struct err *err);

/* Makes names of what was typed: "no tool" becomes no-tool. Refuses those that cannot be made so,
 * a cell with two counted runs, and a question in two splits, tiers or clusters. */
int batch_check(struct batch *batch, const char *baseline, struct err *err);
void batch_release(struct batch *batch);

/* For the readers. Their errors name no place. */

/* A run that reports nothing yet. It moves when the next is added. */
struct batch_run *batch_add_run(struct batch *batch, const char *place);
int batch_add_calls(struct batch *batch, struct batch_run *run, const char *tool, double count,
		    struct err *err);

/* NAN passes. */
int batch_check_number(const char *name, double value, double least, double most, bool whole,
		       struct err *err);
int batch_read_split(const char *text, bool *heldout, struct err *err);
int batch_read_grade(const char *name, const char *text, enum grade *grade, struct err *err);

/* Reads 2026-10-20 14:05 or 2026-10-20T14:05:09Z as UTC. Anything else is NAN. */
double batch_read_time(const char *text);

/* The caller frees it. The error names the file. */
cJSON *batch_load_json(const char *path, struct err *err);

#endif
