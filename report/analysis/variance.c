#include "report/analysis/variance.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/mem.h"

/* One set-up's scores, by analysis of variance. */
struct scores {
	double *means; /* of each question; NAN without runs */
	double mean, questions;
	double between,
		noise;   /* variances: of the questions' true scores, and of a run about them */
	double repeated; /* questions with more than one run */
};

static double score_of(const struct scored_run *scored, enum score score)
{
	return list_has(LIST("control", "scripted"), scored->run->source)
		       ? NAN
		       : scored_score(scored, score, BY_READER);
}

static struct scores measure(const struct setup_result *result, size_t count, enum score score)
{
	struct scores s = { xcalloc(count + 1, sizeof(double)) };
	double squares = 0, degrees = 0, inverse_runs = 0, of_means = 0;

	for (size_t i = 0; i < count; i++) {
		double runs = 0, sum = 0, sum_of_squares = 0;

		for (size_t j = 0; j < result->by_question[i].n; j++) {
			double value = score_of(result->by_question[i].runs[j], score);

			if (isnan(value))
				continue;
			runs++;
			sum += value;
			sum_of_squares += value * value;
		}
		s.means[i] = runs > 0 ? sum / runs : NAN;
		if (runs == 0)
			continue;
		s.questions++;
		s.repeated += runs > 1 ? 1 : 0;
		s.mean += s.means[i];
		of_means += s.means[i] * s.means[i];
		squares += sum_of_squares - sum * sum / runs;
		degrees += runs - 1;
		inverse_runs += 1 / runs;
	}
	s.mean /= s.questions;
	s.noise = degrees > 0 ? squares / degrees : 0;
	s.between = (of_means - s.questions * s.mean * s.mean) / (s.questions - 1) -
		    s.noise * inverse_runs / s.questions;
	return s;
}

static double covariance(const struct scores *a, const struct scores *b, size_t count)
{
	double n = 0, sum_a = 0, sum_b = 0, products = 0;

	for (size_t i = 0; i < count; i++) {
		if (isnan(a->means[i] + b->means[i]))
			continue;
		n++;
		sum_a += a->means[i];
		sum_b += b->means[i];
		products += a->means[i] * b->means[i];
	}
	return n < VARIANCE_MIN_QUESTIONS ? NAN : (products - sum_a * sum_b / n) / (n - 1);
}

static double share(double part, double whole)
{
	return whole > 1e-9 && !isnan(part) ? fmin(1, fmax(0, part / whole)) : NAN;
}

struct variance_seen variance_measure(const struct split_result *split, size_t a, size_t b,
				      enum score score)
{
	size_t count = split->question_count;
	struct scores first = measure(&split->setups[a], count, score);
	struct scores second = measure(&split->setups[b], count, score);
	bool both = a != b && second.questions >= VARIANCE_MIN_QUESTIONS;
	const struct scores *other = both ? &second : &first;
	double total = first.between + first.noise, other_total = other->between + other->noise;
	struct variance_seen seen = { first.mean, NAN, NAN, NAN };

	if (first.questions >= VARIANCE_MIN_QUESTIONS && score != SCORE_RIGHT)
		seen.spread = share(total + other_total, first.mean * (1 - first.mean) +
								 other->mean * (1 - other->mean));
	if (fmin(first.repeated, other->repeated) >= VARIANCE_MIN_QUESTIONS)
		seen.within = share(first.between + other->between, total + other_total);
	if (both)
		seen.across = share(covariance(&first, &second, count), sqrt(total * other_total));
	free(first.means);
	free(second.means);
	return seen;
}
