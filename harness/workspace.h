/* workspace.h: a study with its store, targets and set-ups at hand. Each part is made on first use.
 */
#ifndef HARNESS_WORKSPACE_H
#define HARNESS_WORKSPACE_H

#include "core/store/store.h"
#include "core/targets/targets.h"
#include "harness/run/live_run.h"

struct lab {
	const struct study *study;
	struct db *db;
	bool unconfined;
	struct builds *builds;
	cJSON *pack; /* pack.json if this folder is a pack, else NULL */
	feedback_fn *feedback;
	bool accept_version;       /* of an agent's CLI, if that has changed */
	struct kit **kits;         /* by set-up */
	const char **fingerprints; /* by question, then set-up */
	int lock;
	struct arena arena;
};

/* Borrows the study and the store. On failure too, the caller owes lab_release. */
int lab_open(struct lab *lab, const struct study *study, struct db *db, bool unconfined,
	     struct err *err);
void lab_release(struct lab *lab);

/* Building and preparing write below runs/, where other shards may be doing the same. The first
 * call that may do either waits for a lock, which this gives back. */
void lab_unlock(struct lab *lab);

/* The set-up's kit, at whatever stage it has reached; and the same, described or ready. */
struct kit *lab_kit(struct lab *lab, const struct setup *setup);
struct kit *lab_described(struct lab *lab, const struct setup *setup, struct err *err);
struct kit *lab_ready(struct lab *lab, const struct setup *setup, struct err *err);

const struct binary *lab_binary(struct lab *lab, const struct question *question,
				const struct setup *setup, struct err *err);

/* Builds a question's binaries. *left_out is why it cannot run under some set-up, or NULL. */
int lab_build(struct lab *lab, const struct question *question, const char **left_out,
	      struct err *err);

/* The fingerprint that a run would have now, with its shape stored. The question is not left out.
 */
const char *lab_fingerprint(struct lab *lab, const struct question *question,
			    const struct setup *setup, struct err *err);

/* Fills in a job for a cell; the set-up is made ready. */
int lab_job(struct lab *lab, const struct question *question, const struct setup *setup, int repeat,
	    struct job *job, struct err *err);

/* The first development question that can be run, or NULL with `err` set. */
const struct question *lab_sample(struct lab *lab, struct err *err);

/* Appends lines as an indented list, cut short if it is long. */
void lab_list(struct buf *out, const struct strvec *lines);

#endif
