/* workspace.h: a study with its store, targets and set-ups at hand. Each part is made on first use.
 */
#ifndef HARNESS_WORKSPACE_H
#define HARNESS_WORKSPACE_H

#include "core/store/store.h"
#include "core/targets/targets.h"
#include "harness/run/live_run.h"

struct workspace {
	const struct study *study;
	struct db *db;
	bool unconfined;
	struct targets *targets;
	cJSON *pack; /* pack.json if this folder is a pack, else NULL */
	feedback_fn *feedback;
	bool accept_version;            /* of an agent's CLI, if that has changed */
	struct prepared_setup **setups; /* by set-up */
	const char **fingerprints;      /* by question, then set-up */
	int lock;
	struct arena arena;
};

/* Borrows the study and the store. On failure too, the caller owes workspace_release. */
int workspace_open(struct workspace *workspace, const struct study *study, struct db *db,
		   bool unconfined, struct err *err);
void workspace_release(struct workspace *workspace);

/* Building and preparing write below runs/, where other shards may be doing the same. The first
 * call that may do either waits for a lock, which this gives back. */
void workspace_unlock(struct workspace *workspace);

/* The set-up's prepared set-up, at whatever stage it has reached; and the same, described or ready.
 */
struct prepared_setup *workspace_setup(struct workspace *workspace, const struct setup *setup);
struct prepared_setup *workspace_described(struct workspace *workspace, const struct setup *setup,
					   struct err *err);
struct prepared_setup *workspace_resolved(struct workspace *workspace, const struct setup *setup,
					  struct err *err);

const struct binary *workspace_binary(struct workspace *workspace, const struct question *question,
				      const struct setup *setup, struct err *err);

/* Builds a question's binaries. *left_out is why it cannot run under some set-up, or NULL. */
int workspace_build(struct workspace *workspace, const struct question *question,
		    const char **left_out, struct err *err);

/* The fingerprint that a run would have now, with its shape stored. The question is not left out.
 */
const char *workspace_fingerprint(struct workspace *workspace, const struct question *question,
				  const struct setup *setup, struct err *err);

/* Fills in a job for a cell; the set-up is made ready. */
int workspace_job(struct workspace *workspace, const struct question *question,
		  const struct setup *setup, int repeat, struct job *job, struct err *err);

/* The first development question that can be run, or NULL with `err` set. */
const struct question *workspace_sample(struct workspace *workspace, struct err *err);

#endif
