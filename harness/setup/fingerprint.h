/* fingerprint.h: says whether two runs were made under the same conditions.
 *
 * The inputs of a run are all that shapes it (agent, limits, tools, prompt and target), written as
 * JSON. Its fingerprint is their SHA-256. Ports and secrets are left out, and all that the machine
 * supplies stands apart under "contents" (contents.h), so that a study can move. Runs whose inputs
 * differ are never pooled. */
#ifndef HARNESS_SETUP_FINGERPRINT_H
#define HARNESS_SETUP_FINGERPRINT_H

#include "core/study/study.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/strvec.h"

struct prepared_setup;

/* A file or folder whose bytes are among the inputs, with its digest_stamp when they were read. */
struct watched_path {
	const char *path;
	struct hash stamp;
};

/* The part of the inputs that every run of one set-up shares. */
struct setup_fingerprint {
	cJSON *inputs; /* without "contents"; NULL until fingerprint_take */
	cJSON *contents;
	cJSON *known; /* `contents`, and from stored runs the places that are unknown here */
	struct watched_path *watched;
	size_t watched_count;
};

/* Fills in prepared->fingerprint, once the set-up's tools and skills are in place. */
int fingerprint_take(struct prepared_setup *prepared, struct err *err);
void fingerprint_release(struct setup_fingerprint *fingerprint);

/* True for an absolute path, which the inputs give only as "(a path)". */
bool fingerprint_is_host_path(const char *text);

void fingerprint_watch(struct prepared_setup *prepared, const char *path);
/* A watched file or folder that has changed since, or NULL. */
const char *fingerprint_changed_path(const struct prepared_setup *prepared);

/* Appends the inputs of one run, as JSON. `target` is the digest of its task. */
void fingerprint_run_inputs(const struct prepared_setup *prepared, const struct question *question,
			    const struct hash *target, struct buf *out);

/* Adds a line for each difference between two texts of inputs, apart from their contents. */
void fingerprint_differences(const char *before, const char *now, struct strvec *lines);

#endif
