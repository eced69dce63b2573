/* entries.h: what the viewer tells of a key's entries: the sentence of each, and its rule. */
#ifndef REPORT_VIEWER_ENTRIES_H
#define REPORT_VIEWER_ENTRIES_H

#include "core/store/db.h"
#include "core/util/json.h"
#include "core/util/map.h"

/* Start from a zeroed one with `keys` set. */
struct entries {
	cJSON *keys; /* by fingerprint, and then by "ROLE ID": {"says", "rule"} */
	struct map known;
};

/* Adds a stored version of a question's key, once. The fingerprint is borrowed, and may be NULL. */
int entries_add(struct entries *entries, struct db *db, const char *question,
		const char *fingerprint, struct err *err);
void entries_release(struct entries *entries);

#endif
