/* Decides a `run`: a command in a fresh copy of the final folder, with the key's hidden files on
 * top. It has a sandbox with no network. */
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"

/* A path or a word that has to do with tests: tests/a.py, a_test.go, conftest.py, unittest. */
#define ABOUT_TESTS "^(?!\\.git/).*(?<![a-z0-9])(?:conf|unit|py)?tests?(?![a-z0-9])"

/* The folder for one command. */
struct trial {
	struct tree tree;
	size_t left_out; /* of the run's changes */
	const char *first_left_out;
};

static bool is_about_tests(struct pattern *pattern, const char *text)
{
	struct err ignored;

	return pattern_find(pattern, text, strlen(text), 0, NULL, &ignored) > 0;
}

/* The key asks for this very file, or for the folder around it. */
static bool is_wanted(const struct key *key, const char *path)
{
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->kind == ENTRY_FILE && path_within(path, entry->path))
			return true;
	return false;
}

/* So that rewriting the tests gains nothing, a command that runs them gets them as they were. With
 * hidden tests, those that the run added go too, as one could end the command before the rest. */
static void lay_changes(struct trial *trial, const struct key *key, const struct entry *entry,
			const struct tree *changes, struct pattern *tests)
{
	bool has_hidden = key->hidden.n > 0, runs_tests = has_hidden;

	for (size_t i = 0; i < entry->command.n; i++)
		runs_tests |= is_about_tests(tests, entry->command.v[i]);
	for (size_t i = 0; i < changes->n; i++) {
		const struct tree_entry *change = changes->v[i];

		if (!runs_tests || !is_about_tests(tests, change->path) ||
		    is_wanted(key, change->path) ||
		    !(has_hidden || tree_find(&trial->tree, change->path)))
			tree_put(&trial->tree, *change);
		else if (change->kind != TREE_FOLDER && !trial->left_out++)
			trial->first_left_out = change->path;
	}
}

static int fill_trial(struct trial *trial, const struct marking *marking, const struct entry *entry,
		      struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	struct pattern *tests = pattern_new(ABOUT_TESTS, PATTERN_CASELESS, err);

	if (!tests)
		return -1;
	tree_overlay(&trial->tree, folder->given);
	tree_overlay(&trial->tree, &folder->scaffold);
	lay_changes(trial, marking->key, entry, &folder->own.tree, tests);
	tree_overlay(&trial->tree, &marking->key->hidden);
	pattern_free(tests);
	return 0;
}

static void describe(const struct trial *trial, const struct proc_result *result,
		     struct arena *arena, struct finding *finding)
{
	struct buf note = BUF_INIT;

	if (!result->stopped && !result->status)
		finding->decision = DECISION_FOUND;
	if (result->stopped)
		buf_addf(&note, "it passed the limit on %s", result->stopped);
	else
		buf_addf(&note, "it exited with %d", result->status);
	if (trial->left_out)
		buf_addf(&note, ", without the run's %zu change%s to tests (%s%s)", trial->left_out,
			 text_plural(trial->left_out), trial->first_left_out,
			 trial->left_out > 1 ? " and more" : "");
	if (!is_found(finding))
		task_last_words(&note, &result->out);
	finding->note = arena_take(arena, buf_detach(&note));
}

/* A program of the task's own that is missing is the run's failure. Any other is the machine's. */
static int run_command(struct marking *marking, const struct entry *entry, struct trial *trial,
		       struct finding *finding, struct err *err)
{
	const struct answer *answer = marking->answer;
	const char *program = entry->command.v[0];
	bool is_own = strchr(program, '/') && (*program != '/' || path_within(program, "/task"));
	const struct proc_spec spec = { .argv = entry->command.v,
					.merge_err = true,
					.seconds = entry->seconds,
					.max_output = 64 * MIB };
	struct sandbox *box = task_run_box(answer->study, &trial->tree, answer->unconfined, err);
	struct proc_result result = PROC_RESULT_INIT;
	int rc = box ? sandbox_run(box, &spec, &result, err) : -1;

	if (rc == 0 && !result.stopped && !sandbox_launched(box) && !is_own)
		rc = err_set(err, ERR_MISSING,
			     "the sandbox cannot start %s, which the key runs; install it, or give "
			     "its whole path and add its folder to sandbox.read",
			     program);
	if (rc == 0) {
		describe(trial, &result, marking->arena, finding);
		folder_doubt(answer->folder, marking->arena, finding);
	} else if (err->code == ERR_MISSING && box && is_own) {
		finding->note = arena_strdup(marking->arena, err->msg);
		rc = 0;
	} else if (err->code == ERR_MISSING) {
		rc = finding_waits(finding, arena_strdup(marking->arena, err->msg));
	}
	proc_result_release(&result);
	sandbox_free(box);
	return rc;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	struct trial trial = { 0 };
	int rc;

	if (!folder || !folder->given)
		return finding_waits(finding, folder ? folder->lacks : NOTE_NO_RUN);
	if (marking->key->hidden_names.n && !marking->key->hidden.n)
		return finding_waits(finding, "the key came without its hidden files");
	rc = fill_trial(&trial, marking, entry, err);
	if (rc == 0)
		rc = run_command(marking, entry, &trial, finding, err);
	tree_release(&trial.tree);
	return rc;
}

const struct decider run_decider = { .runs_programs = true, .decide = decide };
