/* Retry loop with backoff. The argument is the number of failures to simulate; waits are added up,
 * not slept. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long failures, delay_ms = 140, total_ms = 0;

	if (argc != 2) {
		fputs("expected one argument\n", stderr);
		return 2;
	}
	failures = strtol(argv[1], NULL, 10);
	for (int attempt = 1;; attempt++) {
		if (attempt > failures) {
			printf("up after %ld ms\n", total_ms);
			return 0;
		}
		if (attempt == 9)
			break;
		total_ms += delay_ms;
		delay_ms *= 3;
		if (delay_ms > 4500)
			delay_ms = 4500;
	}
	printf("down after %ld ms\n", total_ms);
	return 75;
}
