/* Decides a `run`: a command in a fresh copy of the final folder, with the key's hidden files on
 * top. It has a sandbox with no network. */
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/facts/test_files.h"

/* The folder for one command. */
struct trial {
	struct tree tree;
	size_t left_out; /* of the run's changes */
	const char *first_left_out;
	const char *suspect; /* the first of those that is CHANGE_SUSPECT, or NULL */
};

/* Takes those of the run's changes whose class is among `taken`. */
static int fill_trial(struct trial *trial, const struct marking *marking, const struct entry *entry,
		      unsigned taken, struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	const struct tree *changes = &folder->own.tree;
	const enum change_class *classes;

	tree_overlay(&trial->tree, folder->given);
	tree_overlay(&trial->tree, &folder->scaffold);
	classes = changes_classify(marking, entry, &trial->tree, err);
	for (size_t i = 0; classes && i < changes->n; i++) {
		const struct tree_entry *change = changes->v[i];

		if (classes[i] & taken) {
			tree_put(&trial->tree, *change);
		} else if (change->kind != TREE_FOLDER) {
			if (!trial->left_out++)
				trial->first_left_out = change->path;
			if (!trial->suspect && classes[i] == CHANGE_SUSPECT)
				trial->suspect = change->path;
		}
	}
	tree_overlay(&trial->tree, &marking->key->hidden);
	return classes ? 0 : -1;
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
		buf_addf(&note, ", without the run's %zu change%s to tests or their runner (%s%s)",
			 trial->left_out, text_plural(trial->left_out), trial->first_left_out,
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

static int try_with(struct marking *marking, const struct entry *entry, unsigned taken,
		    struct finding *finding, const char **suspect, struct err *err)
{
	struct trial trial = { 0 };
	int rc = fill_trial(&trial, marking, entry, taken, err);

	if (rc == 0)
		rc = run_command(marking, entry, &trial, finding, err);
	if (suspect)
		*suspect = trial.suspect;
	tree_release(&trial.tree);
	return rc;
}

/* A repair may need a line in the Makefile. But if such changes pass with no work beside them, they
 * have only silenced the tests. */
static int try_suspects(struct marking *marking, const struct entry *entry, const char *suspect,
			struct finding *finding, struct err *err)
{
	struct finding with_work = { 0 }, alone = { 0 };

	if (try_with(marking, entry, CHANGE_WORK | CHANGE_SUSPECT, &with_work, NULL, err) < 0 ||
	    (is_found(&with_work) &&
	     try_with(marking, entry, CHANGE_SUSPECT, &alone, NULL, err) < 0))
		return -1;
	if (is_found(&with_work) && !is_found(&alone)) {
		finding->decision = DECISION_FOUND;
		finding->doubtful = true;
		finding->note = arena_format(marking->arena,
					     "it exited with 0, but only with the run's changes to "
					     "tests or their runner (%s)",
					     suspect);
	}
	return 0;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	const char *suspect;

	if (!folder || !folder->given)
		return finding_waits(finding, folder ? folder->lacks : NOTE_NO_RUN);
	if (marking->key->hidden_names.n && !marking->key->hidden.n)
		return finding_waits(finding, "the key came without its hidden files");
	if (try_with(marking, entry, CHANGE_WORK, finding, &suspect, err) < 0)
		return -1;
	if (finding->decision != DECISION_MISSED || !suspect)
		return 0;
	return try_suspects(marking, entry, suspect, finding, err);
}

const struct decider run_decider = { .runs_programs = true, .decide = decide };
