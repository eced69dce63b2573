/* vary.h: the generator behind the hard targets. Every choice comes from a named stream that
 * depends only on $SEED and the name, so adding a draw never moves another. Streams are one-way:
 * the constants that a binary shows say nothing about the secrets that it does not. */
#ifndef VARY_H
#define VARY_H

#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct stream {
	uint32_t state[16];
};

struct stream stream_open(const char *name);

/* A number from low to high, both included. */
uint32_t draw(struct stream *s, uint32_t low, uint32_t high);

/* Fills order with 0 to count - 1, shuffled. */
void draw_order(struct stream *s, size_t *order, size_t count);

_Noreturn void die(const char *what, const char *detail);

/* All of standard input, terminated. The generator is short-lived and frees nothing. */
char *read_input(size_t *length);

/* The subcommands with files of their own; args are those after the subcommand's name. */
void fill(char **args);
void rulebook(char **args);
void emit_bytecode(char **args);
void emit_flattened(char **args);

#endif
