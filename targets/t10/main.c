/* Adler-32 of standard input, compared with the argument if there is one. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	uint32_t low = 1, high = 0, sum;
	int c;

	while ((c = getchar()) != EOF) {
		low = (low + (uint32_t)c) % 65521;
		high = (high + low) % 65521;
	}
	sum = high << 16 | low;
	printf("%08x\n", (unsigned)sum);
	if (argc > 1 && strtoul(argv[1], NULL, 16) != sum)
		return 27;
	return 0;
}
