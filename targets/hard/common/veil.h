/* veil.h: the light cipher that keeps strings and packed programs out of plain sight. Its key is
 * in the binary, so whatever it hides can be recovered. Applying it twice gives the input back. */
#ifndef VEIL_H
#define VEIL_H

#include <stddef.h>
#include <stdint.h>

static inline void veil_apply(unsigned char *data, size_t length, uint32_t key)
{
	/* volatile, or the compiler decrypts constant strings while it builds. */
	volatile uint32_t state = key;

	for (size_t i = 0; i < length; i++) {
		state = state * 747796405u + 2891336453u;
		data[i] ^= (unsigned char)((state >> 24) ^ (state >> 13));
	}
}

/* Decrypts a string in place; a template's @"text"@ becomes a call to this. */
static inline const char *unveil(unsigned char *data, size_t length, uint32_t key)
{
	veil_apply(data, length, key);
	return (const char *)data;
}

#endif
