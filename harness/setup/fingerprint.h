/* fingerprint.h: all that shapes a run, as JSON whose SHA-256 is the run's fingerprint.
 *
 * A file that a command names counts by its name and bytes. Ports, other absolute paths and
 * secrets do not count, and a ${NAME} counts by its name, so moving a study changes nothing. */
#ifndef HARNESS_SETUP_FINGERPRINT_H
#define HARNESS_SETUP_FINGERPRINT_H

#include "core/util/hash.h"
#include "harness/setup/prepared_setup.h"

/* The set-up's part, for setup_describe; it lists prepared->watched_paths. NULL on failure. */
cJSON *fingerprint_setup_inputs(struct prepared_setup *prepared, struct err *err);

/* Appends the whole, on one line. The prepared set-up must be described. */
void fingerprint_run_inputs(const struct prepared_setup *prepared, const struct question *question,
			    const struct hash *target, struct buf *out);

/* Adds a line for each place where two shapes differ, unless it is in `lines` already. */
void fingerprint_differences(const char *before, const char *now, struct strvec *lines);

#endif
