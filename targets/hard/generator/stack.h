/* stack.h: the operations of the small stack language that the protected targets are written in.
 * Values are unsigned 32-bit numbers. A program is words between blanks, and # starts a comment:
 *
 *   12  0x0c    push a number              name:     a label
 *   $name       push a variable            ^name     jump to the label
 *   >name       pop into a variable        ?name     pop, and jump to the label if that was 0
 *
 * Any other word is one of the operations below. */
#ifndef STACK_H
#define STACK_H

/* X(name, values popped, effect). a is the lower of two popped values and b the top one. The first
 * five take an operand, n. */
#define STACK_OPERATIONS(X)                                         \
	X(push, 0, PUSH(n))                                         \
	X(load, 0, PUSH(variables[n]))                              \
	X(store, 1, variables[n] = b)                               \
	X(jump, 0, JUMP(n))                                         \
	X(unless, 1, if (!b) JUMP(n))                               \
	X(add, 2, PUSH((a ^ b) + 2 * (a & b)))                      \
	X(sub, 2, PUSH((a ^ b) - 2 * (~a & b)))                     \
	X(mul, 2, PUSH(a *b))                                       \
	X(div, 2, PUSH(b ? a / b : 0))                              \
	X(mod, 2, PUSH(b ? a % b : 0))                              \
	X(xor, 2, PUSH((a | b) - (a & b)))                          \
	X(or, 2, PUSH(a | b))                                       \
	X(shr, 2, PUSH(a >> (b & 31)))                              \
	X(rol, 2, PUSH(a << (b & 31) | a >> (-b & 31)))             \
	X(less, 2, PUSH(a < b))                                     \
	X(equal, 2, PUSH(a == b))                                   \
	X(byte, 0, PUSH((uint32_t)getchar()))                       \
	X(number, 0, if (scanf("%10u", &a) != 1) return 2; PUSH(a)) \
	X(print, 1, printf("%u\n", b))                              \
	X(exit, 1, return (int)b)

#define STACK_NAME(name, pops, effect) OP_##name,
enum operation {
	STACK_OPERATIONS(STACK_NAME) OP_COUNT
};

enum {
	STACK_VARIABLES = 32,
	STACK_DEPTH = 64
};

#define PUSH(value) (stack[top++] = (value))
#define POP(count)                                         \
	((count) > 0 ? (void)(b = stack[--top]) : (void)0, \
	 (count) > 1 ? (void)(a = stack[--top]) : (void)0)

/* The mask over the bytecode word at an address, so that equal instructions never look alike. */
#define STACK_MASK(address, key) ((((uint32_t)(address) + 1) * (key)) ^ ((key) >> (address) % 13))

#endif
