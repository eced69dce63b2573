/* Tries a key's facts on files and commands: on its reference, and on the untouched task. */
#include <stdlib.h>

#include "core/os/fs.h"
#include "core/task/key_source.h"
#include "scorer/key/check/key_check.h"

#define KINDS_OF_FOLDER (KIND_BIT(ENTRY_FILE) | KIND_BIT(ENTRY_RUN))

static bool is_tried(const struct finding *finding)
{
	return finding->weight > 0 && (KIND_BIT(finding->kind) & KINDS_OF_FOLDER);
}

/* A fact must be found, and an overclaim must not. */
static bool is_met(const struct finding *finding)
{
	return is_found(finding) == (finding->role == ROLE_FACT);
}

/* Marks the task as if a run had laid these files over it. */
static int mark_with(struct key_checker *checker, const struct task *task, const struct texts *laid,
		     struct mark *mark, struct err *err)
{
	struct folder folder = { .given = &task->start };
	struct answer answer = key_check_answer(checker, "");
	int rc = key_source_add(&folder.own.tree, laid, err);

	answer.folder = &folder;
	if (rc == 0)
		rc = mark_kinds(checker->key, KINDS_OF_FOLDER, &answer, &checker->arena, mark, err);
	if (rc == 0 && mark_pending(mark))
		rc = err_set(err, ERR_MISSING, "%s: %s", checker->key->name,
			     mark_pending(mark)->note);
	checker->checks++;
	tree_release(&folder.own.tree);
	return rc;
}

static int try_reference(struct key_checker *checker, const struct task *task, struct err *err)
{
	const struct key *key = checker->key;
	struct mark mark = { 0 };

	if (!key->reference.n) {
		key_check_report(
			checker, SEVERITY_WARNING, NULL, NULL,
			"it has no 'reference', so nothing shows that a right answer passes");
		return 0;
	}
	if (mark_with(checker, task, &key->reference, &mark, err) < 0)
		return -1;
	for (size_t i = 0; i < mark.finding_count; i++)
		if (is_tried(&mark.findings[i]) && !is_met(&mark.findings[i]))
			key_check_report(checker, SEVERITY_FAULT, &key->entries[i], NULL,
					 "the reference does not pass: %s", mark.findings[i].note);
	return 0;
}

/* Without a reference, facts that hold already may only guard a task that asks for a reply. */
static int try_untouched(struct key_checker *checker, const struct task *task, struct err *err)
{
	bool passes = true, asks_more = false;
	struct mark mark = { 0 };

	if (mark_with(checker, task, &(struct texts){ 0 }, &mark, err) < 0)
		return -1;
	for (const struct finding *f = mark.findings; f < mark.findings + mark.finding_count; f++) {
		passes &= !is_tried(f) || is_met(f);
		asks_more |= !is_tried(f) && f->weight > 0 && f->role == ROLE_FACT &&
			     !(f->kind == ENTRY_CALL &&
			       !checker->key->entries[f - mark.findings].bounds.min);
	}
	if (passes && (checker->key->reference.n || !asks_more))
		key_check_report(
			checker, SEVERITY_FAULT, NULL, NULL,
			"the untouched task meets every 'file' and 'run' fact, so an agent "
			"that does nothing would too");
	return 0;
}

int key_check_outcomes(struct key_checker *checker, const struct task *task, struct err *err)
{
	if (!checker->key->has_kind[ENTRY_FILE] && !checker->key->has_kind[ENTRY_RUN])
		return 0;
	return try_reference(checker, task, err) < 0 ? -1 : try_untouched(checker, task, err);
}
