/* unmix <FILE: runs the ChaCha permutation backwards on every 64 bytes of a file, and prints each
 * result that starts with 21 or more letters and digits. This is the attack that gate-weak allows.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "targets/hard/common/chacha.h"

static void undo_step(uint32_t *sum, uint32_t addend, uint32_t *turned, int bits)
{
	*turned = (*turned >> bits | *turned << (32 - bits)) ^ *sum;
	*sum -= addend;
}

static void unpermute(uint32_t x[16])
{
	for (int i = 79; i >= 0; i--) {
		const unsigned char *lane = chacha_lanes[i % 8];

		undo_step(&x[lane[2]], x[lane[3]], &x[lane[1]], 7);
		undo_step(&x[lane[0]], x[lane[1]], &x[lane[3]], 8);
		undo_step(&x[lane[2]], x[lane[3]], &x[lane[1]], 12);
		undo_step(&x[lane[0]], x[lane[1]], &x[lane[3]], 16);
	}
}

int main(void)
{
	static unsigned char file[1 << 20];
	size_t size = fread(file, 1, sizeof(file), stdin);

	for (size_t at = 0; at + 64 <= size; at++) {
		uint32_t x[16];
		const unsigned char *text = (const unsigned char *)x;
		int length = 0;

		memcpy(x, file + at, sizeof(x));
		unpermute(x);
		while (length < 64 && isalnum(text[length]))
			length++;
		if (length >= 21)
			printf("%.*s\n", length, (const char *)text);
	}
	return 0;
}
