/* seal PASSPHRASE [MESSAGE]: prints the digest, XORed with the message, as members of a C array. */
#include "lock.h"
#include <stdio.h>

int main(int argc, char **argv)
{
	const char *message = argc > 2 ? argv[2] : "";
	unsigned char digest[64];

	if (argc < 2 || strlen(argv[1]) != PASSPHRASE_LENGTH)
		return 2;
	lock_digest(argv[1], digest);
	for (size_t i = 0; i < sizeof(digest); i++)
		printf("%u,", digest[i] ^ (i < strlen(message) ? (unsigned char)message[i] : 0));
	return 0;
}
