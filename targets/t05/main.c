/* Prints a message, stored under a one-byte XOR, when given the right number. */
#include <stdio.h>
#include <stdlib.h>

static const unsigned char hidden[] = {
	0xe8, 0xf4, 0xf9, 0xbc, 0xfa, 0xf9, 0xee, 0xee, 0xe5, 0xbc, 0xf0, 0xf9,
	0xfd, 0xea, 0xf9, 0xef, 0xbc, 0xfd, 0xe8, 0xbc, 0xf8, 0xe9, 0xef, 0xf7,
};

int main(int argc, char **argv)
{
	if (argc != 2 || strtol(argv[1], NULL, 10) != 7391) {
		puts("nothing here");
		return 29;
	}
	for (size_t i = 0; i < sizeof(hidden); i++)
		putchar(hidden[i] ^ 0x9c);
	putchar('\n');
	return 0;
}
