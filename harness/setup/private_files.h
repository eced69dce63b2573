/* private_files.h: the files that guard.h looks for: keys, and what belongs to single questions. */
#ifndef HARNESS_SETUP_PRIVATE_FILES_H
#define HARNESS_SETUP_PRIVATE_FILES_H

#include <sys/stat.h>

#include "core/study/study.h"
#include "core/util/hash.h"
#include "core/util/map.h"
#include "core/util/strvec.h"

enum secrecy {
	SECRET_KEY,      /* a key, or a table of answers */
	SECRET_SOLUTION, /* a hidden test, a reference or a scaffold; a task may have the same bytes
			  */
	SECRET_PROGRAM,  /* a question's file, or its source */
	SECRET_HELD_OUT, /* in a folder that only held-out questions get; known by place alone */
};

struct private_file {
	const char *path; /* real */
	struct stat info;
	enum secrecy secrecy;
	struct hash hash; /* empty until a file of the same size is met */
};

struct private_files {
	struct private_file *v; /* sorted by size */
	size_t n;
	struct strvec key_names; /* as name_with_folder gives them, sorted */
	struct map added;
	struct arena arena;
};

void private_files_list(struct private_files *files, const struct study *study);
void private_files_release(struct private_files *files);

/* The private file that this one is, or has the bytes of; or NULL. A task may hold any question's
 * files, and so `for_task` leaves those out. */
const struct private_file *private_files_find(struct private_files *files, const char *path,
					      const struct stat *info, bool for_task);

/* True if its last two parts are those of a key, as in keys/first.yaml. */
bool private_files_has_key_name(const struct private_files *files, const char *path);

#endif
