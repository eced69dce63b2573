/* publish.h: writes the sources of a published folder: a study file that stands alone, the keys,
 * the store and the study's own templates. Credentials, hosts' names and local paths are left out.
 * The caller then makes the paper from that folder, as a stranger would. */
#ifndef REPORT_PUBLISH_PUBLISH_H
#define REPORT_PUBLISH_PUBLISH_H

#include "core/store/store.h"
#include "core/study/study.h"

/* `db` is a copy of the store, which this changes. `freeze` is the freeze file's JSON, or NULL. */
int publish_sources(const struct study *study, struct db *db, const cJSON *freeze, const char *dir,
		    struct err *err);

/* Of the published study, from the context of its paper. */
int publish_readme(const struct study *study, const cJSON *context, struct err *err);

#endif
