#include "harness/sweep/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

struct mean {
	double total, count;
};

struct sums {
	struct mean seconds, usd;
};

static void add_value(struct mean *mean, double value)
{
	if (!isnan(value)) {
		mean->total += value;
		mean->count++;
	}
}

static void add(struct sums *sums, const struct ending *end)
{
	add_value(&sums->seconds, end->seconds);
	add_value(&sums->usd, end->cost_usd);
}

/* The first of the three means that has any values, or NAN. */
static double nearest_mean(struct mean cell, struct mean setup, struct mean all)
{
	if (cell.count > 0)
		return cell.total / cell.count;
	if (setup.count > 0)
		return setup.total / setup.count;
	return all.count > 0 ? all.total / all.count : NAN;
}

/* A control or a script says nothing of what a model will take. */
static bool is_guide(const struct run *run, const struct setup *setup)
{
	return run->counted && !run->end.scripted &&
	       text_same(run->source, "control") == setup->agent.control &&
	       (!run->agent || text_same(run->agent, setup->agent.kind));
}

struct estimate estimate_plan(const struct study *study, const struct plan *plan,
			      const struct runs *runs, const struct setup *only)
{
	size_t width = study->setup_count;
	struct sums all = { 0 }, *by_setup = xcalloc(width, sizeof(*by_setup));
	struct sums *by_cell = xcalloc(study->question_count * width, sizeof(*by_cell));
	struct estimate sum = { 0 };

	for (const struct run *run = runs->v; run < runs->v + runs->n; run++) {
		const struct question *question = study_question(study, run->question);
		const struct setup *setup = study_setup(study, run->setup);

		if (!question || !setup || !is_guide(run, setup))
			continue;
		sum.guides++;
		add(&all, &run->end);
		add(&by_setup[setup - study->setups], &run->end);
		add(&by_cell[(question - study->questions) * width + (setup - study->setups)],
		    &run->end);
	}
	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		size_t s = (size_t)(cell->setup - study->setups);
		size_t q = (size_t)(cell->question - study->questions);
		const struct sums *own = &by_cell[q * width + s];
		const struct limits *limits = &cell->setup->limits;
		double rounds = (double)(1 + cell->question->repair_rounds);

		if (only && cell->setup != only)
			continue;
		sum.cells++;
		if (cell->run)
			continue;
		sum.free++;
		sum.seconds += nearest_mean(own->seconds, by_setup[s].seconds, all.seconds);
		sum.usd += nearest_mean(own->usd, by_setup[s].usd, all.usd);
		sum.most_seconds += limits->seconds * rounds;
		sum.most_usd += limits->usd > 0 ? limits->usd * rounds : NAN;
	}
	free(by_cell);
	free(by_setup);
	return sum;
}
