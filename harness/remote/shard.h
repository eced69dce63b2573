/* shard.h: one part of a sweep, for running parts side by side. Each shard writes a database of its
 * own, and `merge` joins them afterwards. */
#ifndef HARNESS_REMOTE_SHARD_H
#define HARNESS_REMOTE_SHARD_H

#include "harness/sweep/sweep.h"

/* Start from a zeroed one. */
struct shard {
	char *store_path;
	int index, count;
	struct db *home;    /* the study's own store, or NULL */
	struct strvec only; /* cells by name, if it was given some */
};

/* Shard "I/N": every Nth block. It reads the study's own store, to skip the cells done there. */
int shard_of_share(struct shard *shard, const struct study *study, const char *share,
		   struct err *err);

/* The cells in a file, one a line. It does not touch the study's own store, which another machine
 * may have open. Its runs go to the file's name with ".sqlite" added. */
int shard_of_cells(struct shard *shard, const char *path, struct err *err);

struct db *shard_open(const struct shard *shard, struct err *err);
void shard_apply(const struct shard *shard, struct sweep *sweep);
void shard_release(struct shard *shard);

/* Adds the paths of the study's shard databases, Slurm's included. */
void shard_list(const struct study *study, struct strvec *paths);
/* Adds those of them that hold a run which `home` lacks. */
int shard_list_unmerged(const struct study *study, struct db *home, struct strvec *paths,
			struct err *err);

#endif
