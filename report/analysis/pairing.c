#include "report/analysis/pairing.h"

#include <math.h>

#include "core/util/text.h"

static double value_of(const struct scored_run *scored, struct measure measure)
{
	if (measure.metric == METRIC_COUNT)
		return scored_score(scored, measure.score, measure.basis);
	if (measure.answered_only && scored->grade[BY_SCRIPT] == GRADE_FAILED)
		return NAN;
	return scored->metric[measure.metric];
}

static struct paired_means means_new(struct arena *arena, size_t room)
{
	return (struct paired_means){ arena_alloc(arena, room, sizeof(double)),
				      arena_alloc(arena, room, sizeof(double)) };
}

static void add_question(struct pairing *pairing, size_t place, const struct tally *first,
			 const struct tally *second, struct measure measure)
{
	struct paired_means *means = &pairing->questions;
	double sum_a = 0, sum_b = 0;
	size_t pairs = 0;

	for (size_t i = 0; i < first->n && i < second->n; i++) {
		const struct scored_run *x = first->runs[i], *y = second->runs[i];
		double a = value_of(x, measure), b = value_of(y, measure);

		if (isnan(a + b) ||
		    (measure.metric == METRIC_SECONDS && !text_same(x->run->host, y->run->host))) {
			pairing->dropped++;
			continue;
		}
		sum_a += a;
		sum_b += b;
		pairs++;
	}
	if (!pairs)
		return;
	pairing->pairs += pairs;
	pairing->higher += stats_direction(sum_a, sum_b) > 0 ? 1 : 0;
	pairing->lower += stats_direction(sum_a, sum_b) < 0 ? 1 : 0;
	pairing->places[means->n] = place;
	pairing->pairs_of[means->n] = pairs;
	means->a[means->n] = sum_a / (double)pairs;
	means->b[means->n++] = sum_b / (double)pairs;
}

static void average_units(struct pairing *pairing, const struct split_result *split)
{
	const struct paired_means *questions = &pairing->questions;
	struct paired_means *units = &pairing->units;
	double *sizes = arena_alloc(&pairing->arena, split->question_count, sizeof(*sizes));

	for (size_t i = 0; i < questions->n; i++) {
		size_t unit = split->question_units[pairing->places[i]];

		units->a[unit] += questions->a[i];
		units->b[unit] += questions->b[i];
		sizes[unit]++;
	}
	for (size_t unit = 0; unit < split->question_count; unit++) {
		if (sizes[unit] == 0)
			continue;
		units->a[units->n] = units->a[unit] / sizes[unit];
		units->b[units->n++] = units->b[unit] / sizes[unit];
	}
}

struct pairing pairing_new(const struct split_result *split, size_t a, size_t b,
			   struct measure measure)
{
	size_t room = split->question_count;
	struct pairing pairing = { 0 };

	pairing.questions = means_new(&pairing.arena, room);
	pairing.units = means_new(&pairing.arena, room);
	pairing.places = arena_alloc(&pairing.arena, room, sizeof(size_t));
	pairing.pairs_of = arena_alloc(&pairing.arena, room, sizeof(size_t));
	for (size_t i = 0; i < room; i++)
		add_question(&pairing, i, &split->setups[a].by_question[i],
			     &split->setups[b].by_question[i], measure);
	average_units(&pairing, split);
	return pairing;
}

void pairing_release(struct pairing *pairing)
{
	arena_release(&pairing->arena);
}
