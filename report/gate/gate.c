#include "report/gate/gate.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "report/analysis/pairing.h"
#include "report/local_paths.h"
#include "report/template/escape.h"
#include "report/template/template.h"

static size_t most_runs(const struct split_result *dev, struct gate gate)
{
	size_t most = 1;

	for (size_t i = 0; i < 2 * dev->question_count; i++) {
		size_t n = dev->setups[i % 2 ? gate.setup : gate.against].by_question[i / 2].n;

		most = n > most ? n : most;
	}
	return most;
}

/* Otherwise a candidate could pass by not running the questions that it breaks. */
static int check_cells(const struct analysis *analysis, struct gate gate, struct err *err)
{
	const struct split_result *dev = &analysis->splits[0];
	size_t repeats = most_runs(dev, gate);
	struct strvec lines = STRVEC_INIT;
	struct buf list = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; i < 2 * dev->question_count; i++) {
		const struct setup_result *result = &dev->setups[i % 2 ? gate.setup : gate.against];

		if (result->by_question[i / 2].n < repeats)
			strvec_pushf(&lines, "%s under %s has %zu of %zu",
				     dev->questions[i / 2]->id, result->setup->name,
				     result->by_question[i / 2].n, repeats);
	}
	for (size_t i = 0; i < analysis->unmarked.n; i++) {
		const struct run *run = analysis->unmarked.v[i];
		const struct run_marks *marks = marks_of(&analysis->marks, run->id);
		const char *why = marks ? marks->pending.why : NULL;

		if (!run->heldout && list_has(LIST(dev->setups[gate.setup].setup->name,
						   dev->setups[gate.against].setup->name),
					      run->setup))
			strvec_pushf(&lines, "run %lld is not marked%s%s", run->id, why ? ": " : "",
				     why ? why : "");
	}
	list_add_indented(&list, &lines);
	if (!dev->question_count)
		rc = err_set(err, ERR_REFUSED,
			     "the study has no development question that can be run");
	else if (lines.n)
		rc = err_set(err, ERR_REFUSED,
			     "some cells have no marked run:%s\n`sweep --repeats %zu` fills those "
			     "that are free",
			     list.data, repeats);
	buf_release(&list);
	strvec_release(&lines);
	return rc;
}

/* The larger fall first. */
static int by_change(const void *a, const void *b)
{
	const struct question_gap *x = a, *y = b;
	int order = stats_direction(y->b - y->a, x->b - x->a);

	return order ? order : (x->question > y->question) - (x->question < y->question);
}

static void add_changes(cJSON *result, struct question_gap *gaps, size_t count)
{
	cJSON *worse = json_add_array(result, "worse"), *better = json_add_array(result, "better");

	qsort(gaps, count, sizeof(*gaps), by_change);
	for (const struct question_gap *gap = gaps; gap < gaps + count; gap++) {
		cJSON *row = gap->a == gap->b
				     ? NULL
				     : json_add_object(gap->b < gap->a ? worse : better, NULL);

		if (!row)
			continue;
		json_add_text(row, "question", gap->question->id);
		json_add_number(row, "against", gap->a);
		json_add_number(row, "setup", gap->b);
	}
}

/* Returns whether it is a regression. */
static bool judge_accuracy(const struct split_result *dev, struct gate gate, cJSON *result)
{
	size_t count = dev->question_count, repeats = most_runs(dev, gate);
	struct question_gap *gaps = xcalloc(count, sizeof(*gaps));
	size_t *a = xcalloc(2 * count, sizeof(*a)), *b = a + count;
	double p;

	for (size_t i = 0; i < count; i++) {
		a[i] = dev->setups[gate.against].by_question[i].grades[BY_SCRIPT][GRADE_RIGHT];
		b[i] = dev->setups[gate.setup].by_question[i].grades[BY_SCRIPT][GRADE_RIGHT];
		gaps[i] = (struct question_gap){ dev->questions[i], repeats, (double)a[i],
						 (double)b[i] };
	}
	p = stats_fixed_questions_p(a, b, count, repeats);
	json_add_count(result, "questions", count);
	json_add_count(result, "repeats", repeats);
	json_add_count(result, "runs", count * repeats);
	json_add_count(result, "right", dev->setups[gate.setup].all.grades[BY_SCRIPT][GRADE_RIGHT]);
	json_add_count(result, "right_against",
		       dev->setups[gate.against].all.grades[BY_SCRIPT][GRADE_RIGHT]);
	json_add_count(result, "failed",
		       dev->setups[gate.setup].all.grades[BY_SCRIPT][GRADE_FAILED]);
	json_add_count(result, "failed_against",
		       dev->setups[gate.against].all.grades[BY_SCRIPT][GRADE_FAILED]);
	json_add_number(result, "p", p);
	json_add_number(result, "alpha", STATS_ALPHA);
	add_changes(result, gaps, count);
	free(a);
	free(gaps);
	return stats_direction(STATS_ALPHA, p) <= 0;
}

static bool answers_have_costs(const struct tally *tally, enum metric metric)
{
	for (size_t i = 0; i < tally->n; i++)
		if (tally->runs[i]->grade[BY_SCRIPT] != GRADE_FAILED &&
		    isnan(tally->runs[i]->metric[metric]))
			return false;
	return true;
}

/* The larger of the ratios with and without failed runs, which cost little. */
static double cost_ratio(const struct split_result *dev, struct gate gate)
{
	enum metric metric = split_cost_metric(dev);
	double ratio = NAN;

	if (!answers_have_costs(&dev->setups[gate.against].all, metric) ||
	    !answers_have_costs(&dev->setups[gate.setup].all, metric))
		return NAN;
	for (int answered = 0; answered <= 1; answered++) {
		struct pairing p = pairing_new(dev, gate.against, gate.setup,
					       (struct measure){ metric, answered });

		ratio = fmax(ratio, stats_mean(p.questions.b, p.questions.n) /
					    stats_mean(p.questions.a, p.questions.n));
		pairing_release(&p);
	}
	return ratio;
}

int gate_judge(const struct analysis *analysis, struct gate gate, cJSON *result, struct err *err)
{
	const struct split_result *dev = &analysis->splits[0];
	double ratio = cost_ratio(dev, gate);
	bool regression, too_costly = ratio > gate.max_cost_ratio * (1 + 1e-9);
	cJSON *caveats;

	if (check_cells(analysis, gate, err) < 0)
		return -1;
	if (isnan(ratio) && !isnan(gate.max_cost_ratio))
		return err_set(err, ERR_REFUSED,
			       "--max-cost-ratio needs a cost for every run that answered");
	json_add_text(result, "study", analysis->study->name);
	json_add_text(result, "setup", analysis->study->setups[gate.setup].name);
	json_add_text(result, "against", analysis->study->setups[gate.against].name);
	regression = judge_accuracy(dev, gate, result);
	json_add_number(result, "cost_ratio", isfinite(ratio) ? ratio : NAN);
	json_add_number(result, "max_cost_ratio", gate.max_cost_ratio);
	json_add_bool(result, "regression", regression);
	json_add_bool(result, "too_costly", too_costly);
	json_add_bool(result, "passed", !regression && !too_costly);
	caveats = json_add_array(result, "caveats");
	/* The others are about carrying a result over to new questions. */
	for (size_t i = 0; i < analysis->caveat_count; i++)
		if (list_has(LIST("control", "scripted", "imported", "unsandboxed", "left_out",
				  "models", "versions", "cli_version"),
			     analysis->caveats[i].kind))
			json_add_text(caveats, NULL, analysis->caveats[i].text);
	local_paths_hide(caveats, NULL);
	return 0;
}

int gate_summary(const cJSON *result, struct buf *out, struct err *err)
{
	const struct template_job job = { .escaping = &escaping_for_markdown, .data = result };

	return template_fill_file(&job, "report/gate/summary.md", out, err);
}
