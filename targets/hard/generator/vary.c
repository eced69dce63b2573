/* vary.c: the seeded streams, and the subcommands that recipes call through draw.sh. */
#include "vary.h"
#include "chacha.h"
#include "veil.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void die(const char *what, const char *detail)
{
	fprintf(stderr, "vary: %s: %s\n", what, detail);
	exit(1);
}

struct stream stream_open(const char *name)
{
	const char *text = getenv("SEED");
	struct stream s = { { 0 } };
	uint64_t seed;

	if (!text)
		die("not set", "SEED");
	if (strlen(name) > 48)
		die("name too long", name);
	seed = strtoull(text, NULL, 10);
	s.state[1] = 0x76617279;
	s.state[2] = (uint32_t)seed;
	s.state[3] = (uint32_t)(seed >> 32);
	for (size_t i = 0; name[i]; i++)
		s.state[4 + i / 4] |= (uint32_t)(unsigned char)name[i] << i % 4 * 8;
	return s;
}

uint32_t draw(struct stream *s, uint32_t low, uint32_t high)
{
	struct stream block = *s;
	uint64_t wide;

	s->state[0]++;
	chacha_block(block.state);
	wide = (uint64_t)block.state[0] << 32 | block.state[1];
	return low + (uint32_t)(wide % ((uint64_t)high - low + 1));
}

void draw_order(struct stream *s, size_t *order, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		size_t j = draw(s, 0, (uint32_t)i);

		order[i] = i;
		order[i] = order[j];
		order[j] = i;
	}
}

char *read_input(size_t *length)
{
	enum {
		LIMIT = 1 << 24
	};
	char *data = calloc(LIMIT + 1, 1);

	if (!data || (*length = fread(data, 1, LIMIT, stdin)) == LIMIT)
		die("cannot hold", "standard input");
	return data;
}

static uint32_t argument(const char *text)
{
	return (uint32_t)strtoul(text, NULL, 0);
}

/* numbers NAME COUNT LOW HIGH */
static void numbers(char **args)
{
	struct stream s = stream_open(args[0]);

	for (uint32_t left = argument(args[1]); left > 0; left--)
		printf("%u%c", draw(&s, argument(args[2]), argument(args[3])),
		       left > 1 ? ' ' : '\n');
}

/* text NAME LENGTH ALPHABET...: the alphabets take turns. */
static void text(char **args)
{
	struct stream s = stream_open(args[0]);
	char **alphabet = args + 2;

	for (uint32_t left = argument(args[1]); left > 0; left--) {
		putchar((*alphabet)[draw(&s, 0, (uint32_t)strlen(*alphabet) - 1)]);
		if (!*++alphabet)
			alphabet = args + 2;
	}
}

/* veil KEY: standard input as the members of a C array, encrypted as veil.h reads it. */
static void veil(char **args)
{
	size_t length;
	unsigned char *data = (unsigned char *)read_input(&length);

	veil_apply(data, length, argument(args[0]));
	for (size_t i = 0; i < length; i++)
		printf("%u,%s", data[i], i % 24 == 23 ? "\n" : "");
}

/* wipe TEXT: copies standard input with every TEXT overwritten by zeros. */
static void wipe(char **args)
{
	size_t length, size = strlen(args[0]);
	char *data = read_input(&length);

	for (size_t i = 0; i + size <= length; i++)
		if (data[i] == args[0][0] && memcmp(data + i, args[0], size) == 0)
			memset(data + i, 0, size);
	fwrite(data, 1, length, stdout);
}

static const struct {
	const char *name;
	int least_args;
	void (*run)(char **args);
} subcommands[] = {
	{ "numbers", 4, numbers },
	{ "text", 3, text },
	{ "veil", 1, veil },
	{ "wipe", 1, wipe },
	{ "fill", 0, fill },
	{ "rulebook", 5, rulebook },
	{ "bytecode", 0, emit_bytecode },
	{ "flatten", 0, emit_flattened },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < COUNT(subcommands); i++) {
		if (strcmp(argv[1], subcommands[i].name) != 0)
			continue;
		if (argc - 2 < subcommands[i].least_args)
			die("too few arguments", argv[1]);
		subcommands[i].run(argv + 2);
		return fflush(stdout) != 0;
	}
	die("unknown subcommand", argc > 1 ? argv[1] : "");
}
