#include "core/os/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/os.h"
#include "core/os/proc.h"
#include "core/util/clock.h"
#include "core/util/rng.h"

/* No larger than the least PIPE_BUF, so that writes from several children never mingle. */
struct chore {
	pid_t group;
	bool done;
	char folder[500];
};

static int pipe_to_janitor = -1;

/* Returns whether there were any. */
static bool kill_marked(const char *setting)
{
	pid_t *pids;
	size_t count = os_find_marked(setting, &pids);

	for (size_t i = 0; i < count; i++)
		kill(pids[i], SIGKILL);
	free(pids);
	return count > 0;
}

static void clear_folder(const char *folder)
{
	char *home = xformat("%s/home", folder), *mark = xformat("HOME=%s", home);

	for (int round = 0; round < 100 && fs_exists(home) && kill_marked(mark); round++)
		clock_sleep(0.01);
	for (int round = 0; round < 20 && fs_remove(folder) < 0; round++)
		clock_sleep(0.05); /* a dying process may still be writing */
	free(mark);
	free(home);
}

static _Noreturn void serve(void)
{
	struct chore *chores = NULL, chore;
	size_t count = 0;

	while (read(STDIN_FILENO, &chore, sizeof(chore)) == sizeof(chore)) {
		if (!chore.done)
			*PUSH(chores, count) = chore;
		for (size_t i = count; chore.done && i--;)
			if (chores[i].group == chore.group &&
			    !strcmp(chores[i].folder, chore.folder))
				chores[i] = chores[--count];
	}
	for (size_t i = 0; i < count; i++)
		if (chores[i].group)
			kill(-chores[i].group, SIGKILL);
	for (size_t i = 0; i < count; i++)
		if (!chores[i].group)
			clear_folder(chores[i].folder);
	_exit(0);
}

int janitor_start(struct err *err)
{
	int ends[2];
	pid_t pid;

	if (pipe_to_janitor >= 0)
		return 0;
	if (proc_pipe(ends, err) < 0)
		return -1;
	pid = fork();
	if (pid == 0) {
		setsid();
		signal(SIGINT, SIG_IGN);
		signal(SIGTERM, SIG_IGN);
		signal(SIGHUP, SIG_IGN);
		dup2(ends[0], STDIN_FILENO);
		os_close_from(STDOUT_FILENO);
		serve();
	}
	close(ends[0]);
	if (pid < 0) {
		close(ends[1]);
		return err_sys(err, "cannot start a process");
	}
	pipe_to_janitor = ends[1];
	return 0;
}

static void tell(pid_t group, const char *folder, bool done)
{
	struct chore chore;

	memset(&chore, 0, sizeof(chore));
	chore.group = group;
	chore.done = done;
	memcpy(chore.folder, folder, strlen(folder));
	fs_write_fd(pipe_to_janitor, &chore, sizeof(chore));
}

void janitor_watch_group(pid_t group)
{
	tell(group, "", false);
}

void janitor_forget_group(pid_t group)
{
	tell(group, "", true);
}

char *scratch_new(struct err *err)
{
	char *parent = path_real(os_temporary_dir()), *path, name[17];

	rng_token(name, sizeof(name));
	path = path_join(parent, name);
	errno = ENAMETOOLONG;
	if (strlen(path) < sizeof(((struct chore *)0)->folder) && janitor_start(err) == 0) {
		tell(0, path, false); /* first, so that there is no moment when it is unlisted */
		if (mkdir(path, 0700) == 0) {
			free(parent);
			return path;
		}
	}
	err_sys(err, "cannot make a temporary folder in %s", parent);
	free(parent);
	free(path);
	return NULL;
}

void scratch_free(char *path)
{
	if (!path)
		return;
	clear_folder(path);
	tell(0, path, true);
	free(path);
}
