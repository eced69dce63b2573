#include "harness/judge_runs.h"

#include <stdlib.h>

#include "core/util/text.h"

struct judge_runner {
	struct setup setup;
	struct prepared_setup *prepared;
	bool resolved; /* its program and login were found */
	struct runner runner;
	struct runs last;
};

/* A judge with a command of its own may have inherited `control`, and is none. */
static bool is_the_control(const struct study *study)
{
	return study->judge.control && text_same(study->judge.kind, "command") &&
	       study->judge.command.node == study->agent.command.node;
}

struct judge_runner *judge_runner_open(const struct study *study, struct runner_options options,
				       bool unconfined, struct err *err)
{
	struct judge_runner *judge;
	struct agent *agent;

	if (is_the_control(study)) {
		err_set(err, ERR_MISSING,
			"a control agent cannot judge; name one that uses a model under "
			"'judge' in the study file");
		return NULL;
	}
	judge = xcalloc(1, sizeof(*judge));
	agent = &judge->setup.agent;
	judge->setup = (struct setup){
		.name = "judge", .agent = study->judge, .limits = study->limits, .node = study->root
	};
	/* A reader needs no tool, and a reply that it reads then cannot make it use one. */
	agent->tools = (struct texts){ strvec_empty };
	agent->tool_search = false;
	judge->runner = (struct runner){ .options = options, .quiet = true };
	judge->prepared = setup_new(study, &judge->setup, unconfined);
	return judge;
}

void judge_runner_close(struct judge_runner *judge)
{
	if (!judge)
		return;
	runs_release(&judge->last);
	setup_free(judge->prepared);
	free(judge);
}

const struct ending *judge_runner_ask(struct judge_runner *judge, const char *prompt,
				      struct err *err)
{
	const struct question question = { .id = "judge", .prompt = prompt, .verbatim = true };
	struct job job = { judge->prepared, &question, .repeat = 1 };
	struct runner *runner = &judge->runner;
	int rc = -1;

	runs_release(&judge->last);
	if (!judge->resolved && setup_resolve(judge->prepared, err) < 0)
		return NULL;
	judge->resolved = true;
	runner->db = store_scratch(err);
	if (runner->db && runner_run(runner, &job, 1, err) == 0)
		rc = store_run(runner->db, job.run, &judge->last, err);
	db_close(runner->db);
	runner->db = NULL;
	return rc < 0 ? NULL : &judge->last.v->end;
}
