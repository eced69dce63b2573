/* lookup.h: the templates and scripts that a report is made from. Each is built into the program,
 * and a file at the same path in the study folder replaces it. */
#ifndef REPORT_TEMPLATE_LOOKUP_H
#define REPORT_TEMPLATE_LOOKUP_H

#include "core/study/study.h"
#include "core/util/strvec.h"

struct template_source {
	const char *path; /* as asked for: "paper/report.md" */
	const char *name; /* as shown in messages */
	const char *text; /* valid UTF-8 */
};

/* `study` may be NULL. What `out` points to lives in the arena. */
int template_source_load(struct arena *arena, const struct study *study, const char *path,
			 struct template_source *out, struct err *err);

/* The sorted names in `dir` that end in `suffix`, built in or the study's. */
int template_source_list(const struct study *study, const char *dir, const char *suffix,
			 struct strvec *names, struct err *err);

/* Writes the built-in files of `dir` into the study folder, and lists those that it wrote. A file
 * that the study already has is left alone. */
int template_source_copy(const struct study *study, const char *dir, struct strvec *written,
			 struct err *err);

#endif
