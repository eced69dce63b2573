/* machine.c: interprets the program that `vary bytecode` wrote. */
#include "stack.h"
#include <stdint.h>
#include <stdio.h>

#include "program.inc"

#define JUMP(instruction) (address = 2 * (instruction))
#define HANDLER(name, pops, effect) \
	case CODE_##name:           \
		POP(pops);          \
		effect;             \
		break;

int main(void)
{
	uint32_t stack[STACK_DEPTH], variables[STACK_VARIABLES] = { 0 };
	uint32_t a = 0, b = 0, top = 0, address = 0;

	for (;;) {
		uint32_t head = words[address] ^ STACK_MASK(address, KEY);
		uint32_t n = (words[address + 1] ^ STACK_MASK(address + 1, KEY)) - head;

		address += 2;
		switch (head & 0xff) {
			STACK_OPERATIONS(HANDLER)
		default:
			return 3;
		}
	}
}
