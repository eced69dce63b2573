/* unspent.h: keeps `publish` from giving away the keys of held-out questions that are yet to run.
 */
#ifndef REPORT_PUBLISH_UNSPENT_H
#define REPORT_PUBLISH_UNSPENT_H

#include "report/analysis/analysis.h"

/* ERR_REFUSED if there is nothing to publish, if the study's own set is unspent, or if a study
 * beside it has begun and still holds one of these questions out. `complete` is the freeze's word.
 */
int unspent_refuse(const struct analysis *analysis, bool complete, struct err *err);

#endif
