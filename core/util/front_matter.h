/* front_matter.h: Markdown files that start with YAML between two lines of dashes. */
#ifndef CORE_UTIL_FRONT_MATTER_H
#define CORE_UTIL_FRONT_MATTER_H

#include "core/util/yaml.h"

struct front_matter {
	const struct yaml *head; /* a mapping, or NULL if the file has no front matter */
	const char *body;        /* trimmed */
	struct yaml place;       /* the file, at its first line */
};

/* As Claude Code does, this takes a value with ": " in it for text. */
int front_matter_load(struct arena *arena, const char *path, struct front_matter *file,
		      struct err *err);

/* Removes these top-level fields from a file's text. Returns whether it had any. */
bool front_matter_remove(struct buf *text, const char *const *names);

#endif
