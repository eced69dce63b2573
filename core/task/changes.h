/* changes.h: what a program changed in its task folder, and the record of that in the store.
 *
 * The changes are a tree. Laid over the tree that the folder began as, they give the final one. */
#ifndef CORE_TASK_CHANGES_H
#define CORE_TASK_CHANGES_H

#include "core/task/tree.h"

#define CHANGES_MAX_ENTRIES 10000
#define CHANGES_RUN_MIB 16
#define CHANGES_SCAFFOLD_MIB 256

struct db;

/* Start from a zeroed one. */
struct changes {
	struct tree tree;
	bool partial; /* a limit was passed, so some are missing or lack their contents */
};

/* Compares the folder `top` with `start`, once nothing runs there any more. Within the limits it
 * keeps first the files that were there before, then those nearest the top, then the smallest. */
void changes_take(struct changes *changes, const struct tree *start, int top, size_t max_bytes);

/* The changes of a run, and of the scaffold before it. Needs a transaction. */
int changes_store(struct db *db, long long run, const struct tree *scaffold,
		  const struct changes *own, struct err *err);

/* Returns 1, or 0 if the store has no record of that run's folder. */
int changes_load(struct db *db, long long run, struct tree *scaffold, struct changes *own,
		 struct err *err);

#endif
