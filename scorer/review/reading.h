/* reading.h: a person's or the judge's own verdicts on one reply, entry by entry.
 *
 * A reading is a second opinion. It is stored beside the run's marks, and replaces none. But an
 * entry `by: judge` has no other opinion, and takes its finding from a reading. */
#ifndef SCORER_REVIEW_READING_H
#define SCORER_REVIEW_READING_H

#include "scorer/key/key.h"

struct db;

enum yes_no {
	ANSWER_VOID = -1,
	ANSWER_NO,
	ANSWER_YES
};

struct entry_verdict {
	enum yes_no answer;
	const char *quote; /* or NULL */
};

/* A statement that goes against an entry of the key. */
struct contradiction {
	const char *entry, *quote;
	bool quoted; /* the quote is in the reply; if not, this is void */
};

struct reading {
	long long run;
	const char *question;
	const char *kind; /* "person" or "judge" */
	const char *reader;
	const char *note; /* or NULL */
	const struct key *key;
	struct entry_verdict *verdicts; /* one for each of its entries */
	struct contradiction *contradictions;
	size_t contradiction_count;
};

/* A reading with every verdict void. */
struct reading reading_blank(const struct key *key, struct arena *arena);

/* True if a reader has still to decide the entry at that place. */
bool reading_lacks(const struct reading *reading, size_t entry);

/* Takes from a mark the verdicts that no reader is asked for, such as those on tests. */
void reading_take_unread(struct reading *reading, const struct mark *mark);

/* What a reader is asked about an entry, before its sentence. */
const char *entry_question(const struct entry *entry);

/* GRADE_NONE if it depends on a void verdict. */
enum grade reading_grade(const struct reading *reading);

/* Gives its id. */
int reading_store(struct db *db, const struct reading *reading, long long *id, struct err *err);

#endif
