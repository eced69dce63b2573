/* skill_file.h: what a skill's SKILL.md says of it. */
#ifndef HARNESS_SETUP_SKILL_FILE_H
#define HARNESS_SETUP_SKILL_FILE_H

#include "core/util/arena.h"
#include <stdbool.h>

struct skill_about {
	const char *name, *version, *description; /* each is NULL if the file does not say */
	const char *body;
	bool is_manual;  /* only a prompt that starts with /NAME loads it */
	bool is_command; /* such a prompt may */
	bool forks;      /* it runs in a subagent */
};

/* A file that cannot be read says nothing. */
struct skill_about skill_file_about(const char *folder, struct arena *arena);

#endif
