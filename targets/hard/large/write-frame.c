/* write-frame TAG CRC_START A B C: prints the frame that holds the readings A, B and C. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

int main(int argc, char **argv)
{
	unsigned char packed[64];
	uLongf size = sizeof(packed);
	uint32_t words[4];

	if (argc != 6)
		return 2;
	for (int i = 0; i < 3; i++)
		words[i] = (uint32_t)strtoul(argv[3 + i], NULL, 10);
	words[3] = (uint32_t)crc32(strtoul(argv[2], NULL, 10), (Bytef *)words, 12);
	if (compress(packed, &size, (Bytef *)words, sizeof(words)) != Z_OK)
		return 1;
	fputs(argv[1], stdout);
	return fwrite(packed, 1, size, stdout) != size;
}
