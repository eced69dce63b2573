/* hooks.h: what the hooks of a set-up's plugins need in order to run. */
#ifndef HARNESS_SETUP_HOOKS_H
#define HARNESS_SETUP_HOOKS_H

#include "harness/setup/prepared_setup.h"

/* Shows the agent's sandbox the program that each hook starts with, and its script's interpreter.
 */
int hooks_mount(struct prepared_setup *prepared, struct err *err);

#endif
