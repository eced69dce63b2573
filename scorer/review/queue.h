/* queue.h: the replies that a person or the judge is to read, in order.
 *
 * The order follows from the study's seed and the runs alone, so a reader who stops finds the rest
 * as it was, and a second reader gets the same sample. */
#ifndef SCORER_REVIEW_QUEUE_H
#define SCORER_REVIEW_QUEUE_H

#include "scorer/review/reading.h"
#include "scorer/store/marks.h"
#include "scorer/store/round.h"

/* Why a reply is there. The queue is in this order, and shuffled within each. */
enum urgency {
	URGENCY_PENDING,  /* it has no mark until it is read */
	URGENCY_JUDGED,   /* the judge disagrees with the script */
	URGENCY_DOUBTFUL, /* a near miss, a hedge, or repeats that disagree */
	URGENCY_HELDOUT,
	URGENCY_AWAITED, /* a reading of it is out of date, or the study's rule asks for one */
	URGENCY_SAMPLED,
};

struct item {
	const struct run *run;
	const struct run_marks *marks;
	enum urgency urgency;
	struct hash place; /* in the shuffle */
};

struct queue_spec {
	const char *reader;           /* what this person has read is left out; may be NULL */
	const char *const *questions; /* ended by NULL; none for all */
	const char *split;            /* or NULL for both */
	long long sample;             /* how many of the rest: -1 for a tenth, but at least 10 */
	bool all;
	bool only_pending;
	const char *const *hide; /* more words to hide, ended by NULL */
};

/* Start from a zeroed one. */
struct queue {
	struct item *v;
	size_t n;
	size_t read, unsampled; /* replies that are left out for these reasons */

	struct db *db;
	const struct study *study;
	const char *reader; /* borrowed from the spec */
	bool by_gap;        /* the study has the gap rule, which counts answers after reading */
	struct runs runs;
	struct marks marks;
	struct pattern *names;
	struct rounds rounds;
	struct kept_key *keys;
	size_t key_count;
};

/* Brings the marks up to date first. queue_release is owed after a failure too. */
int queue_open(struct queue *queue, struct db *db, const struct study *study,
	       const struct queue_spec *spec, struct err *err);
void queue_release(struct queue *queue);

/* A stored version of a run's key. It lasts as long as the queue. */
const struct key *queue_key(struct queue *queue, const struct run *run, const char *fingerprint,
			    struct err *err);

/* Starts a reading of an item under the key of the mark to report, with every verdict void
 * but those that stand from the reader's last reading, and appends the reply as a blind reader may
 * see it. */
int queue_begin(struct queue *queue, const struct item *item, struct reading *reading,
		struct buf *reply, struct err *err);

/* Before a reading is stored: fills in the verdicts that no reader is asked for. If the run has no
 * mark under that key, its tests are run for this. */
int queue_settle(struct queue *queue, const struct run *run, struct reading *reading,
		 struct err *err);

/* The run's question in its own words, with nothing that tells the set-up; or NULL. */
const char *queue_prompt(const struct queue *queue, const struct run *run);

/* As queue_begin, for any run and key, and without the reply. */
void queue_blank(struct queue *queue, const struct run *run, const struct key *key,
		 struct reading *reading);

#endif
