/* decider.h: what decides one entry of a key.
 *
 * Every entry has one kind, and every kind has one decider, which gets the agent's whole answer
 * and says found, missed or pending. While any entry is pending the run has no mark, so it is
 * never counted as wrong.
 *
 * To add a kind of fact: name it in `enum entry_kind`, read its fields in key/entry.c, write its
 * decider, and add that to the table in marking.c. */
#ifndef SCORER_DECIDER_H
#define SCORER_DECIDER_H

#include "core/task/task.h"
#include "scorer/key/key.h"

struct db;
struct marker;

/* The task folder as a run left it: three trees, each on top of the one before. */
struct folder {
	const struct tree *given; /* NULL if the question's files are not at hand */
	struct tree scaffold;
	struct changes own;
	const char *lacks; /* why `given` is NULL */
};

/* All that an agent gave for a question. */
struct answer {
	const char *reply; /* empty if there is none */
	size_t reply_len;
	struct marker *marker; /* reads the reply into statements and a footer */

	/* These are NULL or 0 for a reply on its own, such as a wording in a key. */
	const struct buf *file; /* the file that the agent submitted */
	const struct folder *folder;
	struct db *db; /* with the run's calls and readings */
	long long run, last_reading;

	/* For a decider that runs programs. */
	const struct study *study;
	const struct question *question;
	const struct task *task; /* prepared; without it a submission is pending */
	bool unconfined;
};

/* One decider at work on one answer. */
struct marking {
	const struct answer *answer;
	const struct key *key;
	struct arena *arena; /* for the texts of findings */
	const char *summary; /* for the mark, if the decider has one */
	void *state;         /* the decider's own, from `begin` to `end` */
};

struct decider {
	bool runs_programs; /* so it is slow, and needs a sandbox */

	/* Fills in the decision, with any evidence and note. What the answer does is its own
	 * result, so this fails only when the key or the machine is at fault. */
	int (*decide)(struct marking *marking, const struct entry *entry, struct finding *finding,
		      struct err *err);

	/* For work that the entries of this kind share, such as a build; either may be NULL. `end`
	 * follows every `begin`, even one that failed. */
	int (*begin)(struct marking *marking, struct err *err);
	void (*end)(struct marking *marking);
};

#endif
