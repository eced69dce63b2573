/* protect.c: two ways to hide a program in the language of stack.h, read from standard input.
 * `vary bytecode` writes the tables that machine.c interprets; `vary flatten` writes the cases of
 * the dispatcher in flat.c. */
#include "stack.h"
#include "vary.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MAX_WORDS = 1024
};

#define STACK_ROW(name, pops, effect) { #name, pops, #effect },
static const struct {
	const char *name;
	int pops;
	const char *effect;
} operations[] = { STACK_OPERATIONS(STACK_ROW) };

struct names {
	const char *name[MAX_WORDS];
	size_t count;
};

struct program {
	struct {
		enum operation op;
		uint32_t operand; /* for a jump, the index of an instruction */
	} code[MAX_WORDS];
	size_t count;
};

static uint32_t intern(struct names *names, const char *name)
{
	size_t i = 0;

	while (i < names->count && strcmp(names->name[i], name) != 0)
		i++;
	if (i == names->count)
		names->name[names->count++] = name;
	return (uint32_t)i;
}

static enum operation operation_of(const char *word)
{
	static const char sigils[] = "$>^?";
	const char *sigil = strchr(sigils, word[0]);

	if (isdigit((unsigned char)word[0]))
		return OP_push;
	if (sigil)
		return (enum operation)(OP_load + (sigil - sigils));
	for (int op = OP_unless + 1; op < OP_COUNT; op++)
		if (strcmp(word, operations[op].name) == 0)
			return (enum operation)op;
	die("unknown word", word);
}

static int is_jump(enum operation op)
{
	return op == OP_jump || op == OP_unless;
}

static char *read_without_comments(void)
{
	size_t length;
	char *text = read_input(&length);

	for (char *c = text; (c = strchr(c, '#'));)
		memset(c, ' ', strcspn(c, "\n"));
	return text;
}

static void assemble(struct program *p)
{
	static struct names variables, labels;
	static uint32_t after_label[MAX_WORDS]; /* 1 + its instruction, or 0 while undefined */

	for (char *w = strtok(read_without_comments(), " \t\n"); w; w = strtok(NULL, " \t\n")) {
		char *last = w + strlen(w) - 1;
		enum operation op;

		if (p->count + labels.count + 1 >= MAX_WORDS || variables.count >= STACK_VARIABLES)
			die("the program is too large at", w);
		if (*last == ':') {
			*last = '\0';
			after_label[intern(&labels, w)] = (uint32_t)p->count + 1;
			continue;
		}
		op = p->code[p->count].op = operation_of(w);
		if (op == OP_push)
			p->code[p->count].operand = (uint32_t)strtoul(w, NULL, 0);
		else if (op <= OP_unless)
			p->code[p->count].operand =
				intern(is_jump(op) ? &labels : &variables, w + 1);
		p->count++;
	}
	for (size_t i = 0; i < p->count; i++) {
		uint32_t *operand = &p->code[i].operand;

		if (!is_jump(p->code[i].op))
			continue;
		if (!after_label[*operand])
			die("no such label", labels.name[*operand]);
		*operand = after_label[*operand] - 1;
	}
}

/* An instruction is two masked words. Opcodes are drawn, and all unused bits are noise. */
void emit_bytecode(char **args)
{
	static struct program p;
	struct stream s = stream_open("bytecode");
	uint32_t key = draw(&s, 1u << 31, UINT32_MAX) | 1;
	size_t opcodes[256];

	(void)args;
	assemble(&p);
	draw_order(&s, opcodes, COUNT(opcodes));
	for (int op = 0; op < OP_COUNT; op++)
		printf("#define CODE_%s %zu\n", operations[op].name, opcodes[op]);
	printf("#define KEY %uu\nstatic const uint32_t words[] = {\n", key);
	for (size_t i = 0; i < p.count; i++) {
		enum operation op = p.code[i].op;
		uint32_t head = draw(&s, 0, 0xffffff) << 8 | (uint32_t)opcodes[op];
		uint32_t operand = op <= OP_unless ? p.code[i].operand : draw(&s, 0, UINT32_MAX);

		printf("\t%uu, %uu,\n", head ^ STACK_MASK(2 * i, key),
		       (operand + head) ^ STACK_MASK(2 * i + 1, key));
	}
	printf("};\n");
}

/* Operands and successors are stored relative to the dispatcher's state, and each case ends on
 * a test that always holds, whose other branch leads to some other case. */
static void print_case(struct stream *s, const struct program *p, const uint32_t *states, size_t i)
{
	static const char *const always[] = {
		"noise * (noise + 1) % 2 == 0",
		"noise * noise % 4 < 2",
		"(noise | 1) * (noise | 1) % 8 == 1",
		"(noise * noise & 7) != 5",
	};
	enum operation op = p->code[i].op;
	uint32_t operand = is_jump(op) ? states[p->code[i].operand] : p->code[i].operand;
	uint32_t astray = states[draw(s, 0, (uint32_t)p->count - 1)];

	printf("case %uu:\n", states[i]);
	if (op <= OP_unless)
		printf("\tn = state ^ %uu;\n", states[i] ^ operand);
	printf("\tstate += %s ? %uu : %uu;\n", always[draw(s, 0, COUNT(always) - 1)],
	       states[i + 1] - states[i], astray - states[i]);
	printf("\tPOP(%d);\n\t%s;\n\tbreak;\n", operations[op].pops, operations[op].effect);
}

void emit_flattened(char **args)
{
	static struct program p;
	static uint32_t states[MAX_WORDS + 1];
	static size_t order[MAX_WORDS];
	struct stream s = stream_open("flatten");

	(void)args;
	assemble(&p);
	/* The low bits make the states distinct. State 0 is the start. */
	draw_order(&s, order, MAX_WORDS);
	for (size_t i = 1; i <= p.count; i++)
		states[i] = draw(&s, 1, UINT32_MAX / MAX_WORDS) * MAX_WORDS + (uint32_t)order[i];
	draw_order(&s, order, p.count);
	for (size_t i = 0; i < p.count; i++)
		print_case(&s, &p, states, order[i]);
}
