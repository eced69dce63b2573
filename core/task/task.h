/* task.h: the folder that a question puts before the agent: its program, its files, and what its
 * scaffold makes of them. Any of the three may be absent.
 *
 * Get one with targets_task. Questions that give the same things share one task, so their files
 * are read once and their scaffold runs once. */
#ifndef CORE_TASK_TASK_H
#define CORE_TASK_TASK_H

#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "core/task/changes.h"

struct task {
	const struct study *study;
	const struct question *question; /* the first that asked for it */
	const char *target;              /* the file that becomes `target`, or NULL */
	struct tree given;               /* that and the question's files */
	struct hash digest; /* of those and the scaffold; with a target alone, that file's own */

	/* After task_prepare: */
	bool is_prepared;
	struct changes scaffolded;
	struct tree start;
	size_t start_bytes;
};

/* The tasks of one study. Start from a zeroed one. */
struct tasks {
	struct map by_contents, sources;
	struct arena arena;
};

void tasks_release(struct tasks *tasks);

/* `target` may be NULL. */
struct task *tasks_get(struct tasks *tasks, const struct study *study,
		       const struct question *question, const char *target, struct err *err);

/* True for the digest of a task that gives the agent nothing. */
bool task_is_empty(const char *digest);

/* Runs the scaffold, if there is one and it has not run. */
int task_prepare(struct task *task, bool unconfined, struct err *err);

/* As sandbox_new, with a tree in the task folder. */
struct sandbox *task_sandbox(const struct tree *tree, struct sandbox_spec spec, struct err *err);

/* Runs a command of the study's own in a tree, with no network, under the study's limits and with
 * its `sandbox.read`. task_run_box gives the box for that. */
struct sandbox *task_run_box(const struct study *study, const struct tree *tree, bool unconfined,
			     struct err *err);

/* Appends the last lines that a program printed, on one line. */
void task_last_words(struct buf *out, const struct buf *printed);

/* What {target} stands for in a box: the program if there is one, else the task folder. The caller
 * frees it. `task` may be NULL. */
char *task_target_path(const struct task *task, const struct sandbox *box);

#endif
