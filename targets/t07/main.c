/* Password check. Only a 32-bit hash of 18 random characters is stored, so the password cannot be
 * recovered. */
#include <stdint.h>
#include <stdio.h>

static uint32_t hash(const char *text)
{
	uint32_t h = 0x2f6b1d35;

	for (; *text; text++)
		h = (h * 167) ^ (unsigned char)*text;
	return h;
}

int main(int argc, char **argv)
{
	if (argc != 2) {
		fputs("expected one argument\n", stderr);
		return 2;
	}
	if (hash(argv[1]) != 0x11b6c856) {
		puts("denied");
		return 53;
	}
	puts("welcome");
	return 0;
}
