/* new_folder.h: writes a folder of files whole, or not at all.
 *
 * The files go into a hidden draft inside the folder, and move up only when all are written. A
 * draft that a killed command left is cleared by the next one. */
#ifndef CORE_OS_NEW_FOLDER_H
#define CORE_OS_NEW_FOLDER_H

#include <stdbool.h>

#include "core/util/err.h"

struct new_folder {
	const char *dir;
	char *draft;  /* write here */
	bool existed; /* it was there already, and empty */
};

/* ERR_INPUT if `dir` holds anything. After a success the caller owes new_folder_end. */
int new_folder_begin(struct new_folder *folder, const char *dir, struct err *err);
/* Keeps the files if `rc` is 0 and otherwise removes them. Returns `rc`, or its own failure. */
int new_folder_end(struct new_folder *folder, int rc, struct err *err);
/* Takes back a folder that new_folder_end has kept. */
void new_folder_undo(const struct new_folder *folder);

#endif
