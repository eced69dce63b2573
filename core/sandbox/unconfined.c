/* The back end that confines nothing: real folders, and limits kept by looking. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/os.h"
#include "core/sandbox/backend.h"
#include "core/util/text.h"

static char *find_program(const struct sandbox *box, const struct proc_spec *spec)
{
	const char *search = SANDBOX_PATH;

	if (strchr(spec->argv[0], '/'))
		return path_join(box->dirs[SANDBOX_TASK], spec->argv[0]);
	for (size_t i = 0; spec->env[i]; i++)
		if (text_starts(spec->env[i], "PATH="))
			search = spec->env[i] + strlen("PATH=");
	return path_which(spec->argv[0], search);
}

int unconfined_start(struct sandbox *box, const char *const *wrapper, const struct proc_spec *spec,
		     struct proc *proc, struct err *err)
{
	char *program = find_program(box, spec);
	struct proc_spec wrapped = *spec;
	struct strvec argv = STRVEC_INIT;
	int rc;

	if (!program)
		return err_set(err, ERR_MISSING, "cannot run %s: it is not on the sandbox's PATH",
			       spec->argv[0]);
	strvec_push_all(&argv, wrapper);
	strvec_take(&argv, program);
	strvec_push_all(&argv, spec->argv + 1);
	wrapped.argv = argv.v;
	wrapped.dir = box->dirs[SANDBOX_TASK];
	rc = proc_start(proc, &wrapped, err);
	box->pid = proc->pid;
	strvec_release(&argv);
	return rc;
}

void unconfined_measure(struct sandbox *box, struct usage *usage)
{
	char *mark = xformat("HOME=%s", box->dirs[SANDBOX_HOME]);
	pid_t *pids;
	size_t count = os_find_marked(mark, &pids);

	usage->processes += (long long)count;
	for (size_t i = 0; i < count; i++)
		usage->memory_mib += os_memory_mib("", pids[i], usage->exact);
	free(pids);
	free(mark);
}

void unconfined_interrupt(struct sandbox *box)
{
	kill(box->pid, SIGINT);
}

bool unconfined_launched(struct sandbox *box)
{
	return box->pid > 0;
}

static int start(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		 struct err *err)
{
	return unconfined_start(box, NULL, spec, proc, err);
}

const struct backend sandbox_unconfined = {
	.name = "none",
	.start = start,
	.measure = unconfined_measure,
	.interrupt = unconfined_interrupt,
	.launched = unconfined_launched,
};
