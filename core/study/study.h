/* study.h: a study file, read and checked: the questions to ask, the set-ups to ask them under, and
 * the rules for comparing the answers. docs/study-file.md describes the format.
 *
 * Loading reads no other file than the studies that it extends, and expands nothing: texts
 * still hold ${NAME} and {tools}, and a list's paths start from its `node->dir`. */
#ifndef CORE_STUDY_STUDY_H
#define CORE_STUDY_STUDY_H

#include "core/study/rules.h"
#include "core/study/setup.h"
#include "core/util/buf.h"
#include "core/util/yaml.h"

#define STUDY_MAX_QUESTIONS 10000
#define STUDY_MAX_SETUPS 64

struct question {
	const char *id;
	const char *target;  /* in the catalog, or else */
	const char *file;    /* absolute. An imported question may have neither. */
	const char *key;     /* absolute, or NULL for keys/ID.yaml */
	const char *tier;    /* or NULL */
	const char *cluster; /* or NULL; see question_cluster */
	bool heldout;
	const char *prompt, *prompt_add; /* or NULL */
	const char *submit;              /* the file that the agent must leave, or NULL */
	long long repair_rounds;
	bool verbatim; /* its prompt has no slots */
	const struct yaml *node;
};

struct study {
	const char *path, *dir; /* absolute */
	const char **dirs;    /* `dir`, then those of the studies extended, once each; then NULL */
	const char *runs_dir; /* DIR/runs */
	const char *store_path;  /* DIR/runs/NAME.sqlite */
	const char *freeze_path; /* DIR/NAME.freeze.json */
	const char *name, *prompt;
	long long seed;
	struct agent agent;
	struct agent judge; /* `agent` with the fields of `judge` on top */
	struct limits limits;
	struct reach reach;
	struct setup *setups; /* the first is the baseline */
	size_t setup_count;
	struct question *questions;
	size_t question_count;
	struct rules rules;
	const struct yaml *report; /* a mapping that only the paper reads, or NULL */
	const struct yaml *root;   /* the top-level fields, with `extends` applied */
	/* Real paths, ended by NULL; private_paths.h says which. */
	const char *const *private_paths, *const *hidden_paths;
	struct arena arena;
};

struct study *study_load(const char *path, struct err *err);
void study_free(struct study *study); /* NULL is harmless */

/* NULL if there is none of that name. */
const struct setup *study_setup(const struct study *study, const char *name);
const struct question *study_question(const struct study *study, const char *id);

/* Questions that share this name are not independent: its `cluster`, else its target or its id. */
const char *question_cluster(const struct question *question);

/* True if no set-up uses a model. */
bool study_is_controls(const struct study *study);

/* The first of study->dirs that holds `relative`, joined with it, or NULL. The caller frees it. */
char *study_find(const struct study *study, const char *relative);

/* Appends the prompt for a question under a set-up, with `target` as the target's path. A
 * question's own prompt comes before a set-up's, and that before the study's. */
void study_prompt(const struct study *study, const struct question *question,
		  const struct setup *setup, const char *target, struct buf *out);

#endif
