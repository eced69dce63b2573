/* embed.h: the SQL, templates and scripts that the Makefile builds into the program. */
#ifndef CORE_UTIL_EMBED_H
#define CORE_UTIL_EMBED_H

#include <stddef.h>

struct embedded {
	const char *path; /* from the repository's root, such as "core/sql/runs.sql" */
	const char *data; /* terminated */
	size_t len;
};

/* Sorted by path, and ended by a NULL path. scripts/embed writes it. */
extern const struct embedded embedded_files[];

const struct embedded *embed_find(const char *path); /* or NULL */
const char *embed_text(const char *path);            /* its absence is a bug */

#endif
