/* catalog.h: targets/catalog.yaml, which lists the programs that a study builds and gives the
 * recipe for each. docs/targets.md describes the file.
 *
 * Loading reads no source and runs nothing. Everything lives in the arena given. */
#ifndef CORE_TARGETS_CATALOG_H
#define CORE_TARGETS_CATALOG_H

#include "core/study/study.h"

struct recipe {
	struct texts command, compiler, sources;
	const struct yaml *env; /* pairs, or NULL */
};

/* Another way to build any target. */
struct profile {
	const char *name, *about;
	struct recipe recipe; /* a command replaces the target's; sources and env go on top */
	struct texts after;   /* run on the finished binary */
	bool reveals;         /* its binaries may hold symbols and names */
};

struct licence {
	const char *name, *version, *licence, *source; /* version and source may be NULL */
};

struct catalog_entry {
	const char *id, *about, *tier;
	bool seeded, reveals;
	struct licence *licences;
	size_t licence_count;
	const struct yaml *node;

	/* Built from sources: */
	struct recipe recipe;
	struct texts sources;
	const struct yaml *env;

	/* Or else pinned, when `sha256` is set, and then one of the other two is: */
	const char *sha256, *file, *url; /* `file` is absolute */
};

struct catalog {
	const struct yaml **files; /* none if the study has no catalog */
	size_t file_count;
	struct catalog_entry *entries;
	size_t entry_count;
	struct profile *profiles;
	size_t profile_count;
	struct texts *shared; /* the sources of each named recipe and profile, used or not */
	size_t shared_count;
};

/* Fills a zeroed catalog, and checks that it has the study's targets and profiles. */
int catalog_load(struct arena *arena, const struct study *study, struct catalog *catalog,
		 struct err *err);

/* NULL if there is none of that name. */
const struct catalog_entry *catalog_entry(const struct catalog *catalog, const char *id);
const struct profile *catalog_profile(const struct catalog *catalog, const char *name);

#endif
