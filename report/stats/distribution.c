#include "report/stats/distribution.h"

#include <float.h>
#include <math.h>

#define HALVINGS 44

double solve_falling(double (*function)(double x, const void *context), const void *context,
		     double target, double low, double high)
{
	for (int i = 0; i < HALVINGS; i++) {
		double middle = (low + high) / 2;

		if (function(middle, context) > target)
			low = middle;
		else
			high = middle;
	}
	return (low + high) / 2;
}

double normal_tail(double z)
{
	return erfc(z / M_SQRT2) / 2;
}

static double normal_tail_at(double z, const void *context)
{
	(void)context;
	return normal_tail(z);
}

double normal_above(double tail)
{
	return solve_falling(normal_tail_at, NULL, tail, -10, 10);
}

static double next_term(double term, double cosine, size_t power)
{
	return term * cosine * cosine * (double)(power + 1) / (double)(power + 2);
}

/* At t = sqrt(degrees) tan(angle), by the finite series for whole degrees of freedom. Carried on
 * for ever that series gives 1, so a tail too small to subtract is the sum of the later terms. */
static double student_tail_at(double angle, const void *context)
{
	size_t degrees = *(const size_t *)context, odd = degrees % 2, power = odd;
	double cosine = cos(angle), term = odd ? cosine : 1, sum = 0, outside;
	double scale = odd ? sin(angle) / M_PI_2 : sin(angle);

	for (; power + 2 <= degrees; power += 2) {
		sum += term;
		term = next_term(term, cosine, power);
	}
	outside = 1 - (odd ? angle / M_PI_2 : 0) - scale * sum;
	if (outside > 1e-3)
		return outside / 2;
	for (sum = 0; term > DBL_MIN && term > sum * DBL_EPSILON; power += 2) {
		sum += term;
		term = next_term(term, cosine, power);
	}
	return scale * sum / 2;
}

double student_tail(double t, size_t degrees)
{
	return student_tail_at(atan(t / sqrt((double)degrees)), &degrees);
}

double student_above(double tail, size_t degrees)
{
	return sqrt((double)degrees) *
	       tan(solve_falling(student_tail_at, &degrees, tail, 0, M_PI_2));
}
