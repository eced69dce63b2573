/* merge.h: copies into the study's database the runs that a pack or a shard made in its own. */
#ifndef HARNESS_REMOTE_MERGE_H
#define HARNESS_REMOTE_MERGE_H

#include "harness/workspace.h"

struct merged {
	long long added, known; /* runs that came, and runs that were here already */
	long long duplicates;   /* of those that came: set aside, as their cell was taken */
};

/* Takes all of the file or nothing. Another study's runs, runs with another fingerprint and a
 * second pass through the held-out set are ERR_REFUSED. With `dev_only` it leaves the runs of
 * held-out questions where they are. */
int merge_file(struct workspace *workspace, const char *path, bool dev_only, struct merged *merged,
	       struct err *err);

#endif
