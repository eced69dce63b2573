/* study.h: a study file, read and checked: the questions to ask, the set-ups to ask them under, and
 * the rules for comparing the answers. docs/study-file.md describes the format.
 *
 * Loading reads the studies that it extends, its tables and its freeze file. It expands nothing:
 * texts still hold ${NAME} and {tools}, and a set-up's paths start from their `node->dir`. */
#ifndef CORE_STUDY_STUDY_H
#define CORE_STUDY_STUDY_H

#include "core/study/question.h"
#include "core/study/rules.h"
#include "core/study/setup.h"
#include "core/util/buf.h"
#include "core/util/yaml.h"

#define STUDY_MAX_QUESTIONS 10000
#define STUDY_MAX_SETUPS 64
#define STUDY_MAX_WRITTEN_BYTES ((size_t)1 << 30)

struct study {
	const char *path, *dir; /* absolute */
	const char **dirs;    /* `dir`, then those of the studies extended, once each; then NULL */
	const char *runs_dir; /* DIR/runs */
	const char *store_path;  /* DIR/runs/NAME.sqlite */
	const char *freeze_path; /* DIR/NAME.freeze.json */
	const char *name;
	const char *prompt; /* or NULL */
	long long seed;
	struct agent agent;
	struct agent judge; /* `agent` with the fields of `judge` on top */
	struct limits limits;
	struct reach reach;
	struct setup *setups; /* the first is the baseline */
	size_t setup_count;
	struct question *questions;
	size_t question_count;
	const struct question **by_id;
	struct rules rules;
	const struct yaml *report; /* a mapping that only the paper reads, or NULL */
	const struct yaml *root;   /* the top-level fields, with `extends` and `from` applied */
	const char *const *suites; /* the real folders that `from` reads cases in, ended by NULL */
	/* Real paths, ended by NULL; private_paths.h says which. */
	const char *const *private_paths, *const *hidden_paths;
	struct arena arena;
};

struct study *study_load(const char *path, struct err *err);
void study_free(struct study *study); /* NULL is harmless */

/* NULL if there is none of that name. */
const struct setup *study_setup(const struct study *study, const char *name);
const struct question *study_question(const struct study *study, const char *id);

/* For a copy of a study whose questions have been changed, before study_question is called. */
void study_index_questions(struct study *study, struct arena *arena);

/* True if no set-up uses a model. */
bool study_is_controls(const struct study *study);

/* The first of study->dirs that holds `relative`, joined with it, or NULL. The caller frees it. */
char *study_find(const struct study *study, const char *relative);

/* A question's own prompt, else the set-up's, else the study's, with its slots unfilled. */
const char *study_prompt_text(const struct study *study, const struct question *question,
			      const struct setup *setup);

/* Appends the prompt for a question under a set-up. {target} becomes `target`, unless the
 * question has only `run` to name its program by. */
void study_prompt(const struct study *study, const struct question *question,
		  const struct setup *setup, const char *target, struct buf *out);

#endif
