/* unit.h: cmocka, with less ceremony.
 *
 *     TEST(test_buf__starts_empty) { assert_int_equal(BUF_INIT.len, 0); }
 *
 * Each TEST registers itself; this header supplies main. Tests run from the repository's root. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/util/err.h"

static struct CMUnitTest unit_tests[256];
static size_t unit_test_count;

#define TEST(name)                                                                         \
	static void name(void **state);                                                    \
	__attribute__((constructor)) static void register_##name(void)                     \
	{                                                                                  \
		unit_tests[unit_test_count++] = (struct CMUnitTest)cmocka_unit_test(name); \
	}                                                                                  \
	static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                  \
	do {                                                         \
		if (!strstr((text), (part)))                         \
			fail_msg("'%s' lacks '%s'", (text), (part)); \
	} while (0)

/* For a call that returns -1 and fills `err`. */
#define assert_ok(call, err)                       \
	do {                                       \
		if ((call) < 0)                    \
			fail_msg("%s", (err).msg); \
	} while (0)

int main(void)
{
	return _cmocka_run_group_tests("unit", unit_tests, unit_test_count, NULL, NULL);
}

#endif
