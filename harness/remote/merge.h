/* merge.h: brings runs home from a pack or a shard. */
#ifndef HARNESS_REMOTE_MERGE_H
#define HARNESS_REMOTE_MERGE_H

#include "harness/workspace.h"

struct merged {
	long long added, known; /* runs that came, and runs that were here already */
	long long duplicates;   /* of those that came: set aside, as their cell was taken */
};

/* All of the file or nothing. Another study's runs, runs of another shape and a second attempt at
 * the held-out set are ERR_REFUSED. */
int merge_file(struct workspace *workspace, const char *path, struct merged *merged,
	       struct err *err);

#endif
