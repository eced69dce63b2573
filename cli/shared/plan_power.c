#include "cli/shared/plan_power.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/table.h"
#include "core/util/text.h"
#include "report/analysis/print.h"
#include "report/analysis/variance.h"
#include "report/stats/power.h"

#define POWER 0.8
#define USUAL_DIFFERENCE 0.2
#define USUAL_CORRELATION 0.5
#define USUAL_PAIRING 0.9
#define MOST_PAIRING 0.95 /* a few questions often seem to pair perfectly */

/* The plan, and what it is for. Each `_from` is "given", "measured" or "assumed". */
struct planning {
	struct power_plan plan;
	const char *baseline_from, *correlation_from, *pairing_from;
	size_t a, b; /* the comparison: the primary, or else the first that is declared */
	size_t tests, setups;
	size_t questions, units; /* for development; the second counts a cluster once */
	enum score score;
};

static double choose(double given, double measured, double assumed, const char **from)
{
	*from = !isnan(given) ? "given" : !isnan(measured) ? "measured" : "assumed";
	return !isnan(given) ? given : !isnan(measured) ? measured : assumed;
}

static void choose_comparison(struct planning *p, const struct study *study)
{
	p->setups = study->setup_count < 2 ? 2 : study->setup_count;
	for (size_t a = 0; a < study->setup_count; a++) {
		for (size_t b = 0; b < study->setup_count; b++) {
			enum standing standing =
				a == b ? STANDING_NONE : rules_standing(study, a, b);

			if (standing == STANDING_PRIMARY || (standing && !p->tests)) {
				p->a = a;
				p->b = b;
			}
			p->tests += standing ? 1 : 0;
		}
	}
	if (study->rules.primary.other || !p->tests)
		p->tests = 1;
	p->score = study->rules.primary_score;
}

static size_t count_units(const struct split_result *split)
{
	struct strvec clusters = STRVEC_INIT;
	size_t count = 0;

	for (size_t i = 0; i < split->question_count; i++)
		strvec_push(&clusters, question_cluster(split->questions[i]));
	strvec_sort(&clusters);
	for (size_t i = 0; i < clusters.n; i++)
		count += i && text_same(clusters.v[i], clusters.v[i - 1]) ? 0 : 1;
	strvec_release(&clusters);
	return count == 1 ? split->question_count : count;
}

static void make_plan(struct planning *p, const struct cli *cli, const struct analysis *analysis)
{
	const struct split_result *dev = &analysis->splits[0];
	struct power_plan *plan = &p->plan;
	const struct setup_result *baseline;
	struct variance_seen seen;

	choose_comparison(p, analysis->study);
	baseline = &dev->setups[p->a];
	seen = variance_measure(dev, p->a, p->b, p->score);
	if (isnan(seen.mean) && baseline->all.n && !cli_flag(cli, "baseline"))
		log_note("The baseline has only control or scripted runs, which say nothing of a "
			 "model.");
	p->questions = dev->question_count;
	p->units = count_units(dev);
	plan->baseline =
		choose(cli_number(cli, "baseline", NAN), seen.mean, 0.5, &p->baseline_from);
	plan->correlation = choose(cli_number(cli, "correlation", NAN), seen.within,
				   USUAL_CORRELATION, &p->correlation_from);
	plan->pairing =
		choose(cli_number(cli, "pairing", NAN),
		       seen.across / fmax(isnan(seen.within) ? plan->correlation : seen.within,
					  seen.across / MOST_PAIRING),
		       USUAL_PAIRING, &p->pairing_from);
	plan->spread = isnan(seen.spread) ? 1 : seen.spread;
	plan->repeats = cli_number(
		cli, "repeats",
		baseline->questions ? ceil((double)baseline->all.n / (double)baseline->questions)
				    : 1);
	plan->alpha = STATS_ALPHA / (double)p->tests;
	plan->power = POWER;
}

static void print_plan(cJSON *json, const struct planning *p, bool has_primary)
{
	const struct power_plan *plan = &p->plan;

	say("What it takes for a chance of %.0f%% that the paired test finds a difference in "
	    "accuracy, at %.0f%% over %zu test%s. This assumes a baseline of %.0f%% (%s), that "
	    "repeats have a correlation of %.2g (%s), and that a question's difficulty under two "
	    "set-ups has one of %.2g (%s).%s",
	    100 * POWER, 100 * STATS_ALPHA, p->tests, text_plural(p->tests), 100 * plan->baseline,
	    p->baseline_from, plan->correlation, p->correlation_from, plan->pairing,
	    p->pairing_from,
	    p->tests > 1 && !has_primary ? " A `primary` comparison would need no correction."
					 : "");
	log_out("\n");
	json_add_number(json, "power", POWER);
	json_add_number(json, "alpha", STATS_ALPHA);
	json_add_count(json, "tests", p->tests);
	json_add_text(json, "score", score_name(p->score));
	json_add_number(json, "baseline", plan->baseline);
	json_add_text(json, "baseline_from", p->baseline_from);
	json_add_number(json, "repeats", plan->repeats);
	json_add_number(json, "correlation", plan->correlation);
	json_add_text(json, "correlation_from", p->correlation_from);
	json_add_number(json, "pairing", plan->pairing);
	json_add_text(json, "pairing_from", p->pairing_from);
}

/* The ways to detect one difference. `repeats` is NAN if no number of them will do. */
struct ways {
	double questions, runs;           /* at the plan's repeats */
	double questions_once, runs_once; /* with one run of each */
	double repeats, runs_repeated;    /* of the questions that the study has */
	const char *cheaper;              /* "questions", "repeats", or NULL if it has enough */
};

static struct ways find_ways(const struct planning *p, double difference)
{
	struct power_plan once = p->plan;
	struct ways ways = { .questions = power_questions(&p->plan, difference),
			     .repeats = power_repeats(&p->plan, difference, p->units) };

	once.repeats = 1;
	ways.questions_once = power_questions(&once, difference);
	ways.runs = ways.questions * p->plan.repeats * (double)p->setups;
	ways.runs_once = ways.questions_once * (double)p->setups;
	ways.runs_repeated = ways.repeats * (double)(p->questions * p->setups);
	if (ways.questions > (double)p->units)
		ways.cheaper = ways.runs_repeated < ways.runs ? "repeats" : "questions";
	return ways;
}

static void add_need(struct table *table, cJSON *row, const struct planning *p, double difference)
{
	struct power_plan uncorrected = p->plan;
	struct ways ways = find_ways(p, difference);
	double other = power_other_share(&p->plan, difference);
	const struct {
		const char *name;
		double value;
	} numbers[] = {
		{ "questions", ways.questions },
		{ "runs", ways.runs },
		{ "questions_one_repeat", ways.questions_once },
		{ "runs_one_repeat", ways.runs_once },
		{ "repeats", ways.repeats },
		{ "runs_by_repeats", ways.runs_repeated },
	};

	uncorrected.alpha = STATS_ALPHA;
	json_add_number(row, "difference", difference);
	json_add_number(row, "accuracy", other);
	json_add_number(row, "questions_uncorrected", power_questions(&uncorrected, difference));
	json_add_text(row, "cheaper", ways.cheaper);
	table_cell(table, "%g, to %.0f%%", 100 * difference, 100 * other);
	for (size_t i = 0; i < COUNT(numbers); i++) {
		json_add_number(row, numbers[i].name, numbers[i].value);
		if (p->plan.repeats > 1 || !text_ends(numbers[i].name, "one_repeat"))
			table_number(table, numbers[i].value, 0);
	}
}

static void print_needs(cJSON *json, const struct planning *p, const double *differences,
			size_t count)
{
	char *questions = xformat(">questions x%.0f", p->plan.repeats);
	char *repeats = xformat(">or repeats of these %zu", p->questions);
	struct table *table = table_new(
		p->plan.repeats > 1 ? LIST(">points", questions, ">runs", ">or questions x1",
					   ">runs", repeats, ">runs")
				    : LIST(">points", questions, ">runs", repeats, ">runs"));
	cJSON *list = json_add_array(json, "needs");

	for (size_t i = 0; i < count; i++)
		add_need(table, json_add_object(list, NULL), p, differences[i]);
	table_print(table);
	free(questions);
	free(repeats);
}

static void print_advice(cJSON *json, const struct planning *p, double difference)
{
	double detectable = power_detectable(&p->plan, p->units);
	struct ways ways = find_ways(p, difference);

	json_add_count(json, "dev_questions", p->questions);
	json_add_count(json, "dev_units", p->units);
	json_add_number(json, "detectable", detectable);
	log_out("\nThis study's %zu development question%s ", p->questions,
		text_plural(p->questions));
	if (isnan(detectable))
		log_out("cannot be relied on to detect any difference.\n");
	else
		log_out("can detect about %.0f points.\n", 100 * detectable);
	if (p->units < p->questions)
		say("They count as %zu, since those of a cluster are not independent.", p->units);
	if (!ways.cheaper)
		return;
	if (isnan(ways.repeats))
		say("For %g points, add questions: repeats alone will not do it.",
		    100 * difference);
	else
		say("For %g points, more %s is the cheaper way: %.0f runs in all, against %.0f.",
		    100 * difference, ways.cheaper, fmin(ways.runs, ways.runs_repeated),
		    fmax(ways.runs, ways.runs_repeated));
}

int cli_power(struct cli *cli, struct err *err)
{
	static const double usual[] = { 0.05, 0.1, USUAL_DIFFERENCE, 0.3, 0.5 };
	double asked = cli_number(cli, "difference", NAN);
	struct analysis *analysis = analysis_new(cli->db, cli->study, err);
	struct planning planning = { 0 };
	bool has_primary;
	cJSON *json;

	if (!analysis)
		return -1;
	make_plan(&planning, cli, analysis);
	has_primary = analysis->study->rules.primary.other != NULL;
	analysis_free(analysis);
	if (!isnan(asked) && isnan(power_other_share(&planning.plan, asked)))
		return err_set(err, ERR_INPUT,
			       "no accuracy lies %g away from a baseline of %g; lower --difference "
			       "or change --baseline",
			       asked, planning.plan.baseline);
	json = json_add_object(cli->data, "power");
	print_plan(json, &planning, has_primary);
	print_needs(json, &planning, isnan(asked) ? usual : &asked,
		    isnan(asked) ? COUNT(usual) : 1);
	print_advice(json, &planning, isnan(asked) ? USUAL_DIFFERENCE : asked);
	return 0;
}
