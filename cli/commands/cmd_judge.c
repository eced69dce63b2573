#include <math.h>

#include "cli/shared/review_options.h"
#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/judge_runs.h"
#include "scorer/review/judging.h"

static const struct option options[] = {
	READER_OPTIONS,
	{ "limit", OPTION_INTEGER, "N", "ask about at most N replies now", 1, 1e9 },
	RUN_OPTIONS,
	{ 0 },
};

static const struct ending *ask(void *runner, const char *prompt, struct err *err)
{
	return judge_runner_ask(runner, prompt, err);
}

static void summarise(cJSON *data, const struct judging *judging)
{
	json_add_text(data, "judge", judging->name);
	json_add_text(data, "labelled_by", "model");
	json_add_count(data, "judged", judging->judged);
	json_add_count(data, "judged_before", judging->judged_before);
	json_add_count(data, "left", judging->left);
	json_add_count(data, "unusable", judging->unusable);
	json_add_count(data, "too_long", judging->too_long);
	json_add_count(data, "voided", judging->voided);
	json_add_count(data, "contradictions", judging->contradictions);
	json_add_number(data, "cost_usd", judging->cost_usd);
	log_out("%s judged %zu now and %zu before (model-labelled); %zu void verdict%s, %zu "
		"contradiction%s",
		judging->name, judging->judged, judging->judged_before, judging->voided,
		text_plural(judging->voided), judging->contradictions,
		text_plural(judging->contradictions));
	if (!isnan(judging->cost_usd))
		log_out(", $%.4f", judging->cost_usd);
	log_out(".\n");
}

static int judge_queue(struct cli *cli, struct queue *queue, struct err *err)
{
	const struct agent *judge = &cli->study->judge;
	struct judge_runner *runner = judge_runner_open(cli->study, cli_runner_options(cli),
							cli_flag(cli, "no-sandbox"), err);
	struct judging judging = {
		.name = judge->model ? judge->model : judge->kind,
		.limit = (size_t)cli_integer(cli, "limit", INT32_MAX),
		.max_prompt = JUDGE_MAX_PROMPT,
		.ask = ask,
		.context = runner,
	};
	int rc;

	if (!runner)
		return -1;
	rc = judging_run(&judging, queue, err);
	judge_runner_close(runner);
	summarise(cli->data, &judging);
	if (rc < 0 || readers_agreement(cli, "judge", err) < 0)
		return -1;
	if (cli_flag(cli, "pending"))
		cli_next(cli, judging.left ? "judge --pending" : "results");
	else if (judging.left)
		cli_next(cli, "judge");
	else
		cli_next(cli, queue->n ? "review" : "sweep");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	struct queue queue = { 0 };
	int lock, rc;

	if (cli_study(cli, err) < 0)
		return -1;
	/* Two judges would each pay for every reply. */
	lock = store_lock(arena_format(&cli->study->arena, "%s.judge", cli->study->store_path),
			  "judging this study", err);
	rc = lock < 0 ? -1 : readers_queue(cli, (struct queue_spec){ .all = true }, &queue, err);
	if (rc == 0)
		rc = judge_queue(cli, &queue, err);
	queue_release(&queue);
	fs_close(&lock);
	return rc;
}

const struct command cmd_judge = {
	.name = "judge",
	.summary = "have a model read the replies, blind, as a second reader",
	.details = "The judge is the study's agent, with the fields of `judge` on top. It decides "
		   "entry by entry and must quote the reply; a quote that is not there voids the "
		   "verdict. Its grades are model-labelled, and decide only facts `by: judge`. The "
		   "same command goes "
		   "on where it stopped.",
	.example = "reastudy judge --split dev --max-usd 5",
	.options = options,
	.run = run,
};
