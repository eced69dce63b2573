/* repair.h: the file that a question asks the agent to submit, and the rounds in which it may
 * repair that file.
 *
 * Each round starts the agent afresh, with its last file and what the check said of it. Call
 * repair_put_file and repair_add_prompt before a round; call repair_take_file, the check and
 * repair_store_file after it. For a question that asks for no file they do nothing.
 *
 * The check needs the key and may take minutes, so it is a process of its own: the hidden command
 * `repair-check`. Other runs are not held up, and the harness never reads the key. */
#ifndef HARNESS_RUN_REPAIR_H
#define HARNESS_RUN_REPAIR_H

#include "core/os/proc.h"
#include "harness/run/job.h"
#include "harness/run/transcript.h"

struct repair {
	const struct job *job;
	int round; /* 0 for the first start of the agent */
	bool has_file;
	struct buf file, feedback; /* from the round that ended last */
	struct proc check;
	struct buf complaint; /* the check's standard error */
};

void repair_init(struct repair *repair, const struct job *job);
void repair_release(struct repair *repair);

int repair_put_file(const struct repair *repair, struct sandbox *box, struct err *err);
void repair_add_prompt(const struct repair *repair, struct buf *prompt);

/* Takes the file from a round whose outcome counts. One that cannot be read is flagged. */
void repair_take_file(struct repair *repair, struct sandbox *box, struct transcript *t);

/* True if the round that ended so may be followed by another. */
bool repair_is_due(const struct repair *repair, enum outcome outcome);

int repair_start_check(struct repair *repair, struct err *err);

/* Does not wait. Returns 1 once the check is over, when `feedback` is empty unless the file needs
 * another round. */
int repair_poll_check(struct repair *repair, struct err *err);

/* The final file is stored under its own name, and an earlier one as round-N/NAME. */
int repair_store_file(const struct repair *repair, bool final, struct db *db, long long run,
		      struct err *err);

#endif
