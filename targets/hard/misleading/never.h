/* never.h: a condition that the compiler cannot see through, to keep dead code in the binary. */
static int never(unsigned value)
{
	volatile unsigned square = value * value;

	return square % 4 == 3;
}
