/* key_check.h: tests of a key itself, for `reastudy keys check`.
 *
 * Fill a struct key_checker, call any of the tests, and release it. A test returns -1 only when it
 * cannot be carried out; what it finds wrong with the key goes into `problems`. */
#ifndef SCORER_KEY_CHECK_KEY_CHECK_H
#define SCORER_KEY_CHECK_KEY_CHECK_H

#include "core/study/study.h"
#include "scorer/marking.h"
#include "scorer/match/match.h"

struct db;

struct key_checker {
	const struct study *study;
	const struct question *question;
	const struct key *key;
	bool unconfined; /* checks run without a sandbox */
	/* Gets {"severity", "question", "key", "line", "role", "id", "cause"}; some may be null. */
	cJSON *problems;

	size_t faults, warnings, wordings, checks, replies, twins, twins_passed; /* so far */
	struct marker *marker;
	struct arena arena;
};

void key_check_release(struct key_checker *checker);

/* Each accept wording counts, and stops counting when its number is changed; no reject one does.
 * The `example` is right, and its twins are not. */
int key_check_wordings(struct key_checker *checker, struct err *err);

/* Nothing is found in an empty reply, a prompt, neutral prose or the inside of a word. */
int key_check_leniency(struct key_checker *checker, struct err *err);

/* Warns of what the stored development replies, to this question and to others, show. */
int key_check_replies(struct key_checker *checker, struct db *db, struct err *err);

/* The key's checks hold for this task, its unknowns and facts cannot just be read off it, and its
 * reference solves it. `profile` names the build in messages, and may be NULL. */
int key_check_task(struct key_checker *checker, struct task *task, const char *profile,
		   struct err *err);

/* The rest is for those tests. */

enum severity {
	SEVERITY_WARNING,
	SEVERITY_FAULT
};

/* `entry` and `node` may each be NULL. */
void key_check_report(struct key_checker *checker, enum severity severity,
		      const struct entry *entry, const struct yaml *node, const char *format, ...)
	PRINTF(5, 6);

/* A text as an answer. */
struct answer key_check_answer(struct key_checker *checker, const char *text);

/* Marks a text under the whole key; the findings last until key_check_release. */
int key_check_mark(struct key_checker *checker, const char *text, struct mark *mark,
		   struct err *err);

/* 1 if the entry holds for the text, and 0 if not. */
int key_check_try(struct key_checker *checker, const struct entry *entry, const char *text,
		  struct finding *finding, struct err *err);

/* Part of a text on one short line, for a message. */
const char *key_check_quote(struct key_checker *checker, const char *text, struct span span);

struct right_reply {
	const char *text, *name;
	bool is_example; /* the key's own, so that a twin that passes unflagged is a fault */
	bool *told;      /* for each entry: whether a twin of it has been reported */
};

int key_check_twins(struct key_checker *checker, struct right_reply *reply, struct err *err);

/* Reports a fault if the entry is found in the text only as part of a longer word. */
int key_check_inside_word(struct key_checker *checker, const struct entry *entry, const char *text,
			  const struct finding *finding, const char *where, struct err *err);

struct checked_target {
	const struct task *task;
	const char *built; /* for messages: "" or " built as PROFILE" */
	struct buf bytes;  /* of all its files, if the key has need of them */
};

/* The reference meets the facts on files and commands, and the untouched task does not. */
int key_check_outcomes(struct key_checker *checker, const struct task *task, struct err *err);

/* The reference files of a submission pass, and the wrong ones and an empty one do not. */
int key_check_submitted_files(struct key_checker *checker, const struct checked_target *target,
			      struct err *err);

#endif
