/* Stream cipher: a linear congruential generator, with each output byte fed back into its state. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t state;

static unsigned char encrypt(unsigned char plain)
{
	unsigned char sealed;

	state = state * 0x2c9277b5 + 0x3d4d51cb;
	sealed = plain ^ (unsigned char)(state >> 19);
	state += sealed;
	return sealed;
}

static int read_key(const char *text)
{
	char *end;
	unsigned long key = strtoul(text, &end, 10);

	state = (uint32_t)key ^ 0x51ed270b;
	return end != text && *end == '\0';
}

int main(int argc, char **argv)
{
	int c;

	if (argc != 2 || !read_key(argv[1])) {
		fputs("expected a number\n", stderr);
		return 26;
	}
	while ((c = getchar()) != EOF)
		printf("%02x", encrypt((unsigned char)c));
	putchar('\n');
	return 0;
}
