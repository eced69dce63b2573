/* The reference values are SciPy 1.17's; those of Gaffke's bound are from 2,000,000 of NumPy's
 * Dirichlet draws. */
#include <math.h>

#include "core/util/mem.h"
#include "report/stats/distribution.h"
#include "report/stats/stats.h"
#include "tests/unit/unit.h"

#define assert_near(value, expected, tolerance)                                      \
	do {                                                                         \
		if (!(fabs((value) - (expected)) <= (tolerance)))                    \
			fail_msg("%.12g is not %.12g", (value), (double)(expected)); \
	} while (0)

static const double thirds[] = { 1, 2, 3, -1, 1, 2, 0, 3, -2, 1, 2, 1 };
static const double seconds_a[] = { 21.8, 33.4, 14.6, 26.7, 19.5, 48.3, 13.5, 17.6 };
static const double seconds_b[] = { 29.1, 44.9, 20.6, 25.7, 24.3, 85.4, 14.9, 18.5 };

static void assert_interval(struct interval interval, double low, double high, double tolerance)
{
	assert_near(interval.low, low, tolerance);
	assert_near(interval.high, high, tolerance);
}

static struct rng seeded(void)
{
	return rng_seeded(1, "test");
}

static struct interval of_ones(size_t ones, size_t n)
{
	static double values[1700];

	for (size_t i = 0; i < n; i++)
		values[i] = i < ones;
	return stats_bounded_mean(values, n, 0, 1);
}

TEST(test_stats__summary_leaves_out_what_is_not_reported)
{
	struct summary some = stats_summary((double[]){ 4, NAN, 1, 10, 3 }, 5);
	struct summary none = stats_summary((double[]){ NAN }, 1);

	assert_true(some.n == 4 && some.mean == 4.5 && some.median == 3.5 && some.total == 18);
	assert_true(some.min == 1 && some.max == 10);
	assert_true(none.n == 0 && isnan(none.mean) && isnan(none.total));
}

TEST(test_stats__rounding_error_is_a_tie)
{
	assert_int_equal(stats_direction(0.1 + 0.2, 0.3), 0);
	assert_int_equal(stats_direction(0, 0), 0);
	assert_int_equal(stats_direction(0.3, 0.300001), 1);
}

TEST(test_stats__quantiles_match_the_reference)
{
	assert_near(normal_above(0.025), 1.959963984540, 1e-9);
	assert_near(student_above(0.025, 1), 12.706204736175, 1e-9);
	assert_near(student_above(0.025, 2), 4.302652729749, 1e-9);
	assert_near(student_above(0.025, 5), 2.570581835636, 1e-9);
	assert_near(student_above(0.025, 14), 2.144786687918, 1e-9);
	assert_near(student_above(0.025, 1699), 1.961361237858, 1e-9);
}

TEST(test_stats__wilson_matches_the_reference)
{
	assert_interval(stats_wilson(44, 45), 0.884333, 0.996066, 1e-6);
	assert_interval(stats_wilson(3, 6), 0.187616, 0.812384, 1e-6);
	assert_true(stats_wilson(6, 6).high == 1 && stats_wilson(0, 6).low == 0);
	assert_true(isnan(stats_wilson(0, 0).low));
}

TEST(test_stats__sign_test_is_exact_at_any_size)
{
	assert_true(stats_sign_p(13, 2) == 0.00738525390625);
	assert_true(stats_sign_p(5, 5) == 1 && stats_sign_p(0, 0) == 1);
	assert_near(stats_sign_p(30, 70), 7.85013964559367e-05, 1e-15);
	assert_near(stats_sign_p(900, 800), 0.016320682494448686, 1e-12);
	assert_true(stats_sign_p(10000, 0) == 0);
}

TEST(test_stats__permutation_test_matches_the_reference)
{
	double d[27] = { [24] = -1, -1.0 / 3, -2.0 / 3 };

	for (size_t i = 0; i < 24; i++)
		d[i] = thirds[i % COUNT(thirds)] / 3;
	assert_true(stats_permutation_p(d, 12, seeded()) == 0.05078125);
	assert_near(stats_permutation_p(d, 27, seeded()), 0.04577, 0.005);
	assert_true(stats_permutation_p((double[]){ 0, 0 }, 2, seeded()) == 1);
	assert_true(stats_permutation_p((double[]){ 1, 1, 0, 1 }, 4, seeded()) == 0.25);
	assert_true(isnan(stats_permutation_p(d, 0, seeded())));
}

TEST(test_stats__bounded_mean_of_ones_and_zeros_is_clopper_and_pearsons)
{
	assert_interval(of_ones(0, 1), 0, 0.975, 0.002);
	assert_interval(of_ones(15, 15), 0.781981, 1, 0.001);
	assert_interval(of_ones(3, 6), 0.118117, 0.881883, 0.001);
	assert_interval(of_ones(1, 15), 0.001686, 0.319485, 0.001);
	assert_interval(of_ones(150, 200), 0.684037, 0.808393, 0.0001);
	assert_interval(of_ones(1700, 1700), 0.997832, 1, 0.0001);
}

TEST(test_stats__bounded_mean_of_differences_matches_sampling)
{
	double one_slip[15] = { -1.0 / 3 }, d[COUNT(thirds)];

	for (size_t i = 0; i < COUNT(d); i++)
		d[i] = thirds[i] / 3;
	assert_interval(stats_bounded_mean(one_slip, 15, -1, 1), -0.2388, 0.2027, 0.002);
	assert_interval(stats_bounded_mean(d, COUNT(d), -1, 1), -0.0795, 0.6477, 0.002);
}

TEST(test_stats__no_differing_question_still_leaves_room)
{
	double none[15] = { 0 }, room = 1 - pow(0.025, 1.0 / 15);

	assert_interval(stats_bounded_mean(none, 15, -1, 1), -room, room, 0.001);
}

TEST(test_stats__ratio_bounds_match_the_reference)
{
	assert_interval(stats_ratio(seconds_a, seconds_b, 8).interval, 1.034903, 1.755831, 1e-6);
}

TEST(test_stats__a_ratio_without_grounds_has_no_interval)
{
	static const double zeros[8];

	assert_true(isnan(stats_ratio(seconds_a, seconds_b, 1).interval.low));
	assert_true(isnan(stats_ratio(zeros, seconds_b, 8).interval.low));
	assert_true(isnan(stats_ratio(seconds_a, zeros, 8).interval.low));
	assert_true(isnan(stats_ratio(seconds_a, seconds_a, 8).interval.low));
}

TEST(test_stats__holm_keeps_order_and_skips_absent_tests)
{
	double p[] = { 0.04, 0.005, NAN, 0.03, 0.01, 0.9 };
	const double adjusted[] = { 0.09, 0.025, NAN, 0.09, 0.04, 0.9 };

	stats_holm(p, COUNT(p));
	assert_true(isnan(p[2]));
	for (size_t i = 0; i < COUNT(p); i++)
		if (i != 2)
			assert_near(p[i], adjusted[i], 1e-12);
}

TEST(test_stats__pass_k_draws_without_replacement)
{
	assert_near(stats_pass_k(4, 5, 2), 0.6, 1e-12);
	assert_true(stats_pass_k(2, 3, 3) == 0 && stats_pass_k(3, 3, 3) == 1);
	assert_true(isnan(stats_pass_k(1, 1, 2)));
}
