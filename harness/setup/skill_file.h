/* skill_file.h: a skill's SKILL.md, which describes it in YAML between two lines of dashes. */
#ifndef HARNESS_SETUP_SKILL_FILE_H
#define HARNESS_SETUP_SKILL_FILE_H

#include "core/util/buf.h"
#include "core/util/yaml.h"

/* Each is NULL if the file does not say. */
struct skill_about {
	const char *name, *version, *description;
};

int skill_file_read(const char *folder, struct buf *out, struct err *err);
int skill_file_about(const char *folder, struct arena *arena, struct skill_about *about,
		     struct err *err);

#endif
