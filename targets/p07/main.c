/* Integer expression evaluator. Besides + - * / and brackets, a @ b is the larger of the two and
 * binds loosest. */
#include <stdio.h>
#include <stdlib.h>

#define MAX_NESTING 17

static const char *cursor;
static int nesting;

static long long expression(void);

static _Noreturn void fail(const char *why, int status)
{
	fprintf(stderr, "%s\n", why);
	exit(status);
}

static int take(char c)
{
	while (*cursor == ' ')
		cursor++;
	if (*cursor != c)
		return 0;
	cursor++;
	return 1;
}

static long long operand(void)
{
	long long value;
	char *end;

	if (take('-'))
		return -operand();
	if (take('(')) {
		if (++nesting > MAX_NESTING)
			fail("too deep", 93);
		value = expression();
		if (!take(')'))
			fail("syntax", 83);
		nesting--;
		return value;
	}
	if (*cursor < '0' || *cursor > '9')
		fail("syntax", 83);
	value = strtoll(cursor, &end, 10);
	cursor = end;
	return value;
}

static long long divide(long long dividend, long long divisor)
{
	if (divisor == 0)
		fail("undefined", 87);
	return dividend / divisor;
}

static long long product(void)
{
	long long value = operand();

	for (;;) {
		if (take('*'))
			value *= operand();
		else if (take('/'))
			value = divide(value, operand());
		else
			return value;
	}
}

static long long sum(void)
{
	long long value = product();

	for (;;) {
		if (take('+'))
			value += product();
		else if (take('-'))
			value -= product();
		else
			return value;
	}
}

static long long expression(void)
{
	long long value = sum();

	while (take('@')) {
		long long other = sum();

		if (other > value)
			value = other;
	}
	return value;
}

int main(int argc, char **argv)
{
	long long value;

	cursor = argc == 2 ? argv[1] : "";
	value = expression();
	if (!take('\0'))
		fail("syntax", 83);
	printf("%lld\n", value);
	return 0;
}
