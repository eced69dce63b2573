/* slurm.h: a sweep as a Slurm job array.
 *
 * Each task gets a list of whole blocks and a database of its own, in runs/slurm/NAME/, which all
 * nodes must see. Only when the job has left the queue are those merged, so no SQLite file is ever
 * open on two machines. Credentials reach the tasks in sbatch's environment, not in a file
 * of ours. */
#ifndef HARNESS_REMOTE_SLURM_H
#define HARNESS_REMOTE_SLURM_H

#include "harness/sweep/sweep.h"

/* In place of sweep_run. It first waits for and merges any job that an earlier command left.
 * `sbatch` holds more options for sbatch. Cells still free at the end are a failure. */
int slurm_run(struct sweep *sweep, size_t tasks, const char *const *sbatch, struct err *err);

#endif
