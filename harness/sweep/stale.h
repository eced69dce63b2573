/* stale.h: keeps runs that were made under different conditions from being pooled.
 *
 * A counted run is stale if the study as it stands would give its cell other inputs. Every
 * way by which runs enter a store (a sweep, a shard, a pack, a merge) asks here first. */
#ifndef HARNESS_SWEEP_STALE_H
#define HARNESS_SWEEP_STALE_H

#include "harness/workspace.h"

/* Start from a zeroed one. */
struct stale {
	long long *runs; /* by id */
	size_t count;
	struct buf list; /* the differences, as list_add_indented gives them */
};

void stale_release(struct stale *stale);

/* Finds the counted runs that were not made under the study as it is now; held-out ones only with
 * `heldout`. `source` is the store that they were read from. A question that is left out cannot be
 * judged, and passes. A run of a question that has changed its split is ERR_REFUSED. */
int stale_find(struct workspace *workspace, struct db *source, const struct runs *runs,
	       bool heldout, struct stale *stale, struct err *err);

/* ERR_REFUSED, with the differences, if a store has stale development runs. */
int stale_refuse(struct workspace *workspace, struct db *store, struct err *err);

/* Adds a line for each difference between two contents of a set-up (contents.h), unless it was
 * accepted in the workspace's store or in `other`, which may be NULL. With
 * workspace->accept_version it is accepted now. */
int stale_compare_contents(struct workspace *workspace, struct db *other, const char *setup,
			   const cJSON *before, const cJSON *now, struct strvec *lines,
			   struct err *err);

/* ERR_REFUSED if a run's CLI has another version than the last one in `store`. The change passes if
 * it was accepted in `store` or `other` (which may be NULL), or with workspace->accept_version,
 * which is then noted in the workspace's store. */
int stale_check_cli_version(struct workspace *workspace, struct db *store, struct db *other,
			    const struct run *run, struct err *err);

/* The same for a server at a URL, of which nothing is known but its "NAME VERSION". */
int stale_check_server_version(struct workspace *workspace, struct db *store, const char *setup,
			       const char *server, const char *version, struct err *err);

#endif
