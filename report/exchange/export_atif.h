/* export_atif.h: a run in the Agent Trajectory Interchange Format, version 1.7. */
#ifndef REPORT_EXCHANGE_EXPORT_ATIF_H
#define REPORT_EXCHANGE_EXPORT_ATIF_H

#include <cjson/cJSON.h>

/* Takes a run as export_runs gives it and the rows of "export/steps". The caller frees it. */
cJSON *export_atif(const cJSON *run, const cJSON *rows);

#endif
