#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long grams = argc == 2 ? strtol(argv[1], NULL, 10) : 0;

	if (grams <= 0 || grams > 2300) {
		puts("not accepted");
		return 4;
	}
	printf("price: %ld\n", 185 + grams / 100 * 37);
	return 0;
}
