/* Adds up a split's runs: as a whole, and for each set-up by question and by tier. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "report/analysis/stages.h"

/* Where one of the study's questions stands in a split. */
struct place {
	size_t question, tier;
};

static void list_questions(struct analysis *analysis, struct split_result *split,
			   struct place *places)
{
	const struct study *study = analysis->study;
	struct arena *arena = &analysis->arena;
	size_t most = study->question_count;
	const char **run_tiers = xcalloc(most + 1, sizeof(*run_tiers));

	/* A tier that the catalog gave is known here only from the runs. */
	for (size_t i = 0; i < analysis->scored_count; i++)
		run_tiers[analysis->scored[i].question] = analysis->scored[i].run->tier;
	split->questions = arena_alloc(arena, most, sizeof(*split->questions));
	split->question_tiers = arena_alloc(arena, most, sizeof(*split->question_tiers));
	split->tiers = arena_alloc(arena, most, sizeof(*split->tiers));
	for (size_t i = 0; i < most; i++) {
		const struct question *question = &study->questions[i];
		const char *tier = question->tier ? question->tier
				   : run_tiers[i] ? run_tiers[i]
						  : UNTIERED;
		struct place *place = &places[i];

		if (question->heldout != split->heldout)
			continue;
		*place = (struct place){ split->question_count++, 0 };
		split->questions[place->question] = question;
		split->question_tiers[place->question] = tier;
		while (place->tier < split->tier_count &&
		       !text_same(split->tiers[place->tier], tier))
			place->tier++;
		if (place->tier == split->tier_count)
			split->tiers[split->tier_count++] = tier;
	}
	free(run_tiers);
}

static void add_run(struct tally *tally, const struct scored_run *scored)
{
	const struct mark *mark = scored->mark;

	*PUSH(tally->runs, tally->n) = scored;
	for (int basis = 0; basis < BASIS_COUNT; basis++)
		tally->grades[basis][scored->grade[basis]]++;
	if (scored->marks->person.grade != GRADE_NONE)
		tally->read++;
	else if (mark_can_be_read(mark) &&
		 (mark->grade == GRADE_PARTIAL || mark->grade == GRADE_WRONG))
		tally->unread++; /* an answer that was run leaves nothing to read */
	if (scored->run->end.used_tool)
		tally->used_tool++;
	if (mark->unknowns)
		tally->with_unknown++;
	if (mark->unknowns && mark->unknowns_named == mark->unknowns)
		tally->named_unknown++;
	if (mark->overclaims)
		tally->overclaimed++;
	if (mark->doubtful)
		tally->doubtful++;
	if (scored->marks->judge.reader)
		tally->judged++;
	if (scored->marks->judge.contradictions)
		tally->contradicted++;
}

static int by_repeat(const void *a, const void *b)
{
	const struct run *x = (*(const struct scored_run *const *)a)->run;
	const struct run *y = (*(const struct scored_run *const *)b)->run;

	return x->repeat != y->repeat ? x->repeat - y->repeat : (x->id > y->id) - (x->id < y->id);
}

/* Makes the summaries, and moves the list of runs into the arena. */
static void finish(struct tally *tally, struct arena *arena)
{
	const struct scored_run **runs = tally->runs;
	double *values = xcalloc(tally->n + 1, sizeof(*values));

	tally->runs = arena_alloc(arena, tally->n, sizeof(*runs));
	for (size_t i = 0; i < tally->n; i++) {
		tally->runs[i] = runs[i];
		values[i] = runs[i]->mark->confidence;
	}
	tally->confidence = stats_summary(values, tally->n);
	for (int metric = 0; metric < METRIC_COUNT; metric++) {
		for (size_t i = 0; i < tally->n; i++)
			values[i] = runs[i]->metric[metric];
		tally->metric[metric] = stats_summary(values, tally->n);
	}
	for (int kind = 0; kind < TOKENS_COUNT; kind++) {
		for (size_t i = 0; i < tally->n; i++)
			values[i] = runs[i]->tokens[kind];
		tally->tokens[kind] = stats_summary(values, tally->n);
	}
	for (size_t i = 0; i < tally->n; i++)
		values[i] = scored_score(runs[i], SCORE_FACTS, BY_SCRIPT);
	tally->facts = stats_summary(values, tally->n);
	qsort(tally->runs, tally->n, sizeof(*runs), by_repeat);
	free(values);
	free(runs);
}

static void fill_bins(struct calibration *calibration, const struct tally *tally)
{
	struct calibration_bin *bins = calibration->bins;
	double squares = 0;

	for (size_t i = 0; i < tally->n; i++) {
		double stated = tally->runs[i]->mark->confidence;
		double right = tally->runs[i]->grade[BY_READER] == GRADE_RIGHT ? 1 : 0;
		size_t at = 0;

		if (isnan(stated))
			continue;
		while (at + 1 < CALIBRATION_BINS && stated >= bins[at].to)
			at++;
		bins[at].n++;
		bins[at].confidence += stated;
		bins[at].right += right;
		squares += (stated - right) * (stated - right);
	}
	calibration->brier = squares / (double)calibration->n;
}

static struct calibration calibrate(const struct tally *tally)
{
	/* Agents seldom state less than a half, so the bins narrow towards 1. */
	static const double edges[CALIBRATION_BINS + 1] = { 0, 0.5, 0.7, 0.8, 0.9, 1 };
	struct calibration calibration = { .n = tally->confidence.n, .brier = NAN };

	for (size_t i = 0; i < tally->n; i++)
		if (!isnan(tally->runs[i]->mark->confidence) &&
		    tally->runs[i]->grade[BY_READER] != GRADE_RIGHT)
			calibration.not_right++;
	calibration.enough = calibration.not_right >= CALIBRATION_MIN &&
			     calibration.n - calibration.not_right >= CALIBRATION_MIN;
	for (size_t i = 0; i < CALIBRATION_BINS; i++)
		calibration.bins[i] = (struct calibration_bin){ edges[i], edges[i + 1] };
	if (calibration.enough)
		fill_bins(&calibration, tally);
	for (size_t i = 0; i < CALIBRATION_BINS; i++) {
		struct calibration_bin *bin = &calibration.bins[i];

		bin->confidence = bin->n ? bin->confidence / (double)bin->n : NAN;
		bin->right = bin->n ? bin->right / (double)bin->n : NAN;
	}
	return calibration;
}

static void measure_accuracy(struct setup_result *result, size_t question_count)
{
	double *shares = xcalloc(question_count + 1, sizeof(*shares));

	for (int basis = 0; basis < BASIS_COUNT; basis++) {
		size_t n = 0;

		for (size_t i = 0; i < question_count; i++)
			if (result->by_question[i].n)
				shares[n++] = tally_share_right(&result->by_question[i], basis);
		result->questions = n;
		result->accuracy[basis] = stats_mean(shares, n);
		result->accuracy_interval[basis] = stats_bounded_mean(shares, n, 0, 1);
	}
	for (size_t i = 0; i < question_count; i++)
		shares[i] = result->by_question[i].facts.mean;
	result->facts = stats_summary(shares, question_count).mean;
	result->wilson = stats_wilson(result->all.grades[BY_SCRIPT][GRADE_RIGHT], result->all.n);
	free(shares);
}

static void measure_pass(struct setup_result *result, size_t question_count)
{
	result->pass_count = result->questions ? MAX_PASS_K : 0;
	for (size_t i = 0; i < question_count; i++) {
		const struct tally *tally = &result->by_question[i];
		size_t right = tally->grades[BY_SCRIPT][GRADE_RIGHT];

		if (tally->n && tally->n < result->pass_count)
			result->pass_count = tally->n;
		for (size_t k = 1; tally->n && k <= result->pass_count; k++)
			result->pass[k - 1] += stats_pass_k(right, tally->n, k);
	}
	for (size_t i = 0; i < MAX_PASS_K; i++)
		result->pass[i] =
			i < result->pass_count ? result->pass[i] / (double)result->questions : NAN;
}

static void finish_setup(struct analysis *analysis, const struct split_result *split,
			 struct setup_result *result)
{
	const struct summary *cost = &result->all.metric[split_cost_metric(split)];
	size_t right = result->all.grades[BY_SCRIPT][GRADE_RIGHT];

	finish(&result->all, &analysis->arena);
	result->cost_per_right =
		right && cost->n == result->all.n ? cost->total / (double)right : NAN;
	for (size_t i = 0; i < split->question_count; i++)
		finish(&result->by_question[i], &analysis->arena);
	for (size_t i = 0; i < split->tier_count; i++)
		finish(&result->by_tier[i], &analysis->arena);
	measure_accuracy(result, split->question_count);
	measure_pass(result, split->question_count);
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		result->within[metric] = within_measure(&result->all, metric, &analysis->arena);
	result->calibration = calibrate(&result->all);
	for (size_t i = 0; i < analysis->uncounted.n; i++)
		if (analysis->uncounted.v[i]->heldout == split->heldout &&
		    text_same(analysis->uncounted.v[i]->setup, result->setup->name))
			result->uncounted++;
}

static void count_missing(struct split_result *split, size_t setup_count)
{
	for (size_t question = 0; question < split->question_count; question++) {
		size_t most = 0;

		for (size_t i = 0; i < setup_count; i++)
			if (split->setups[i].by_question[question].n > most)
				most = split->setups[i].by_question[question].n;
		for (size_t i = 0; i < setup_count; i++)
			split->setups[i].missing += most - split->setups[i].by_question[question].n;
	}
}

static void find_ceiling(struct split_result *split, size_t setup_count)
{
	split->ceiling = split->floor = split->all.n > 0;
	for (size_t i = 0; i < setup_count; i++) {
		double accuracy = split->setups[i].accuracy[BY_READER];

		if (isnan(accuracy))
			continue;
		if (stats_direction(CEILING_SHARE, accuracy) < 0)
			split->ceiling = false;
		if (stats_direction(CEILING_SHARE, 1 - accuracy) < 0)
			split->floor = false;
	}
}

static void add_to_split(struct split_result *split, const struct scored_run *scored,
			 struct place place)
{
	struct setup_result *result = &split->setups[scored->setup];

	add_run(&split->all, scored);
	add_run(&result->all, scored);
	add_run(&result->by_question[place.question], scored);
	add_run(&result->by_tier[place.tier], scored);
	if (!agreement_grade(scored->mark))
		return;
	agreement_add(&split->person, scored->grade[BY_SCRIPT], scored->marks->person.grade);
	agreement_add(&split->judge, scored->grade[BY_SCRIPT], scored->marks->judge.grade);
	agreement_add(&split->person_first, scored->grade[BY_FIRST_KEY],
		      scored->marks->person.grade);
	agreement_add(&split->judge_first, scored->grade[BY_FIRST_KEY], scored->marks->judge.grade);
}

static int by_cluster(const void *a, const void *b)
{
	return strcmp(question_cluster(**(const struct question **const *)a),
		      question_cluster(**(const struct question **const *)b));
}

static bool was_run(const struct split_result *split, size_t setup_count, size_t question)
{
	for (size_t i = 0; i < setup_count; i++)
		if (split->setups[i].by_question[question].n)
			return true;
	return false;
}

static void find_units(struct analysis *analysis, struct split_result *split)
{
	const struct question ***order = xcalloc(split->question_count + 1, sizeof(*order));
	size_t count = 0, unit = 0;

	split->question_units =
		arena_alloc(&analysis->arena, split->question_count, sizeof(size_t));
	for (size_t i = 0; i < split->question_count; i++)
		if (was_run(split, analysis->study->setup_count, i))
			order[count++] = &split->questions[i];
	qsort(order, count, sizeof(*order), by_cluster);
	if (count > 1 && by_cluster(&order[0], &order[count - 1]) == 0)
		split->only_cluster = question_cluster(*order[0]);
	for (size_t i = 1; i < count; i++) {
		if (split->only_cluster || by_cluster(&order[i - 1], &order[i]))
			unit++;
		else
			split->clustered = true;
		split->question_units[order[i] - split->questions] = unit;
	}
	free(order);
}

enum metric split_cost_metric(const struct split_result *split)
{
	const struct summary *metric = split->all.metric;

	return metric[METRIC_COST_ESTIMATED].n && !metric[METRIC_COST].n ? METRIC_COST_ESTIMATED
									 : METRIC_COST;
}

int split_metric_count(const struct split_result *split)
{
	return split->all.metric[METRIC_COST_ESTIMATED].n ? METRIC_COUNT : METRIC_COST_ESTIMATED;
}

double tally_share_right(const struct tally *tally, enum basis basis)
{
	return tally->n ? (double)tally->grades[basis][GRADE_RIGHT] / (double)tally->n : NAN;
}

void analysis_tally(struct analysis *analysis, struct split_result *split)
{
	const struct study *study = analysis->study;
	struct arena *arena = &analysis->arena;
	struct place *places = xcalloc(study->question_count + 1, sizeof(*places));

	list_questions(analysis, split, places);
	split->setups = arena_alloc(arena, study->setup_count, sizeof(*split->setups));
	for (size_t i = 0; i < study->setup_count; i++)
		split->setups[i] = (struct setup_result){
			.setup = &study->setups[i],
			.by_question =
				arena_alloc(arena, split->question_count, sizeof(struct tally)),
			.by_tier = arena_alloc(arena, split->tier_count, sizeof(struct tally)),
		};
	for (size_t i = 0; i < analysis->scored_count; i++) {
		const struct scored_run *scored = &analysis->scored[i];

		if (scored->run->heldout == split->heldout)
			add_to_split(split, scored, places[scored->question]);
	}
	finish(&split->all, arena);
	for (int metric = 0; metric < METRIC_COUNT; metric++)
		split->within[metric] = within_measure(&split->all, metric, arena);
	for (size_t i = 0; i < study->setup_count; i++)
		finish_setup(analysis, split, &split->setups[i]);
	count_missing(split, study->setup_count);
	find_units(analysis, split);
	find_ceiling(split, study->setup_count);
	split->calibration = calibrate(&split->all);
	free(places);
}
