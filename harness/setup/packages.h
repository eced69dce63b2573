/* packages.h: servers whose command starts with npx or uvx.
 *
 * Those would download at every start, and a sandbox has no network. So the package is installed
 * once below runs/, as `prepare` would do it, and each run starts the installed program. */
#ifndef HARNESS_SETUP_PACKAGES_H
#define HARNESS_SETUP_PACKAGES_H

#include "core/study/study.h"

#define PACKAGES_FOLDER "packages"

struct prepared_setup;

/* All zero for any other server. */
struct package {
	const char *dir;       /* what was installed */
	const char *program;   /* in there */
	const char *version;   /* "NAME VERSION" */
	size_t first_argument; /* the place in the command of the program's own */
};

bool package_is_asked(const struct mcp_server *server);

/* True if there is nothing left to download. */
bool packages_are_fetched(struct prepared_setup *prepared);

/* Installs what is not there yet, and fills prepared->packages. */
int packages_fetch(struct prepared_setup *prepared, struct err *err);

#endif
