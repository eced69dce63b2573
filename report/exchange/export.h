/* export.h: every run, counted or not, for other programs. docs/import-export.md has the formats.
 *
 * Call marks_update first. A public export has no reply, transcript, key, error text or host. */
#ifndef REPORT_EXCHANGE_EXPORT_H
#define REPORT_EXCHANGE_EXPORT_H

#include "core/store/db.h"
#include "core/util/strvec.h"
#include "report/analysis/analysis.h"

enum export_format {
	EXPORT_CSV,
	EXPORT_JSONL,
	EXPORT_ATIF, /* never public: a trajectory is a transcript */
	EXPORT_KEYS, /* likewise, and only into a folder */
	EXPORT_COUNT
};

/* Each list ends with NULL. */
extern const char *const export_formats[];
extern const char *const export_columns[];

/* One object for each run, in an array that the caller frees. */
cJSON *export_runs(struct db *db, const struct analysis *analysis, bool is_public, struct err *err);

/* Appends the runs as CSV, or as one JSON value to a line. */
int export_text(struct db *db, const cJSON *runs, enum export_format format, bool is_public,
		struct buf *out, struct err *err);

/* Writes runs.csv, runs.jsonl, atif/RUN.json or keys/QUESTION.vN.yaml, and adds their paths. */
int export_files(struct db *db, const cJSON *runs, enum export_format format, bool is_public,
		 const char *dir, struct strvec *paths, struct err *err);

#endif
