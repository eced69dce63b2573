/* macOS allows no second profile inside sandbox-exec, so the limits of seal.c are all there is. */
#include "core/sandbox/no_exec.h"

#include <unistd.h>

#include "core/util/err.h"

const char *const seal_link_options[] = { NULL };

int seal_enter(const char *path, const char *const *argv, struct err *err)
{
	execv(path, (char *const *)argv);
	return err_sys(err, "cannot run %s", path);
}
