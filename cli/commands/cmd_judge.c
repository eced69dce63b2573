#include <math.h>

#include "cli/shared/review_options.h"
#include "cli/shared/run_options.h"
#include "core/util/text.h"
#include "harness/judge_runs.h"
#include "scorer/review/judge.h"

/* After so many useless answers in a row the judge is at fault, and more would only cost more. */
#define MAX_USELESS 3

static const struct option options[] = {
	READER_OPTIONS,
	{ "limit", OPTION_INTEGER, "N", "ask about at most N replies now", 1, 1e9 },
	RUN_OPTIONS,
	{ 0 },
};

struct court {
	struct cli *cli;
	struct judge_runner
		*judge; /* opened on first need, so that a finished job needs no login */
	const char *name;
	size_t judged, before, left, useless, useless_in_a_row, too_long, voided, contradictions;
	double cost_usd;
};

static void report(struct court *court, const struct reading *reading)
{
	enum grade grade = reading_grade(reading);

	court->judged++;
	court->useless_in_a_row = 0;
	log_note("run %lld: %s", reading->run, grade ? grade_name(grade) : "no grade");
	for (size_t i = 0; i < reading->key->entry_count; i++)
		court->voided += reading->verdicts[i].answer == ANSWER_VOID;
	for (size_t i = 0; i < reading->contradiction_count; i++) {
		const struct contradiction *found = &reading->contradictions[i];

		++*(found->quoted ? &court->contradictions : &court->voided);
		if (found->quoted)
			log_out("run %lld contradicts '%s': %s\n", reading->run, found->entry,
				found->quote);
	}
}

static int ask(struct court *court, struct hearing *hearing, struct err *err)
{
	struct cli *cli = court->cli;
	struct arena arena = ARENA_INIT;
	const struct ending *end;
	int rc;

	if (!court->judge && !(court->judge = judge_runner_open(cli->study, cli_runner_options(cli),
								cli_flag(cli, "no-sandbox"), err)))
		return -1;
	if (!(end = judge_runner_ask(court->judge, hearing->prompt.data, err)))
		return -1;
	if (!isnan(end->cost_usd))
		court->cost_usd = (isnan(court->cost_usd) ? 0 : court->cost_usd) + end->cost_usd;
	rc = judge_store(cli->db, hearing, end, &arena, err);
	if (rc > 0)
		report(court, &hearing->reading);
	arena_release(&arena);
	if (rc != 0)
		return rc;
	court->useless++;
	log_warn("run %lld: the judge gave no verdicts (%s); it will be asked again next time",
		 hearing->reading.run,
		 end->answer ? "its answer lacks the JSON" : outcome_name(end->outcome));
	if (++court->useless_in_a_row < MAX_USELESS)
		return 0;
	return err_set(err, ERR_MACHINE,
		       "the judge gave no verdicts %d times in a row; its answers are in the table "
		       "judge_calls",
		       MAX_USELESS);
}

static int hear(struct court *court, struct queue *queue, const struct item *item, struct err *err)
{
	struct hearing hearing = { .reply = BUF_INIT, .prompt = BUF_INIT };
	int rc = queue_begin(queue, item, &hearing.reading, &hearing.reply, err);

	if (rc == 0) {
		hearing.reading.reader = court->name;
		judge_prompt(&hearing);
		rc = judge_has_read(queue->db, &hearing, err);
	}
	if (rc > 0) {
		court->before++;
	} else if (rc == 0 && hearing.prompt.len > JUDGE_MAX_PROMPT) {
		log_warn("run %lld: the reply is too long for the judge; read it with review",
			 item->run->id);
		court->too_long++;
	} else if (rc == 0 && court->judged + court->useless >=
				      (size_t)cli_integer(court->cli, "limit", INT32_MAX)) {
		court->left++;
	} else if (rc == 0) {
		rc = ask(court, &hearing, err);
	}
	buf_release(&hearing.reply);
	buf_release(&hearing.prompt);
	return rc < 0 ? -1 : 0;
}

static void summarise(const struct court *court)
{
	cJSON *data = court->cli->data;

	json_add_text(data, "judge", court->name);
	json_add_text(data, "labelled_by", "model");
	json_add_count(data, "judged", court->judged);
	json_add_count(data, "judged_before", court->before);
	json_add_count(data, "left", court->left);
	json_add_count(data, "unusable", court->useless);
	json_add_count(data, "too_long", court->too_long);
	json_add_count(data, "voided", court->voided);
	json_add_count(data, "contradictions", court->contradictions);
	json_add_number(data, "cost_usd", court->cost_usd);
	log_out("%s judged %zu now and %zu before (model-labelled); %zu void verdict%s, %zu "
		"contradiction%s",
		court->name, court->judged, court->before, court->voided,
		text_plural(court->voided), court->contradictions,
		text_plural(court->contradictions));
	if (!isnan(court->cost_usd))
		log_out(", $%.4f", court->cost_usd);
	log_out(".\n");
}

static int hear_all(struct cli *cli, struct queue *queue, struct err *err)
{
	const struct agent *judge = &cli->study->judge;
	struct court court = { cli, .name = judge->model ? judge->model : judge->kind,
			       .cost_usd = NAN };
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < queue->n; i++)
		rc = hear(&court, queue, &queue->v[i], err);
	judge_runner_close(court.judge);
	summarise(&court);
	if (rc == 0 && court.useless && !court.judged)
		rc = err_set(err, ERR_MACHINE,
			     "no call to the judge gave a verdict; its answers are in the table "
			     "judge_calls");
	if (rc < 0 || readers_agreement(cli, "judge", err) < 0)
		return -1;
	cli_next(cli, court.left ? "judge" : queue->n ? "review" : "sweep");
	return 0;
}

/* A judge with a command of its own may have inherited `control`, and is none. */
static bool is_the_control(const struct study *study)
{
	return study->judge.control && text_same(study->judge.kind, "command") &&
	       study->judge.command.node == study->agent.command.node;
}

static int run(struct cli *cli, struct err *err)
{
	struct queue queue = { 0 };
	int rc = readers_queue(cli, (struct queue_spec){ .all = true }, &queue, err);

	if (rc == 0 && is_the_control(cli->study))
		rc = err_set(err, ERR_MISSING,
			     "a control agent cannot judge; name one that uses a model under "
			     "'judge' in the study file");
	if (rc == 0)
		rc = hear_all(cli, &queue, err);
	queue_release(&queue);
	return rc;
}

const struct command cmd_judge = {
	.name = "judge",
	.summary = "have a model read the replies, blind, as a second reader",
	.details = "The judge is the study's agent, with the fields of `judge` on top. It decides "
		   "entry "
		   "by entry and must quote the reply; a quote that is not there voids the "
		   "verdict. Its "
		   "grades are model-labelled and replace none. The same command goes on where it "
		   "stopped.",
	.example = "reastudy judge --split dev --max-usd 5",
	.options = options,
	.run = run,
};
