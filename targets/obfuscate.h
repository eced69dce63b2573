/* Light obfuscation for any C program, included ahead of its source by the `obfuscated` profile.
 * Every `if` and `while` decides through an opaque predicate and a dispatcher of its own, which
 * has arms that never run. Strings and constants stay readable. */

static volatile unsigned opaque_noise = 0x9d2c5681;

static inline __attribute__((always_inline)) int opaque_decide(unsigned truth, unsigned salt)
{
	/* Volatile, or the compiler would thread the jumps and undo all this. */
	volatile unsigned state = salt;

	for (;;) {
		unsigned x = opaque_noise;

		switch (state ^ salt) {
		case 0: /* x * (x + 1) is even */
			state = salt ^ ((x * (x + 1) & 1) ? 0x2b : 0x47 + 0x31 * truth);
			break;
		case 0x2b:
			opaque_noise = x ^ salt;
			state = salt ^ (0x78 - 0x31 * truth);
			break;
		case 0x47: /* no square leaves 2 when divided by 4 */
			return (x * x & 3) == 2;
		default:
			opaque_noise = x * 0x2545f491 + salt;
			return 1;
		}
	}
}

#define OPAQUE(...) opaque_decide(!!(__VA_ARGS__), (__COUNTER__ + 1u) * 0x9e3779b1u)
/* clang-format off */
#define if(...) if (OPAQUE(__VA_ARGS__))
#define while(...) while (OPAQUE(__VA_ARGS__))
/* clang-format on */
