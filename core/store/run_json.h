/* run_json.h: a run as JSON, for `runs`, `show`, `results`, `export` and the viewer.
 *
 * Scripts rely on these members, so add to them and rename none. */
#ifndef CORE_STORE_RUN_JSON_H
#define CORE_STORE_RUN_JSON_H

#include "core/store/store.h"

/* Adds where the run stands in the study and how it ended: question, setup, split, repeat and
 * outcome. */
void run_json_cell(const struct run *run, cJSON *object);

/* Adds those members and all else that is stored about the run, apart from its transcript. */
int run_json(struct db *db, const struct run *run, cJSON *object, struct err *err);

#endif
