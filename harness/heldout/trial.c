#include "harness/heldout/trial.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/run/streak.h"

/* The development question that the set-up answered fastest, or NULL. */
static const struct question *quickest_answered(const struct sweep *sweep,
						const struct setup *setup)
{
	const struct question *quickest = NULL;
	double least = INFINITY;

	for (size_t i = 0; i < sweep->runs.n; i++) {
		const struct run *run = &sweep->runs.v[i];
		const struct question *question;

		if (!run->counted || run->heldout || run->end.outcome != OUTCOME_ANSWERED ||
		    !text_same(run->setup, setup->name) || !(run->end.seconds < least))
			continue;
		question = study_question(sweep->workspace->study, run->question);
		if (question) {
			quickest = question;
			least = run->end.seconds;
		}
	}
	return quickest;
}

static bool has_job(const struct sweep *sweep, const struct setup *setup)
{
	for (size_t i = 0; i < sweep->job_count; i++)
		if (sweep->jobs[i].prepared->setup == setup)
			return true;
	return false;
}

static int judge_trial(struct db *home, const struct run *run, struct err *err)
{
	char *detail = xformat("%s: %s", run->question, outcome_name(run->end.outcome));
	int rc = store_note(home, "trial", run->setup, detail, err);

	free(detail);
	if (rc == 0 && streak_is_suspect(&run->end)) {
		rc = err_set(err, ERR_MACHINE, "%s: %s", outcome_name(run->end.outcome),
			     run->end.detail);
		err->advice =
			"Mend that and give the same command, or add --skip-trial if it is the "
			"agent's own result";
	}
	return rc;
}

/* What it costs counts against --max-usd. */
static int try_job(struct sweep *sweep, struct job *job, struct err *err)
{
	struct runner runner = sweep->runner;
	struct runs runs = { 0 };
	int rc;

	runner.db = store_scratch(err);
	runner.quiet = true;
	job->fingerprint = NULL;
	rc = runner.db ? runner_run(&runner, job, 1, err) : -1;
	sweep->runner.spent_usd = runner.spent_usd;
	sweep->runner.cost_known = runner.cost_known;
	if (rc == 0)
		rc = store_run(runner.db, job->run, &runs, err);
	if (rc == 0)
		rc = judge_trial(sweep->workspace->db, runs.v, err);
	runs_release(&runs);
	db_close(runner.db);
	return rc;
}

static int try_setup(struct sweep *sweep, const struct setup *setup, struct err *err)
{
	const struct question *question = quickest_answered(sweep, setup);
	struct err none;
	struct job job;

	if (question && !text_same(setup->agent.kind, "command"))
		return 0;
	if (!question)
		question = workspace_sample(sweep->workspace, &none);
	if (!question)
		return 0;
	log_note("Trying the set-up '%s' on the development question %s", setup->name,
		 question->id);
	if (workspace_job(sweep->workspace, question, setup, 1, &job, err) < 0 ||
	    try_job(sweep, &job, err) < 0)
		return err_wrap(err, "no held-out cell was spent, as the trial of '%s' failed",
				setup->name);
	return 0;
}

int trial_run(struct sweep *sweep, struct err *err)
{
	const struct study *study = sweep->workspace->study;

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct setup *setup = &study->setups[i];

		if (!setup->agent.control && has_job(sweep, setup) &&
		    try_setup(sweep, setup, err) < 0)
			return -1;
	}
	return 0;
}
