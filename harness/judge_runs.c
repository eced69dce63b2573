#include "harness/judge_runs.h"

#include <stdlib.h>
#include <string.h>

struct asker {
	struct setup setup;
	struct kit *kit;
	struct runner runner;
	struct runs last;
};

struct asker *asker_open(const struct study *study, struct runner_options options, bool unconfined,
			 struct err *err)
{
	struct asker *asker = xcalloc(1, sizeof(*asker));
	struct agent *agent = &asker->setup.agent;

	asker->setup = (struct setup){
		.name = "judge", .agent = study->judge, .limits = study->limits, .node = study->root
	};
	/* A reader needs no tool, and a reply that it reads then cannot make it use one. */
	agent->tools = (struct texts){ strvec_empty };
	agent->tool_search = false;
	asker->runner = (struct runner){ .options = options, .quiet = true };
	asker->kit = kit_new(study, &asker->setup, unconfined);
	if (kit_ready(asker->kit, err) < 0) {
		asker_close(asker);
		return NULL;
	}
	return asker;
}

void asker_close(struct asker *asker)
{
	if (!asker)
		return;
	runs_release(&asker->last);
	kit_free(asker->kit);
	free(asker);
}

const struct ending *asker_ask(struct asker *asker, const char *prompt, struct err *err)
{
	const struct question question = { .id = "judge", .prompt = prompt, .verbatim = true };
	struct job job = { asker->kit, &question, .repeat = 1 };
	struct runner *runner = &asker->runner;
	int rc = -1;

	runs_release(&asker->last);
	if (strlen(prompt) > ASK_MAX_PROMPT)
		err_set(err, ERR_INPUT, "the prompt is over the limit of %d bytes", ASK_MAX_PROMPT);
	else if ((runner->db = store_scratch(err)) && runner_run(runner, &job, 1, err) == 0)
		rc = store_run(runner->db, job.run, &asker->last, err);
	db_close(runner->db);
	runner->db = NULL;
	return rc < 0 ? NULL : &asker->last.v->end;
}
