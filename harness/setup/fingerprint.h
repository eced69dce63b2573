/* fingerprint.h: says whether two runs were made under the same conditions.
 *
 * The inputs of a run are all that shapes it (agent, limits, tools, prompt and target), written as
 * JSON. Its fingerprint is their SHA-256. Runs with different fingerprints are never pooled.
 * Ports, secrets and the machine's paths are left out, so that a study can move. */
#ifndef HARNESS_SETUP_FINGERPRINT_H
#define HARNESS_SETUP_FINGERPRINT_H

#include <stdint.h>

#include "core/study/study.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/strvec.h"

struct prepared_setup;

/* A file or folder whose bytes are among the inputs, with its fs_stamp when they were read. */
struct watched_path {
	const char *path;
	uint64_t stamp;
};

/* The part of the inputs that every run of one set-up shares. */
struct setup_fingerprint {
	cJSON *inputs; /* NULL until fingerprint_take */
	struct watched_path *watched;
	size_t watched_count;
};

/* Fills in prepared->fingerprint, once the set-up's tools and skills are in place. */
int fingerprint_take(struct prepared_setup *prepared, struct err *err);
void fingerprint_release(struct setup_fingerprint *fingerprint);

/* A file or folder that has changed since fingerprint_take, or NULL. */
const char *fingerprint_changed_path(const struct setup_fingerprint *fingerprint);

/* Appends the inputs of one run, as JSON. */
void fingerprint_run_inputs(const struct prepared_setup *prepared, const struct question *question,
			    const struct hash *target, struct buf *out);

/* Adds a line for each difference between two texts of inputs. */
void fingerprint_differences(const char *before, const char *now, struct strvec *lines);

#endif
