/* blind.h: takes out of a reply the names that would tell a reader its set-up. */
#ifndef SCORER_REVIEW_BLIND_H
#define SCORER_REVIEW_BLIND_H

#include "core/study/study.h"
#include "core/util/strvec.h"
#include "scorer/key/key.h"

#define BLIND_MASK "[hidden]"

struct db;

/* A pattern for the names of the study's set-ups, servers, skills and tools under test, and for
 * the `extra` words, which end with NULL. */
struct pattern *blind_names(struct db *db, const struct study *study, const char *const *extra,
			    struct err *err);

/* Appends the reply, line for line, with BLIND_MASK for each name. A name that the key's facts
 * use stays, since the reader could not decide without it. */
int blind_reply(struct pattern *names, const struct key *key, const char *reply, struct buf *out,
		struct err *err);

#endif
