#include "cli/shared/plan_power.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/strvec.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "report/analysis/analysis.h"
#include "report/stats/power.h"

#define POWER 0.8
#define TESTS_PER_PAIR 4 /* accuracy, seconds, turns and cost */

/* The mean over questions, of runs that a model made; NAN if there are none. */
static double model_accuracy(const struct setup_result *result, size_t question_count)
{
	double total = 0, questions = 0;

	for (const struct tally *cell = result->by_question;
	     cell < result->by_question + question_count; cell++) {
		double runs = 0, right = 0;

		for (size_t i = 0; i < cell->n; i++) {
			if (list_has(LIST("control", "scripted"), cell->runs[i]->run->source))
				continue;
			runs++;
			if (cell->runs[i]->grade[BY_READER] == GRADE_RIGHT)
				right++;
		}
		if (runs > 0) {
			total += right / runs;
			questions++;
		}
	}
	return questions > 0 ? total / questions : NAN;
}

/* Fills in what was not given from the baseline's marked development runs, if there are any. */
static int measure(struct cli *cli, struct power_plan *plan, struct err *err)
{
	struct analysis *analysis = analysis_new(cli->db, cli->study, err);
	const struct setup_result *baseline;

	if (!analysis)
		return -1;
	baseline = &analysis->splits[0].setups[0];
	if (isnan(plan->baseline))
		plan->baseline = model_accuracy(baseline, analysis->splits[0].question_count);
	if (isnan(plan->baseline) && baseline->all.n)
		log_note("The baseline has only control or scripted runs, which say nothing of a "
			 "model.");
	if (isnan(plan->repeats))
		plan->repeats =
			baseline->questions
				? ceil((double)baseline->all.n / (double)baseline->questions)
				: 1;
	analysis_free(analysis);
	return 0;
}

static void print_needs(cJSON *json, const struct power_plan *single,
			const struct power_plan *corrected, const double *differences, size_t count)
{
	struct table *table = table_new(
		LIST(">difference", ">accuracy", ">questions", ">without Holm's correction"));
	cJSON *list = json_add_array(json, "needs");

	for (size_t i = 0; i < count; i++) {
		double other = power_other_share(single, differences[i]);
		cJSON *row = json_add_object(list, NULL);

		json_add_number(row, "difference", differences[i]);
		json_add_number(row, "accuracy", other);
		json_add_number(row, "questions", power_questions(corrected, differences[i]));
		json_add_number(row, "questions_uncorrected",
				power_questions(single, differences[i]));
		table_cell(table, "%g points", 100 * differences[i]);
		table_cell(table, "%.0f%% to %.0f%%", 100 * single->baseline, 100 * other);
		table_number(table, power_questions(corrected, differences[i]), 0);
		table_number(table, power_questions(single, differences[i]), 0);
	}
	table_print(table);
}

static void print_reach(cJSON *json, const struct study *study, const struct power_plan *plan)
{
	size_t questions = 0;
	double detectable;

	for (size_t i = 0; i < study->question_count; i++)
		if (!study->questions[i].heldout)
			questions++;
	detectable = power_detectable(plan, questions);
	json_add_count(json, "dev_questions", questions);
	json_add_number(json, "detectable", detectable);
	log_out("\nThis study's %zu development question%s ", questions, text_plural(questions));
	if (isnan(detectable))
		log_out("cannot be relied on to detect any difference.\n");
	else
		log_out("can detect about %.0f points.\n", 100 * detectable);
}

static void print_plan(cJSON *json, const struct power_plan *plan, size_t tests, const char *origin)
{
	char *text =
		xformat("Questions needed for a chance of %.0f%% that the paired test finds a "
			"difference in accuracy, at %.0f%% over %zu tests. This assumes a "
			"baseline of %.0f%% (%s), and %.0f repeat%s with a correlation of %g.",
			100 * plan->power, 100 * plan->alpha, tests, 100 * plan->baseline, origin,
			plan->repeats, text_plural((size_t)plan->repeats), plan->correlation);

	log_wrap(text, 0, 0);
	log_out("\n");
	free(text);
	json_add_number(json, "power", plan->power);
	json_add_number(json, "alpha", plan->alpha);
	json_add_count(json, "tests", tests);
	json_add_number(json, "baseline", plan->baseline);
	json_add_text(json, "baseline_from", origin);
	json_add_number(json, "repeats", plan->repeats);
	json_add_number(json, "correlation", plan->correlation);
}

int cli_power(struct cli *cli, struct err *err)
{
	static const double usual[] = { 0.05, 0.1, 0.2, 0.3, 0.5 };
	double asked = cli_number(cli, "difference", NAN);
	size_t setups = cli->study->setup_count < 2 ? 2 : cli->study->setup_count;
	size_t tests = TESTS_PER_PAIR * setups * (setups - 1) / 2;
	struct power_plan single = { cli_number(cli, "baseline", NAN),
				     cli_number(cli, "correlation", 0.5),
				     cli_number(cli, "repeats", NAN), STATS_ALPHA, POWER };
	struct power_plan corrected;
	const char *origin = isnan(single.baseline) ? "measured" : "given";
	cJSON *json;

	if (measure(cli, &single, err) < 0)
		return -1;
	if (isnan(single.baseline)) {
		single.baseline = 0.5;
		origin = "assumed";
	}
	if (!isnan(asked) && isnan(power_other_share(&single, asked)))
		return err_set(err, ERR_INPUT,
			       "no accuracy lies %g away from a baseline of %g; lower --difference "
			       "or change --baseline",
			       asked, single.baseline);
	corrected = single;
	corrected.alpha /= (double)tests;
	json = json_add_object(cli->data, "power");
	print_plan(json, &single, tests, origin);
	print_needs(json, &single, &corrected, isnan(asked) ? usual : &asked,
		    isnan(asked) ? COUNT(usual) : 1);
	print_reach(json, cli->study, &corrected);
	return 0;
}
