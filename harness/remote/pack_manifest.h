/* pack_manifest.h: pack.json, which marks a study folder as a pack (see pack.h).
 *
 *   {"format": 1, "id": TOKEN, "study": NAME, "system": "Linux x86_64", "heldout": true,
 *    "contents": {SETUP: {...}},                    as in the freeze file
 *    "done": ["QUESTION SETUP REPEAT", ...]}        the cells that home had run already */
#ifndef HARNESS_REMOTE_PACK_MANIFEST_H
#define HARNESS_REMOTE_PACK_MANIFEST_H

#include "core/study/study.h"
#include "core/util/json.h"

/* *pack is the study's pack.json, or NULL if it is no pack. One for another system is refused. */
int pack_read(const struct study *study, cJSON **pack, struct err *err);

/* This machine's `system`, which the caller frees. */
char *pack_this_system(void);

#endif
