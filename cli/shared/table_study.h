/* table_study.h: for `init --from`, a new study around a table of questions. */
#ifndef CLI_SHARED_TABLE_STUDY_H
#define CLI_SHARED_TABLE_STUDY_H

#include <stddef.h>

#include "core/os/new_folder.h"

/* Writes study.yaml, the table and the files that its rows name, and counts the questions. A fault
 * in the table is told at the place where the user has it. */
int table_study_write(const struct new_folder *folder, const char *table, size_t *count,
		      struct err *err);

#endif
