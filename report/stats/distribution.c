#include "report/stats/distribution.h"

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

/* At t = sqrt(degrees) tan(angle), by the finite series for whole degrees of freedom. */
static double student_tail_at(double angle, const void *context)
{
	size_t degrees = *(const size_t *)context, odd = degrees % 2;
	double cosine = cos(angle), term = odd ? cosine : 1, sum = 0, within;

	for (size_t power = odd; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	within = odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
	return (1 - within) / 2;
}

double student_above(double tail, size_t degrees)
{
	return sqrt((double)degrees) *
	       tan(solve_falling(student_tail_at, &degrees, tail, 0, M_PI_2));
}
