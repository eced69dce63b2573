#include "cli/shared/review_options.h"

#include "core/util/table.h"
#include "core/util/text.h"
#include "scorer/review/agreement.h"

int readers_queue(struct cli *cli, struct queue_spec spec, struct queue *queue, struct err *err)
{
	struct strvec questions = STRVEC_INIT, hide = STRVEC_INIT;
	int rc = -1;

	cli_list(cli, "question", &questions);
	cli_list(cli, "hide", &hide);
	spec.questions = questions.v;
	spec.hide = hide.v;
	spec.split = cli_text(cli, "split");
	spec.only_pending = cli_flag(cli, "pending");
	if (spec.split && !list_has(LIST("dev", "heldout"), spec.split))
		err_set(err, ERR_INPUT, "--split is dev or heldout, not '%s'", spec.split);
	else if (cli_store(cli, cli_text(cli, "export") ? STORE_READ : STORE_ADD, err) == 0 &&
		 cli_questions(cli, &questions, err) == 0)
		rc = queue_open(queue, cli->db, cli->study, &spec, err);
	strvec_release(&questions);
	strvec_release(&hide);
	return rc;
}

static void add_row(struct table *table, cJSON *json, const char *name,
		    const struct agreement *agreement)
{
	agreement_json(json_add_object(json, name), agreement);
	table_cell(table, "%s", name);
	table_cell(table, "%zu", agreement->n);
	table_cell(table, "%zu", agreement->same);
	table_cell(table, "%zu", agreement->too_strict);
	table_cell(table, "%zu", agreement->too_lenient);
	table_number(table, agreement_kappa(agreement), 2);
}

int readers_agreement(struct cli *cli, const char *kind, struct err *err)
{
	bool judge = text_same(kind, "judge");
	struct agreement grades = { 0 }, facts = { 0 };
	struct marks marks = { 0 };
	bool pending = false;
	int rc = marks_update(cli->db, cli->study, err) < 0 ||
				 marks_say_pending(cli->db, &pending, err) < 0 ||
				 marks_load(cli->db, &marks, err) < 0
			 ? -1
			 : agreement_on_facts(cli->db, kind, &facts, err);

	for (size_t i = 0; i < marks.n; i++)
		agreement_add(&grades, agreement_grade(marks_reported(&marks.v[i])),
			      judge ? marks.v[i].judge.grade : marks.v[i].person.grade);
	marks_release(&marks);
	if (rc == 0 && (grades.n || facts.n)) {
		struct table *table = table_new(
			LIST("", ">read", ">same", ">script too strict", ">too lenient", ">kappa"));
		cJSON *json = json_add_object(cli->data, "agreement");

		log_out("\nThe script against %s:\n",
			judge ? "the judge (model-labelled)" : "its readers");
		add_row(table, json, "grades", &grades);
		add_row(table, json, "facts", &facts);
		table_print(table);
	}
	return rc;
}
