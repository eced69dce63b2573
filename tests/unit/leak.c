#include "core/targets/leak.h"

#include "core/util/rng.h"
#include "tests/unit/unit.h"

#define BYTES(literal) (&(struct buf){ (char[]){ literal }, sizeof(literal) - 1 })

static void put32(struct buf *file, size_t at, uint32_t value)
{
	for (size_t i = 0; i < 4; i++)
		file->data[at + i] = (char)(value >> 8 * i);
}

static const char *macho_with_locals(uint32_t locals)
{
	char bytes[128] = { 0 };
	struct buf file = { bytes, sizeof(bytes) - 1 };

	put32(&file, 0, 0xfeedfacf);
	put32(&file, 16, 1);    /* one command: */
	put32(&file, 32, 0x0b); /* LC_DYSYMTAB */
	put32(&file, 36, 80);
	put32(&file, 44, locals);
	return leak_symbols(&file);
}

TEST(test_leak__short_name_counts_in_text)
{
	assert_true(leak_name(BYTES("\x01\0t01\0\x02"), "t01"));
	assert_true(leak_name(BYTES("\0usage: t01 KEY\0"), "t01"));
	assert_true(leak_name(BYTES("\0t01.c\0"), "t01"));
}

TEST(test_leak__short_name_in_machine_code_is_chance)
{
	/* test eax, eax; je +0x30; xor eax, eax */
	assert_false(leak_name(BYTES("\x85\xc0t01\xc0"), "t01"));
}

TEST(test_leak__name_counts_only_as_a_whole_word)
{
	assert_false(leak_name(BYTES("\0amazed mazes\0"), "maze"));
	assert_true(leak_name(BYTES("\0mazes and a maze\0"), "maze"));
	assert_true(leak_name(BYTES("\xff-I/home/me/study/targets\xff"), "/home/me/study"));
}

TEST(test_leak__macho_may_keep_only_the_marker_of_strip)
{
	assert_null(macho_with_locals(1));
	assert_string_equal(macho_with_locals(7), "a symbol table");
}

/* The sanitizers judge this one too. */
TEST(test_leak__damaged_headers_are_read_within_bounds)
{
	struct rng rng = rng_seeded(1, "leak");

	for (int round = 0; round < 500; round++) {
		struct buf file = BUF_INIT;
		const char *found;

		buf_adds(&file, round % 2 ? "\177ELF\2\1" : "\xcf\xfa\xed\xfe");
		for (size_t n = rng_below(&rng, 200); n; n--)
			buf_addc(&file, rng_below(&rng, 3) ? 0 : (int)rng_below(&rng, 256));
		found = leak_symbols(&file);
		assert_true(!found || strstr(found, "symbol"));
		buf_release(&file);
	}
}
