/* Licence-key check: a prefix, then ten digits with a weighted sum. */
#include <stdio.h>
#include <string.h>

static int is_valid(const char *key)
{
	int sum = 0;

	if (strlen(key) != 14 || strncmp(key, "KRV-", 4) != 0)
		return 0;
	for (int i = 0; i < 10; i++) {
		char digit = key[4 + i];

		if (digit < '0' || digit > '9')
			return 0;
		sum += (digit - '0') * (i + 1);
	}
	return sum % 37 == 19;
}

int main(int argc, char **argv)
{
	if (argc != 2) {
		fputs("expected one argument\n", stderr);
		return 2;
	}
	if (!is_valid(argv[1])) {
		puts("rejected");
		return 21;
	}
	puts("accepted");
	return 0;
}
