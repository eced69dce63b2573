/* suite_case.h: one case of a suite for `claude plugin eval`. docs/suites.md says how it is taken.
 *
 * suite_cases.c finds the cases and makes questions of them, suite_case.c reads one in any of its
 * forms, and suite_graders.c makes facts of its graders. */
#ifndef CORE_STUDY_SUITE_CASE_H
#define CORE_STUDY_SUITE_CASE_H

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/yaml.h"

struct grader {
	const struct yaml *node;
	const char *name, *body; /* from a file of its own; else NULL */
};

/* Start from one with `dir` set, and `files` as STRVEC_INIT. */
struct suite_case {
	const char *dir;
	struct strvec files; /* all that define it */
	struct yaml place;   /* the first of those */

	const char *name, *prompt, *system_prompt_add, *scaffold, *history;
	struct texts tags, plugins, tools, add_dirs;
	long long turns;
	double seconds;
	const struct yaml *env;
	struct grader *graders;
	size_t grader_count;
};

int suite_case_read(struct arena *arena, struct suite_case *found, struct err *err);
void suite_case_release(struct suite_case *found);

/* Adds a fact for each grader. One that is not supported is ERR_MISSING, unless another is
 * faulty. */
int suite_case_facts(struct arena *arena, const struct suite_case *found, cJSON *facts,
		     struct err *err);

#endif
