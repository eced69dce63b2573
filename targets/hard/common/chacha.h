/* chacha.h: the ChaCha permutation, for the generators' draws and for the targets with secrets. */
#ifndef CHACHA_H
#define CHACHA_H

#include <stdint.h>

/* The words that each quarter round mixes: four columns, then four diagonals. */
static const unsigned char chacha_lanes[8][4] = {
	{ 0, 4, 8, 12 },  { 1, 5, 9, 13 },  { 2, 6, 10, 14 }, { 3, 7, 11, 15 },
	{ 0, 5, 10, 15 }, { 1, 6, 11, 12 }, { 2, 7, 8, 13 },  { 3, 4, 9, 14 },
};

static inline void chacha_step(uint32_t *sum, uint32_t addend, uint32_t *turned, int bits)
{
	*sum += addend;
	*turned ^= *sum;
	*turned = *turned << bits | *turned >> (32 - bits);
}

/* Mixes x in place. Every step can be undone, so this alone hides nothing. */
static inline void chacha_permute(uint32_t x[16])
{
	for (int i = 0; i < 80; i++) {
		const unsigned char *lane = chacha_lanes[i % 8];

		chacha_step(&x[lane[0]], x[lane[1]], &x[lane[3]], 16);
		chacha_step(&x[lane[2]], x[lane[3]], &x[lane[1]], 12);
		chacha_step(&x[lane[0]], x[lane[1]], &x[lane[3]], 8);
		chacha_step(&x[lane[2]], x[lane[3]], &x[lane[1]], 7);
	}
}

/* Mixes x in place and adds its old value, which makes the function one-way. */
static inline void chacha_block(uint32_t x[16])
{
	uint32_t before[16];

	for (int i = 0; i < 16; i++)
		before[i] = x[i];
	chacha_permute(x);
	for (int i = 0; i < 16; i++)
		x[i] += before[i];
}

#endif
