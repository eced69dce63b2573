/* doctor.h: finds all that a study still lacks on this machine, without calling a model. */
#ifndef HARNESS_PREFLIGHT_DOCTOR_H
#define HARNESS_PREFLIGHT_DOCTOR_H

#include "harness/workspace.h"

/* Adds {"subject", "state", "detail"} to an array, once however many set-ups share it. The state is
 * "ok", "note" (the study can run) or "missing". */
void doctor_add(cJSON *checks, const char *subject, const char *state, const char *format, ...)
	PRINTF(4, 5);

/* Lists a failure as something missing. Bad input and Ctrl-C end the examination instead: -1. */
int doctor_lacks(cJSON *checks, const char *subject, const struct err *err);

/* Checks the sandbox, the targets and each set-up. It builds targets but downloads no tools. It
 * fails only for bad input or Ctrl-C. */
int doctor_examine(struct workspace *workspace, cJSON *checks, struct err *err);

#endif
