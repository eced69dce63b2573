/* question_source.h: an entry of `questions` that has `from`, and so stands for many.
 *
 * It names a table (question_table.h), a folder of cases for `claude plugin eval` (suite_case.h) or
 * a skill's evals.json (suite_evals.c). Each reader makes the mapping that a study file could have
 * listed for a question, and the text of its key. */
#ifndef CORE_STUDY_QUESTION_SOURCE_H
#define CORE_STUDY_QUESTION_SOURCE_H

#include "core/study/study.h"
#include "core/util/map.h"
#include "core/util/strvec.h"

struct questions {
	struct question *v;
	size_t n;
};

struct question_source {
	struct study *study;
	const struct yaml *entry;
	const char *path;            /* what `from` names */
	struct questions *questions; /* each is added with its `node` still to be read */
	/* The fields that only the reader has a use for. */
	const struct yaml *columns, *ask;
	struct texts files, tags;
	double heldout;
	struct map frozen; /* the ids of the frozen questions, once the held-out set is open */
};

int question_source_read(struct study *study, const struct yaml *entry, struct questions *questions,
			 struct err *err);

/* True for a folder, or for a skill's evals.json. */
bool suite_is_at(const char *path);

/* True if a folder holds cases for `claude plugin eval`. */
bool suite_has_cases(const char *dir);

/* For the readers: whether `heldout` draws this question. */
bool question_source_draws(const struct question_source *source, const char *id);

/* For the readers of suites: adds a question, with the entry's fields on top of its own. Frees both
 * values; `facts` is its key's list. */
struct question *question_source_add(struct question_source *source, const struct yaml *place,
				     cJSON *fields, cJSON *facts);

/* A text as an id, with a dash for what an id cannot hold. */
const char *question_source_id(struct arena *arena, const char *text);

/* The readers. One error names every faulty row or case. */
int question_table_read(struct question_source *from, struct err *err);
int suite_cases_read(struct question_source *source, struct err *err);
int suite_evals_read(struct question_source *source, struct err *err);

/* Sets one error for all of these, and releases them. Returns 0 if there is none. */
int question_source_fail(const struct question_source *source, struct strvec *faults,
			 const char *what, struct err *err);

#endif
