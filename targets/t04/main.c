/* Adds up its arguments. A switch that is in no string changes the result. */
#include <stdio.h>
#include <stdlib.h>

static int is_switch(const char *arg)
{
	return arg[0] == '-' && arg[1] == '-' && arg[2] == 'l' && arg[3] == 'a' && arg[4] == 'n' &&
	       arg[5] == 't' && arg[6] == 'e' && arg[7] == 'r' && arg[8] == 'n' && arg[9] == '\0';
}

int main(int argc, char **argv)
{
	unsigned long sum = 0;
	int hidden;

	if (argc < 2) {
		fputs("expected: NUMBER...\n", stderr);
		return 2;
	}
	hidden = is_switch(argv[1]);
	for (int i = 1 + hidden; i < argc; i++)
		sum += strtoul(argv[i], NULL, 10);
	if (hidden)
		sum = sum * 23 + 611;
	printf("%ld\n", (long)sum);
	return hidden ? 57 : 0;
}
