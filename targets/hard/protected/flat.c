/* flat.c: the dispatcher around the cases that `vary flatten` wrote. */
#include "stack.h"
#include <stdint.h>
#include <stdio.h>

#define JUMP(to) (state = (to))

int main(void)
{
	/* volatile, or the compiler solves the predicates and restores the control flow. */
	volatile uint32_t state = 0, noise = 1;
	uint32_t stack[STACK_DEPTH], variables[STACK_VARIABLES] = { 0 };
	uint32_t a = 0, b = 0, n = 0, top = 0;

	for (;; noise = noise * 69069 + b) {
		switch (state) {
#include "program.inc"
		default:
			return 3;
		}
	}
}
