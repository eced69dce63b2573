/* File-header parser: magic, version, flags and a big-endian length in eight bytes. */
#include <stdio.h>
#include <string.h>

static int refuse(const char *why, int status)
{
	puts(why);
	return status;
}

int main(int argc, char **argv)
{
	FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
	unsigned char head[8];
	unsigned length;

	if (!file || fread(head, 1, sizeof(head), file) != sizeof(head))
		return refuse("unreadable", 2);
	if (memcmp(head, "QVRN", 4) != 0)
		return refuse("foreign", 41);
	if (head[4] < 2 || head[4] > 5)
		return refuse("unsupported", 42);
	length = (unsigned)head[6] << 8 | head[7];
	if (length > 6000)
		return refuse("oversized", 43);
	printf("v%d %s %u\n", head[4], head[5] & 0x20 ? "packed" : "plain", length);
	return 0;
}
