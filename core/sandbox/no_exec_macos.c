/* macOS allows no second profile inside sandbox-exec, so the limits of no_exec.c are all
 * there is. */
#include "core/sandbox/no_exec.h"

#include <unistd.h>

#include "core/util/err.h"

const char *const no_exec_link_options[] = { NULL };

int no_exec_enter(const char *path, const char *const *argv, struct err *err)
{
	execv(path, (char *const *)argv);
	return err_sys(err, "cannot run %s", path);
}
