/* contents.h: the part of a set-up's inputs that the machine supplies: the bytes of its tools and
 * of what it may read, and the values behind its paths and variables.
 *
 *   {"sandbox.read 1": {"is": "data", "digest": "9f2c..."}, "agent.env.SORT_KEY": {"is": "name"}}
 *
 * A place that is absent is unknown, as when a variable is not set on the machine that merges the
 * runs. Two places agree if their digests do or, where one has none, their texts. So a folder may
 * move, and no secret or port is in here. */
#ifndef HARNESS_SETUP_CONTENTS_H
#define HARNESS_SETUP_CONTENTS_H

#include "core/util/json.h"
#include "core/util/strvec.h"

struct prepared_setup;

/* Adds the set-up's places to an object, and watches their files (fingerprint_watch). */
int contents_take(struct prepared_setup *prepared, cJSON *contents, struct err *err);

/* Adds to `contents` the places that only `other` knows. */
void contents_fill(cJSON *contents, const cJSON *other);

/* Adds "PLACE from OLD to NEW" for each place that both know, and in which they differ. */
void contents_differences(const cJSON *before, const cJSON *now, struct strvec *lines);

#endif
