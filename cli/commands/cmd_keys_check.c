#include "cli/cli.h"
#include "cli/shared/run_options.h"
#include "core/targets/targets.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "harness/sweep/plan.h"
#include "scorer/key/check/key_check.h"

static const struct option options[] = {
	{ "no-sandbox", OPTION_FLAG, NULL, "run the targets unconfined" },
	{ 0 },
};

static bool profile_came_before(const struct study *study, size_t setup)
{
	for (size_t i = 0; i < setup; i++)
		if (text_same(study->setups[i].build, study->setups[setup].build))
			return true;
	return false;
}

static int check_binaries(struct key_checker *checker, struct workspace *workspace, struct err *err)
{
	const struct study *study = checker->study;

	for (size_t i = 0; i < study->setup_count; i++) {
		const char *profile = study->setups[i].build;
		const struct binary *binary;
		struct task *task;

		if (profile_came_before(study, i))
			continue;
		binary = targets_get(workspace->targets, checker->question, profile, BUILD_NEEDED,
				     err);
		if (!binary)
			return -1;
		if (binary->left_out) {
			key_check_report(checker, SEVERITY_WARNING, NULL, NULL,
					 "it was not tried on its target: %s", binary->left_out);
			continue;
		}
		task = workspace_task(workspace, checker->question, &study->setups[i], err);
		if (!task || key_check_task(checker, task, profile, err) < 0)
			return -1;
	}
	return 0;
}

static int check_question(struct cli *cli, struct workspace *workspace, struct key_checker *checker,
			  struct err *err)
{
	struct err unbuilt;
	/* Some keys are made by the build. */
	const struct binary *binary =
		targets_get(workspace->targets, checker->question, cli->study->setups[0].build,
			    BUILD_NEEDED, &unbuilt);
	const char *absence = binary ? binary->left_out : unbuilt.msg;
	struct key *key = key_of(cli->study, checker->question, err);
	int rc = -1;

	checker->key = key;
	if (!binary && (!key || (unbuilt.code != ERR_INPUT && unbuilt.code != ERR_MISSING))) {
		*err = unbuilt;
	} else if (!key && absence && err->code == ERR_MISSING) {
		key_check_report(checker, SEVERITY_WARNING, NULL, NULL, "it is left out: %s",
				 absence);
		rc = 0;
	} else if (key && key_serves(key, cli->study, checker->question, err) == 0 &&
		   key_check_wordings(checker, err) == 0 && key_check_leniency(checker, err) == 0 &&
		   key_check_replies(checker, cli->db, err) == 0) {
		rc = binary ? check_binaries(checker, workspace, err) : 0;
		if (!binary)
			key_check_report(
				checker, SEVERITY_WARNING, NULL, NULL,
				"its %zu check%s not run, nor was it tried on its task: %s",
				key->check_count, key->check_count == 1 ? " was" : "s were",
				absence);
	}
	key_check_release(checker);
	key_free(key);
	return rc;
}

static void print_problem(const cJSON *problem)
{
	struct buf line = BUF_INIT;

	buf_adds(&line, json_text_or(problem, "key", json_text(problem, "question")));
	if (cJSON_IsNumber(json_get(problem, "line")))
		buf_addf(&line, ":%.0f", json_number(problem, "line"));
	if (json_text(problem, "id"))
		buf_addf(&line, ": %s '%s'", json_text(problem, "role"), json_text(problem, "id"));
	buf_addf(&line, ": %s", json_text(problem, "cause"));
	if (json_is(problem, "severity", "fault"))
		log_out("fault: %s\n", line.data);
	else
		log_warn("%s", line.data);
	buf_release(&line);
}

static void add_summary(cJSON *keys, struct table *table, const struct key_checker *checker)
{
	static const char *const names[] = { "wordings",     "checks", "replies", "twins",
					     "twins_passed", "faults", "warnings" };
	const size_t counts[] = { checker->wordings, checker->checks,       checker->replies,
				  checker->twins,    checker->twins_passed, checker->faults,
				  checker->warnings };
	cJSON *summary = json_add_object(keys, NULL);

	json_add_text(summary, "question", checker->question->id);
	table_cell(table, "%s", checker->question->id);
	for (size_t i = 0; i < COUNT(names); i++)
		json_add_count(summary, names[i], counts[i]);
	for (size_t i = 0; i < 4; i++)
		table_cell(table, "%zu", counts[i]);
	table_cell(table, "%s", checker->faults ? "FAULTY" : checker->warnings ? "doubtful" : "ok");
}

static int check_all(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct table *table =
		table_new(LIST("question", ">wordings", ">checks", ">replies", ">twins", "key"));
	cJSON *keys = json_add_array(cli->data, "keys"), *problem;
	cJSON *problems = json_add_array(cli->data, "problems");
	size_t faults = 0;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < cli->study->question_count; i++) {
		struct key_checker checker = { .study = cli->study,
					       .question = &cli->study->questions[i],
					       .unconfined = cli_flag(cli, "no-sandbox"),
					       .problems = problems };

		if (cli->operands.n && !list_has(cli->operands.v, checker.question->id))
			continue;
		rc = check_question(cli, workspace, &checker, err);
		if (rc == 0)
			add_summary(keys, table, &checker);
		faults += checker.faults;
	}
	table_print(table);
	cJSON_ArrayForEach (problem, problems)
		print_problem(problem);
	if (rc == 0 && faults)
		return err_set(err, ERR_FAULT, "the keys have %zu fault%s", faults,
			       text_plural(faults));
	return rc;
}

static int suggest_next(const struct cli *cli, struct err *err)
{
	struct runs runs = { 0 };
	struct plan plan = { 0 };
	int rc = store_runs(cli->db, &runs, err);

	if (rc == 0)
		rc = plan_make(cli->study,
			       &(struct plan_spec){ .repeats = plan_repeats_so_far(&runs) }, &plan,
			       err);
	if (rc == 0) {
		plan_fill(&plan, &runs);
		cli_next(cli, runs.n && !plan_free_count(&plan) ? "results" : "sweep");
	}
	plan_release(&plan);
	runs_release(&runs);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	if (cli_store(cli, STORE_READ, err) < 0 || cli_questions(cli, &cli->operands, err) < 0 ||
	    cli_with_workspace(cli, check_all, err) < 0)
		return -1;
	return suggest_next(cli, err);
}

const struct command cmd_keys_check = {
	.name = "keys check",
	.operands = "[QUESTION...]",
	.summary = "test the keys: on their wordings, on neutral text and against the tasks",
	.details =
		"It exits 1 if a key is too strict or too lenient, has drifted from its program, "
		"takes for unknown what is in the binary, or if its reference fails or the "
		"untouched task passes. Stored development replies and "
		"control runs are tried too.",
	.example = "reastudy keys check t01 t02",
	.options = options,
	.run = run,
};
