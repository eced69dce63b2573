/* pack.h: a study folder for another machine, with built targets but no keys and no sources.
 *
 * It holds study.yaml, with `extends` applied; the files that the set-ups name; the binaries;
 * NAME.freeze.json, which has the keys' fingerprints; and pack.json (pack_manifest.h). */
#ifndef HARNESS_REMOTE_PACK_H
#define HARNESS_REMOTE_PACK_H

#include "harness/workspace.h"

/* Freezes the study and writes a pack in `dir`, which must be new or empty. With *heldout it hands
 * over the held-out set; if that has been opened or handed over before, *heldout becomes false. */
int pack_write(struct workspace *workspace, const char *dir, bool *heldout, struct err *err);
/* Takes the held-out set back from a pack that is lost. The report shows the reason. */
int pack_recall(struct workspace *workspace, const char *reason, struct err *err);

#endif
