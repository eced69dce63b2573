/* workspace.h: what a command needs to run a study: its store, its targets and its set-ups.
 *
 * A target is built, and a set-up prepared, when it is first asked for, so a command needs only the
 * compilers, variables and programs that it uses. Call workspace_open, ask for things, and end with
 * workspace_release. A function that returns a pointer returns NULL on failure. */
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
	cJSON *pack;                    /* pack.json if this folder is a pack, else NULL */
	bool accept_version;            /* the user accepts a new version of an agent's CLI */
	struct prepared_setup **setups; /* by set-up */
	const char **fingerprints;      /* by question, then set-up */
	struct guard *guard;            /* for tasks; NULL until one has files */
	struct map guarded;             /* their files and folders that have passed it */
	int lock;                       /* a descriptor, or -1 */
	struct arena arena;
};

/* Borrows the study and the store. On failure too, the caller owes workspace_release. */
int workspace_open(struct workspace *workspace, const struct study *study, struct db *db,
		   bool unconfined, struct err *err);
void workspace_release(struct workspace *workspace);

/* Building and preparing write below runs/, where other shards may be doing the same. The first
 * call that may do either waits for a lock, which this gives back. */
void workspace_unlock(struct workspace *workspace);

/* A set-up at whatever stage it has reached, after setup_describe, and after setup_resolve. */
struct prepared_setup *workspace_setup(struct workspace *workspace, const struct setup *setup);
struct prepared_setup *workspace_described(struct workspace *workspace, const struct setup *setup,
					   struct err *err);
struct prepared_setup *workspace_resolved(struct workspace *workspace, const struct setup *setup,
					  struct err *err);

const struct binary *workspace_binary(struct workspace *workspace, const struct question *question,
				      const struct setup *setup, struct err *err);

/* The question must not be left out. Its files are checked for what no agent may be given, and
 * the second function also runs its scaffold. */
struct task *workspace_task(struct workspace *workspace, const struct question *question,
			    const struct setup *setup, struct err *err);
const struct task *workspace_ready_task(struct workspace *workspace,
					const struct question *question, const struct setup *setup,
					struct err *err);

/* Builds a question's binaries. *left_out is why it cannot run under some set-up, or NULL. */
int workspace_build(struct workspace *workspace, const struct question *question,
		    const char **left_out, struct err *err);

/* The fingerprint that a run would have now, whose inputs this stores. The question must not be one
 * that is left out. */
const char *workspace_fingerprint(struct workspace *workspace, const struct question *question,
				  const struct setup *setup, struct err *err);

/* Fills in a job for a cell; the set-up is made ready. */
int workspace_job(struct workspace *workspace, const struct question *question,
		  const struct setup *setup, int repeat, struct job *job, struct err *err);

/* The first development question that can be run, or NULL with `err` set. */
const struct question *workspace_sample(struct workspace *workspace, struct err *err);

#endif
