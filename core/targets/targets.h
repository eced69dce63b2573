/* targets.h: from a question to its binary and its key. docs/targets.md describes the catalog.
 *
 * Call targets_open, then targets_get for each question and build profile. Binaries are kept as
 * runs/targets/ID/target, or runs/targets/ID@PROFILE/target, beside their record, build.json.
 * Those two files are all that a folder without a catalog (a pack) needs, and hold no seed. */
#ifndef CORE_TARGETS_TARGETS_H
#define CORE_TARGETS_TARGETS_H

#include "core/study/study.h"
#include "core/task/task.h"

enum build_mode {
	BUILD_NEVER,  /* takes what is there; a target that is not built is left out */
	BUILD_NEEDED, /* builds what is missing or changed, unless stored runs refer to it */
	BUILD_AGAIN,  /* builds even so: only when the user asks */
};

/* Lives as long as its `struct targets`. */
struct binary {
	const char *path;     /* absolute; NULL if it is left out, or the question has none */
	const char *left_out; /* why, or NULL */
	struct hash sha256;
	const char *dir; /* the folder that holds it and build.json; NULL for a `file:` question */
	const cJSON *record; /* build.json, or NULL likewise; docs/targets.md lists its members */
	bool built;          /* by this process */
	bool outdated;       /* its sources or seed have changed, but it was kept */
};

struct targets;

/* Reads the catalog, if there is one, and checks the study's targets and profiles against it. It
 * builds and writes nothing. Borrows `study`. */
struct targets *targets_open(const struct study *study, struct err *err);
void targets_close(struct targets *targets); /* NULL is harmless */

/* The binary of a question under a set-up's `build`, which may be NULL. Being left out is no
 * failure, and the caller gives the notice. Asking again costs nothing. */
const struct binary *targets_get(struct targets *targets, const struct question *question,
				 const char *profile, enum build_mode mode, struct err *err);

/* All that the question puts in the task folder, with the binary that targets_get gave, which must
 * not be left out. It lives as long as `targets`. */
struct task *targets_task(struct targets *targets, const struct question *question,
			  const struct binary *binary, struct err *err);

enum likeness {
	TARGET_UNKNOWN,
	TARGET_SAME,
	TARGET_CHANGED
};

/* Whether the question's task as it stands today, sources included, is the one with that
 * digest. It builds nothing: one that is not here is unknown. */
enum likeness targets_compare(struct targets *targets, const struct question *question,
			      const char *profile, const char *sha256);

/* The question's own tier, else its target's, else NULL. */
const char *targets_tier(struct targets *targets, const struct question *question);

/* Adds to an array the code of others in the study's targets, built or not, each once:
 * {"name", "version", "licence", "source", "targets": [ID...]}. Two of these may be null. */
void targets_licences(struct targets *targets, cJSON *list);

/* Keeps the seed of the seeded targets for this and later commands; call it before targets_get.
 * It is ERR_REFUSED if stored runs or a freeze used another seed, unless `mode` is BUILD_AGAIN. */
int targets_set_seed(struct targets *targets, long long seed, enum build_mode mode,
		     struct err *err);

/* Adds {"kind": "unlisted" | "missing" | "changed", "path", "detail"} to an array for each file
 * that disagrees with the catalog or with a record. It builds and fetches nothing. */
int targets_check(struct targets *targets, cJSON *findings, struct err *err);

/* These two need no catalog and build nothing, so a generated file is found only once its target
 * is built. Each returns a path that the caller frees, or NULL if there is none. */

/* The key that the build generated, else the question's `key` (whether or not that exists), else
 * keys/ID.yaml beside the study or one that it extends. A table's row has no file. */
char *targets_key_path(const struct study *study, const struct question *question);

/* What the recipe wrote into out/. */
char *targets_out_dir(const struct study *study, const struct question *question);

#endif
