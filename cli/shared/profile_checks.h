/* profile_checks.h: joins the builds of a study to the checks in its keys. */
#ifndef CLI_SHARED_PROFILE_CHECKS_H
#define CLI_SHARED_PROFILE_CHECKS_H

#include "core/targets/targets.h"

/* Runs the checks of each question's key against the binary of each build profile, so that a build
 * which breaks a program is not taken for one that hides it. A failure is ERR_FAULT. `questions`
 * is ended by NULL, and none of them is left out. */
int profiles_check(const struct study *study, struct targets *targets,
		   const struct question *const *questions, bool unconfined, struct err *err);

#endif
