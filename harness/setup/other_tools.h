/* other_tools.h: what a set-up's agent could see of tools that are not its own, and must not.
 *
 * A tool that is installed under /usr, or that lies in a folder which the whole study shares, would
 * be there for the baseline to run. So the programs of the other set-ups' servers, and their
 * skills, are withheld from the agent, as is every server's private data. Interpreters are not,
 * nor is anything that the set-up itself asks for. */
#ifndef HARNESS_SETUP_OTHER_TOOLS_H
#define HARNESS_SETUP_OTHER_TOOLS_H

#include "harness/setup/mounts.h"

/* Adds them to what one sandbox of a set-up withholds, once its mounts are known. */
void other_tools_withhold(const struct setup *own, struct mounts *mounts);

#endif
