/* Token-bucket rate limiter over request times, in milliseconds, on standard input. */
#include <stdio.h>

#define CAPACITY 12
#define REFILL_MS 350

int main(void)
{
	unsigned long now, refilled = 0, tokens = CAPACITY;
	int status = 0;

	while (scanf("%lu", &now) == 1) {
		unsigned long earned = now > refilled ? (now - refilled) / REFILL_MS : 0;

		refilled += earned * REFILL_MS;
		tokens += earned;
		if (tokens > CAPACITY)
			tokens = CAPACITY;
		if (tokens > 0) {
			tokens--;
			printf("%lu pass\n", now);
		} else {
			status = 47;
			printf("%lu hold\n", now);
		}
	}
	return status;
}
