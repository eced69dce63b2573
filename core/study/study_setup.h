/* study_setup.h: the parts of a study file that describe agents. Only study.c uses it.
 * Each reader takes a NULL node, and leaves alone what the node does not give. */
#ifndef CORE_STUDY_STUDY_SETUP_H
#define CORE_STUDY_STUDY_SETUP_H

#include "core/study/study.h"

int study_read_agent(struct arena *arena, const struct yaml *node, struct agent *agent,
		     struct err *err);
int study_read_limits(struct arena *arena, const struct yaml *node, struct limits *limits,
		      struct err *err);
int study_read_reach(struct arena *arena, const struct yaml *node, struct reach *reach,
		     struct err *err);
int study_read_setups(struct study *study, const struct yaml *list, struct err *err);

#endif
