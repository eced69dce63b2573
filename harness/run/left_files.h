/* left_files.h: takes what a run changed in its task folder, for the store. */
#ifndef HARNESS_RUN_LEFT_FILES_H
#define HARNESS_RUN_LEFT_FILES_H

#include "harness/run/job.h"
#include "harness/run/transcript.h"

/* Replaces `changes` with those in the box, with secrets masked. Returns false, and takes nothing,
 * if the job has no task or the outcome does not count. */
bool left_files_take(struct changes *changes, const struct job *job, const struct sandbox *box,
		     struct transcript *t);

#endif
