/* freeze.h: NAME.freeze.json, which fixes the study before the held-out set and then records that
 * the set was opened. It is meant to be committed, and outlives the database.
 *
 *   {"format": 1, "study": NAME, "fingerprint": HASH, "frozen_at": TIME,
 *    "frozen": {"prompt": {"prompt": HASH}, "setup": {NAME: HASH}, "question": {ID: HASH},
 *               "target": {ID: HASH}, "key": {ID: HASH}, "rules": {"rules": HASH}},
 *    "heldout": {"runs_started": 0, "runs_closed": 0,  "complete": false, "pack": null}}
 *
 * A run is closed once it has an answer or a counted outcome. The store keeps what each hash stands
 * for. */
#ifndef HARNESS_HELDOUT_FREEZE_H
#define HARNESS_HELDOUT_FREEZE_H

#include "harness/workspace.h"

/* Start from a zeroed one. */
struct freeze {
	struct workspace *workspace;
	char *path;
	cJSON *file; /* NULL while the study is not frozen */
	bool seen;   /* a model has replied to a held-out question, or such a run is counted */
	bool behind; /* the store lacks held-out runs that the file records */
};

/* Reads the file. If it is lost but the store has a freeze, it is rebuilt from that, in memory. */
int freeze_load(struct freeze *freeze, struct workspace *workspace, struct err *err);
void freeze_release(struct freeze *freeze);

/* Freezes the study if it is not frozen. Otherwise it is ERR_REFUSED, with the differences, if
 * anything frozen has changed; but `replace` freezes anew while no model has seen the set. */
int freeze_hold(struct freeze *freeze, bool replace, struct err *err);

const char *freeze_fingerprint(const struct freeze *freeze); /* or NULL */
long long freeze_runs_started(const struct freeze *freeze);
bool freeze_is_complete(const struct freeze *freeze);
const char *freeze_pack(const struct freeze *freeze); /* the pack that has the set, or NULL */

/* Records that the set is handed to a pack, or with NULL that this folder has it. Does not save. */
void freeze_set_pack(struct freeze *freeze, const char *pack);

/* Saves the file, with the store's count of held-out runs unless the file's is higher. */
int freeze_save(struct freeze *freeze, bool complete, struct err *err);

/* The fingerprint of a store's last freeze, which the caller frees; *out is NULL if it has none. */
int freeze_of_store(struct db *db, char **out, struct err *err);

#endif
