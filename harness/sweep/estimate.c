#include "harness/sweep/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

enum {
	SECONDS,
	USD
};

struct sums {
	double total[2], count[2];
};

static void add(struct sums *sums, const struct ending *end)
{
	const double values[] = { end->seconds, end->cost_usd };

	for (int i = SECONDS; i <= USD; i++) {
		sums->total[i] += isnan(values[i]) ? 0 : values[i];
		sums->count[i] += !isnan(values[i]);
	}
}

/* The mean of the first of the three that has any. */
static double mean(const struct sums *const nearest[3], int what)
{
	for (int i = 0; i < 3; i++)
		if (nearest[i]->count[what] > 0)
			return nearest[i]->total[what] / nearest[i]->count[what];
	return NAN;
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
	struct sums all = { { 0 } }, *by_setup = xcalloc(width, sizeof(*by_setup));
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
		const struct sums *const nearest[] = { &by_cell[q * width + s], &by_setup[s],
						       &all };
		const struct limits *limits = &cell->setup->limits;
		double rounds = (double)(1 + cell->question->repair_rounds);

		sum.cells += !only || cell->setup == only;
		if (cell->run || (only && cell->setup != only))
			continue;
		sum.free++;
		sum.seconds += mean(nearest, SECONDS);
		sum.usd += mean(nearest, USD);
		sum.most_seconds += limits->seconds * rounds;
		sum.most_usd += limits->usd > 0 ? limits->usd * rounds : NAN;
	}
	free(by_cell);
	free(by_setup);
	return sum;
}
