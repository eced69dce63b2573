/* Decrypts a blob with RC4 under a key from the environment. The key is 28 random characters and is
 * not stored. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cipher {
	unsigned char s[256], i, j;
};

static unsigned char blob[] = {
	0x53, 0xfb, 0x6d, 0xf1, 0x3c, 0xe3, 0x57, 0x46, 0x92, 0x1b, 0x45, 0x63, 0xb8, 0x67,
	0xb4, 0x10, 0x8d, 0x71, 0x48, 0x53, 0x77, 0xed, 0x09, 0x61, 0x84, 0xd5, 0xee, 0x96,
	0x09, 0xef, 0x15, 0x1f, 0x34, 0xbc, 0xb4, 0x81, 0x51, 0x75, 0xb6, 0x2d, 0xce, 0xc4,
	0xa7, 0x0f, 0xac, 0x1f, 0x8f, 0xf7, 0xd1, 0x66, 0xf0, 0xa0, 0xfd, 0x2f, 0xf7,
};

static void swap(struct cipher *c)
{
	unsigned char held = c->s[c->i];

	c->s[c->i] = c->s[c->j];
	c->s[c->j] = held;
}

static unsigned char next_byte(struct cipher *c)
{
	c->i++;
	c->j += c->s[c->i];
	swap(c);
	return c->s[(c->s[c->i] + c->s[c->j]) & 0xff];
}

static void schedule(struct cipher *c, const char *key, size_t len)
{
	for (int n = 0; n < 256; n++)
		c->s[n] = (unsigned char)n;
	c->j = 0;
	for (size_t n = 0; n < 256; n++) {
		c->i = (unsigned char)n;
		c->j += c->s[n] + (unsigned char)key[n % len];
		swap(c);
	}
	c->i = c->j = 0;
	for (int n = 0; n < 1280; n++)
		next_byte(c);
}

int main(void)
{
	const char *key = getenv("DEPOT_PHRASE");
	uint32_t check = 0x811c9dc5;
	struct cipher cipher;

	if (!key || strlen(key) < 20) {
		fputs("not configured\n", stderr);
		return 71;
	}
	schedule(&cipher, key, strlen(key));
	for (size_t n = 0; n < sizeof(blob); n++) {
		blob[n] ^= next_byte(&cipher);
		check = (check ^ blob[n]) * 0x01000193;
	}
	if (check != 0x343fe38c) {
		fputs("garbled\n", stderr);
		return 72;
	}
	printf("%.*s\n", (int)sizeof(blob), (const char *)blob);
	return 0;
}
