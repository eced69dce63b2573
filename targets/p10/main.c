/* Decrypts a note with an XTEA variant in CBC mode. The 128-bit key is random, comes as an argument
 * and is not stored. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DELTA 0x7c3a91e5u
#define CYCLES 40
#define BLOCKS 6

/* The first row is the initialisation vector. */
static const uint32_t sealed[1 + BLOCKS][2] = {
	{ 0x1badd00d, 0x6e0c47f2 }, { 0x7ae316cf, 0x99e7f1e6 }, { 0x8e29246a, 0xba453dd5 },
	{ 0xa7590bf5, 0x9d1f74cd }, { 0xbb9134c3, 0xd1ca12eb }, { 0x735b876c, 0x050b3a93 },
	{ 0xe6b01625, 0x882926a9 },
};

static int read_key(const char *text, uint32_t key[4])
{
	if (strlen(text) != 32 || strspn(text, "0123456789abcdefABCDEF") != 32)
		return 0;
	for (size_t i = 0; i < 4; i++) {
		char word[9] = { 0 };

		memcpy(word, text + 8 * i, 8);
		key[i] = (uint32_t)strtoul(word, NULL, 16);
	}
	return 1;
}

static void decrypt(uint32_t v[2], const uint32_t key[4])
{
	uint32_t sum = DELTA * CYCLES;

	for (int i = 0; i < CYCLES; i++) {
		v[1] -= (((v[0] << 4) ^ (v[0] >> 5)) + v[0]) ^ (sum + key[(sum >> 11) & 3]);
		sum -= DELTA;
		v[0] -= (((v[1] << 4) ^ (v[1] >> 5)) + v[1]) ^ (sum + key[sum & 3]);
	}
}

int main(int argc, char **argv)
{
	char note[8 * BLOCKS + 1] = { 0 };
	uint32_t key[4];

	if (argc != 2 || !read_key(argv[1], key)) {
		fputs("malformed\n", stderr);
		return 81;
	}
	for (int block = 0; block < BLOCKS; block++) {
		uint32_t v[2] = { sealed[block + 1][0], sealed[block + 1][1] };

		decrypt(v, key);
		for (int i = 0; i < 8; i++)
			note[8 * block + i] =
				(char)((v[i / 4] ^ sealed[block][i / 4]) >> (24 - 8 * (i % 4)));
	}
	if (memcmp(note, "MEMO", 4) != 0) {
		fputs("still shut\n", stderr);
		return 82;
	}
	puts(note + 4);
	return 0;
}
