/* manifest.h: published.json, which lists what a published folder held when it was written. It
 * catches a change to what cannot be derived again, such as an imported grade or a reading.
 *
 *   {"format": 1, "study": NAME, "version": OF REASTUDY, "files": {PATH: HASH},
 *    "runs": {UID: HASH}, "grades": {UID: HASH}, "last_mark": ID, "last_reading": ID,
 *    "target_licences": [...]}                                    as the catalog gave them
 *
 * Marks and readings that are added later are not covered, so a newer marker changes nothing. */
#ifndef REPORT_PUBLISH_MANIFEST_H
#define REPORT_PUBLISH_MANIFEST_H

#include "core/store/audit.h"
#include "core/study/study.h"

/* The caller frees it. NULL unless the study is a published one. */
cJSON *manifest_load(const struct study *study);

/* Lists the files that are in the study's folder now, apart from its store. */
int manifest_write(const struct study *study, struct db *db, const cJSON *licences,
		   const char *version, struct err *err);

/* Does nothing unless the study is a published one. */
int manifest_audit(struct audit *audit, struct db *db, const struct study *study, struct err *err);

#endif
