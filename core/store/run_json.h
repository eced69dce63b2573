/* run_json.h: a run as `runs` and `show` give it under --json. */
#ifndef CLI_SHARED_RUN_JSON_H
#define CLI_SHARED_RUN_JSON_H

#include "core/store/store.h"

int run_json(struct db *db, const struct run *run, cJSON *object, struct err *err);

#endif
