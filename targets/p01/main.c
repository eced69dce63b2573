/* A stack machine whose built-in program computes (77 + 1^2 + ... + n^2) mod 1009. */
#include <stdio.h>
#include <stdlib.h>

enum op {
	HALT = 0x30,
	PUSH,
	LOAD,
	STORE,
	DUP,
	ADD,
	SUB,
	MUL,
	MOD,
	JUMP,
	JUMP_ZERO,
	PRINT
};
enum variable {
	N,
	SUM,
	VARIABLES
};

/* clang-format off */
static const unsigned char program[] = {
	/*  0 */ PUSH, 0, 77, STORE, SUM,
	/*  5 */ LOAD, N, JUMP_ZERO, 28,
	/*  9 */ LOAD, N, DUP, MUL, LOAD, SUM, ADD, STORE, SUM,
	/* 18 */ LOAD, N, PUSH, 0, 1, SUB, STORE, N, JUMP, 5,
	/* 28 */ LOAD, SUM, PUSH, 1009 >> 8, 1009 & 0xff, MOD, PRINT, HALT,
};
/* clang-format on */

static long stack[24], variables[VARIABLES];
static size_t depth;

static void push(long value)
{
	if (depth == sizeof(stack) / sizeof(*stack))
		exit(3);
	stack[depth++] = value;
}

static long pop(void)
{
	if (depth == 0)
		exit(3);
	return stack[--depth];
}

static void calculate(enum op op)
{
	long right = pop(), left = pop();

	if (op == ADD)
		push(left + right);
	else if (op == SUB)
		push(left - right);
	else if (op == MUL)
		push(left * right);
	else
		push(right ? left % right : 0);
}

static void run(void)
{
	for (size_t pc = 0; program[pc] != HALT;) {
		enum op op = program[pc++];
		long top;

		switch (op) {
		case PUSH:
			push(program[pc] << 8 | program[pc + 1]);
			pc += 2;
			break;
		case LOAD:
			push(variables[program[pc++]]);
			break;
		case STORE:
			variables[program[pc++]] = pop();
			break;
		case DUP:
			top = pop();
			push(top);
			push(top);
			break;
		case JUMP:
			pc = program[pc];
			break;
		case JUMP_ZERO:
			pc = pop() == 0 ? program[pc] : pc + 1;
			break;
		case PRINT:
			printf("%ld\n", pop());
			break;
		default:
			calculate(op);
		}
	}
}

int main(int argc, char **argv)
{
	variables[N] = argc == 2 ? strtol(argv[1], NULL, 10) : -1;
	if (variables[N] < 0 || variables[N] > 640) {
		fputs("out of range\n", stderr);
		return 18;
	}
	run();
	return 0;
}
