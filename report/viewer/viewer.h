/* viewer.h: every run, with its marks and transcript, as one HTML page that works offline. The
 * page's own files are in report/viewer/. */
#ifndef REPORT_VIEWER_VIEWER_H
#define REPORT_VIEWER_VIEWER_H

#include "core/util/buf.h"
#include "report/analysis/analysis.h"

/* Appends the page. Unless `full`, long texts and transcripts are cut, and say so. */
int viewer_page(struct db *db, const struct analysis *analysis, bool full, struct buf *out,
		struct err *err);

#endif
