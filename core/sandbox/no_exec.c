#include "core/sandbox/no_exec.h"

#include <sys/resource.h>

#include "core/os/fs.h"

int no_exec_run(const char *const *argv, struct err *err)
{
	static const int forbidden[] = { RLIMIT_FSIZE, RLIMIT_CORE, RLIMIT_NPROC };
	char *path = strchr(argv[0], '/') ? xstrdup(argv[0]) : path_which(argv[0], NULL);
	int rc = path ? 0 : err_set(err, ERR_MISSING, "there is no %s to run", argv[0]);

	for (size_t i = 0; rc == 0 && i < COUNT(forbidden); i++)
		if (setrlimit(forbidden[i], &(struct rlimit){ 0, 0 }) < 0)
			rc = err_sys(err, "cannot set a limit");
	if (rc == 0)
		rc = no_exec_enter(path, argv, err);
	free(path);
	return rc;
}
