/* question.h: one question of a study, whether the study file lists it or a table does. */
#ifndef CORE_STUDY_QUESTION_H
#define CORE_STUDY_QUESTION_H

#include "core/util/json.h"
#include "core/util/yaml.h"

struct study;

/* Its paths are absolute, and all but `id` may be absent. */
struct question {
	const char *id;
	const char *target; /* in the catalog, or else */
	const char *file;
	struct texts files;          /* to fill the task folder with */
	const char *scaffold;        /* a script that then runs there */
	const struct yaml *fixtures; /* pairs: what the scaffold finds beside itself, or NULL */
	struct texts run;            /* how checks and submissions start the program */
	const char *key;             /* NULL for keys/ID.yaml */
	const char *tier;
	const char *cluster; /* see question_cluster */
	bool heldout;
	const char *prompt, *prompt_add;
	const struct yaml *ask;     /* pairs: the members that the footer is to have */
	const char *const *members; /* their names, ended by NULL */
	const char *submit;         /* the file that the agent must leave */
	long long repair_rounds;
	/* What it sets for its own runs, on top of the set-up; each may be 0 or NULL. */
	double seconds;
	long long turns;
	struct texts tools;
	const char *system_prompt_add;
	const struct yaml *env; /* pairs */
	const char *left_out;   /* why it is not run */
	bool verbatim;          /* its prompt has no slots */
	const struct yaml *node;

	/* Of a table's row or a suite's case: */
	const char *table;            /* the file that holds it */
	const char *const *key_files; /* a case's graders, ended by NULL; or NULL */
	const char *row_key; /* the key that the row stands for, as a key file would have it */
};

/* Questions that share this name are not independent: its `cluster`, else its target or its id. */
const char *question_cluster(const struct question *question);

/* The path in the task folder of one of its `files`, or NULL for the usual place. */
const char *question_file_place(const struct question *question, size_t index);

/* Its limits, tools, addition to the system prompt and variables as JSON, which the caller frees;
 * NULL if it sets none. */
cJSON *question_settings(const struct question *question);

/* True if the agent gets a `target` or a `file`, and nothing else. */
bool question_is_one_program(const struct question *question);

/* False for a question about one program and for one with `ask`, whose answer is the reply. */
bool question_answers_with_files(const struct question *question);

/* For study.c: reads the list into study->questions. Returns it with each table's rows in the
 * table's place and no answers in them, or NULL. */
const struct yaml *study_read_questions(struct study *study, const struct yaml *list,
					struct err *err);

#endif
