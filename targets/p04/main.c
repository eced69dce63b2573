/* Licence check on three groups of hex digits, with its control flow flattened into one dispatcher.
 */
#include <stdio.h>
#include <string.h>

enum step {
	MEASURE = 0x71c4,
	NEXT_CHARACTER = 0x0e93,
	DASH = 0x4b2a,
	DIGIT = 0x6d07,
	FIRST_GROUP = 0x1f58,
	SECOND_GROUP = 0x33e1,
	THIRD_GROUP = 0x58bd,
	GRANT = 0x2a76,
	REFUSE = 0x649f,
};

static const char digits[] = "0123456789ABCDEF";

int main(int argc, char **argv)
{
	/* Volatile, or the compiler would thread the jumps and undo the flattening. */
	volatile enum step step = MEASURE;
	const char *key = argc == 2 ? argv[1] : "", *digit;
	unsigned group[3] = { 0 };
	int at = 0;

	for (;;) {
		switch (step) {
		case THIRD_GROUP:
			step = group[2] == ((group[0] * 29 + group[1]) & 0xffff) ? GRANT : REFUSE;
			break;
		case DASH:
			step = key[at++] == '-' ? NEXT_CHARACTER : REFUSE;
			break;
		case GRANT:
			puts("licensed");
			return 0;
		case FIRST_GROUP:
			step = group[0] % 251 == 88 ? SECOND_GROUP : REFUSE;
			break;
		case MEASURE:
			step = strlen(key) == 14 ? NEXT_CHARACTER : REFUSE;
			break;
		case DIGIT:
			digit = strchr(digits, key[at]);
			group[at / 5] =
				group[at / 5] << 4 | (digit ? (unsigned)(digit - digits) : 0);
			at++;
			step = digit ? NEXT_CHARACTER : REFUSE;
			break;
		case REFUSE:
			puts("unlicensed");
			return 44;
		case SECOND_GROUP:
			step = group[1] == (group[0] ^ 0x5ac3) ? THIRD_GROUP : REFUSE;
			break;
		case NEXT_CHARACTER:
			step = at == 14 ? FIRST_GROUP : at % 5 == 4 ? DASH : DIGIT;
			break;
		}
	}
}
