/* digest.h: tells quickly whether a file or folder, which may hold gigabytes, has changed.
 *
 * A folder's digest covers the names and bytes of its files, following links. Each file's hash is
 * kept below runs/digests/ with its size and times, so only a changed file is read again. Left out
 * is what differs between two copies of the same tool: .git, __pycache__ and a Python environment's
 * records of where it lies. So are the study's keys, targets and runs. */
#ifndef HARNESS_SETUP_DIGEST_H
#define HARNESS_SETUP_DIGEST_H

#include "core/util/hash.h"
#include "harness/setup/guard.h"

/* Fails only on Ctrl-C. A file that cannot be read counts by its name, and a copy of a question's
 * file not at all, as no sandbox shows it. */
int digest_take(const struct study *study, struct guard *guard, const char *path,
		struct hash *digest, struct err *err);

/* Changes whenever the digest may have, on this machine. It reads no file. */
struct hash digest_stamp(const struct study *study, const char *path);

#endif
