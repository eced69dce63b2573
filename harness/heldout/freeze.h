/* freeze.h: NAME.freeze.json, which fixes the study before the held-out set and then records that
 * the set was opened. It is meant to be committed, and outlives the database.
 *
 *   {"format": 1, "study": NAME, "fingerprint": HASH, "frozen_at": TIME,
 *    "frozen": {"prompt": {"prompt": HASH}, "setup": {NAME: HASH}, "question": {ID: HASH},
 *               "target": {ID: HASH}, "key": {ID: HASH}, "rules": {"rules": HASH}},
 *    "heldout": {"runs_started": 0, "runs_closed": 0,  "complete": false, "pack": null,
 *                "runs": {UID: HASH}},                            as run_digest gives them
 *    "contents": {SETUP: {...}}}                                  as contents.h gives them
 *
 * A run is closed once it has an answer or a counted outcome. The store keeps what each hash stands
 * for. "heldout" may also have "controls": true, if no set-up uses a model, and "recalled":
 * {PACK: REASON}. */
#ifndef HARNESS_HELDOUT_FREEZE_H
#define HARNESS_HELDOUT_FREEZE_H

#include "harness/workspace.h"

/* Start from a zeroed one. */
struct freeze {
	struct workspace *workspace;
	const char *path;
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

/* True once anyone may have seen a held-out reply, after which nothing frozen can change. */
bool freeze_is_opened(const struct freeze *freeze);

/* Writes the file as a pack has it. */
int freeze_save_for_pack(const struct freeze *freeze, const char *path, struct err *err);
/* Adds, in memory, the digest of each ended held-out run that has none. None is ever replaced. */
int freeze_add_digests(struct freeze *freeze, struct err *err);

/* Saves the file, with the store's count of held-out runs unless the file's is higher. */
int freeze_save(struct freeze *freeze, bool complete, struct err *err);

/* The fingerprint of a store's last freeze, which the caller frees; *out is NULL if it has none. */
int freeze_of_store(struct db *db, char **out, struct err *err);

#endif
