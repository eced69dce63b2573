#include "core/os/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/os/os.h"
#include "core/os/signals.h"
#include "core/util/clock.h"

#define READ_BYTES 65536
#define PIPE_HOLDS 4096 /* bytes, at least, before a writer has to wait */
#define WATCH_SECONDS 0.05

#ifdef __APPLE__
extern char **environ;
#define vfork fork
#endif

int proc_pipe(int ends[2], struct err *err)
{
	if (pipe(ends) < 0)
		return err_sys(err, "cannot make a pipe");
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return 0;
}

static int fill_pipe(const void *data, size_t len)
{
	struct err ignored;
	int ends[2];

	if (proc_pipe(ends, &ignored) < 0)
		return -1;
	if (fs_write_fd(ends[1], data, len) < 0)
		fs_close(&ends[0]);
	fs_close(&ends[1]);
	return ends[0];
}

static int fill_file(const void *data, size_t len)
{
	int fd = os_nameless_file();

	if (fd >= 0 && (fs_write_fd(fd, data, len) < 0 || lseek(fd, 0, SEEK_SET) < 0))
		fs_close(&fd);
	return fd;
}

int proc_bytes_fd(const void *data, size_t len, struct err *err)
{
	int fd = len <= PIPE_HOLDS ? fill_pipe(data, len) : fill_file(data, len);

	return fd < 0 ? err_sys(err, "cannot hold %zu bytes for a program", len) : fd;
}

/* Makes fds[i] descriptor i, and closes all others. The last, for errors, closes on exec. */
static int arrange(int *fds, int count)
{
	for (int i = 0; i < count; i++) {
		if (fds[i] < count)
			fds[i] = fcntl(fds[i], F_DUPFD, count); /* out of the way of dup2 */
		if (fds[i] < 0)
			return -1;
	}
	for (int i = 0; i < count; i++)
		if (dup2(fds[i], i) < 0)
			return -1;
	fds[count - 1] = count - 1;
	os_close_from(count);
	return fcntl(count - 1, F_SETFD, FD_CLOEXEC);
}

static _Noreturn void become(const char *program, const struct proc_spec *spec, int *fds, int count)
{
	static const int changed[] = {
		SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGCHLD
	};
	sigset_t none;
	int cause;

	setsid();
	janitor_watch_group(getpid());
	if (spec->expendable)
		os_be_expendable();
	for (size_t i = 0; i < COUNT(changed); i++)
		signal(changed[i], SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (arrange(fds, count) == 0 && (!spec->dir || chdir(spec->dir) == 0))
		execve(program, (char **)spec->argv, spec->env ? (char **)spec->env : environ);
	cause = errno;
	fs_write_fd(fds[count - 1], &cause, sizeof(cause));
	_exit(127);
}

/* Makes a pipe from which we read, without blocking, what the child writes. */
static int open_output(int *ours, int *childs, struct err *err)
{
	int ends[2];

	if (proc_pipe(ends, err) < 0)
		return -1;
	*ours = ends[0];
	*childs = ends[1];
	fcntl(*ours, F_SETFL, O_NONBLOCK);
	return 0;
}

/* Opens the child's standard descriptors in `fds`, and their other ends in `proc`. */
static int open_streams(struct proc *proc, const struct proc_spec *spec, int *fds, struct err *err)
{
	int ends[2];

	if (!spec->talk) {
		fds[0] = proc_bytes_fd(spec->input, spec->input_len, err);
	} else if (proc_pipe(ends, err) == 0) {
		fds[0] = ends[0];
		proc->in = ends[1];
	}
	if (fds[0] < 0 || open_output(&proc->out, &fds[1], err) < 0)
		return -1;
	if (!spec->merge_err)
		return open_output(&proc->err, &fds[2], err);
	fds[2] = fcntl(fds[1], F_DUPFD_CLOEXEC, 0);
	return fds[2] < 0 ? err_sys(err, "cannot copy a descriptor") : 0;
}

/* vfork, since copying our memory would be a fifth of what a short run costs; posix_spawn cannot
 * tell the janitor. The child shares that memory until exec, so it runs no signal handler and
 * changes nothing but `fds`. */
static pid_t fork_and_become(const char *program, const struct proc_spec *spec, int *fds, int count)
{
	sigset_t all, before;
	pid_t pid;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
	if (pid == 0)
		become(program, spec, fds, count); /* NOLINT(clang-analyzer-unix.Vfork) */
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return pid;
}

static int spawn(struct proc *proc, const char *program, const struct proc_spec *spec,
		 const int standard[3], struct err *err)
{
	int count = 3 + (int)spec->fd_count + 1, failure[2], cause, rc = 0, *fds;

	if (proc_pipe(failure, err) < 0)
		return -1;
	fds = xcalloc((size_t)count, sizeof(*fds));
	for (int i = 0; i < count - 1; i++)
		fds[i] = i < 3 ? standard[i] : spec->fds[i - 3];
	fds[count - 1] = failure[1];
	proc->pid = fork_and_become(program, spec, fds, count);
	if (proc->pid < 0)
		rc = err_sys(err, "cannot start a process");
	close(failure[1]);
	if (read(failure[0], &cause, sizeof(cause)) == sizeof(cause))
		rc = err_set(err, ERR_MISSING, "cannot run %s: %s", spec->argv[0], strerror(cause));
	close(failure[0]);
	free(fds);
	return rc;
}

int proc_start(struct proc *proc, const struct proc_spec *spec, struct err *err)
{
	const char *name = spec->argv[0];
	char *program = strchr(name, '/') ? xstrdup(name) : path_which(name, NULL);
	int fds[3] = { -1, -1, -1 }, rc = -1;

	*proc = PROC_INIT;
	signals_watch_children();
	if (!program)
		err_set(err, ERR_MISSING, "cannot run %s: it is not on the PATH", name);
	else if (janitor_start(err) == 0 && open_streams(proc, spec, fds, err) == 0)
		rc = spawn(proc, program, spec, fds, err);
	for (int i = 0; i < 3; i++)
		fs_close(&fds[i]);
	if (rc < 0)
		proc_finish(proc);
	free(program);
	return rc;
}

/* The group is killed before its leader is reaped, while its id can belong to nobody else. */
static void reap(struct proc *proc)
{
	int status = 0;

	kill(-proc->pid, SIGKILL);
	janitor_forget_group(proc->pid);
	while (waitpid(proc->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	proc->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	proc->ended = true;
}

bool proc_ended(struct proc *proc)
{
	siginfo_t info = { 0 };

	if (!proc->ended &&
	    waitid(P_PID, (id_t)proc->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid)
		reap(proc);
	return proc->ended;
}

void proc_kill(struct proc *proc)
{
	if (proc->pid > 0 && !proc->ended)
		reap(proc);
}

void proc_finish(struct proc *proc)
{
	proc_kill(proc);
	fs_close(&proc->in);
	fs_close(&proc->out);
	fs_close(&proc->err);
}

size_t proc_read(int *fd, struct buf *out)
{
	char block[READ_BYTES];
	ssize_t got = *fd < 0 ? 0 : read(*fd, block, sizeof(block));

	if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
		fs_close(fd);
	if (got <= 0)
		return 0;
	buf_add(out, block, (size_t)got);
	return (size_t)got;
}

void proc_result_release(struct proc_result *result)
{
	buf_release(&result->out);
	buf_release(&result->err);
	*result = PROC_RESULT_INIT;
}

static bool cut_at(struct buf *output, size_t max)
{
	if (!max || output->len <= max)
		return false;
	buf_set_len(output, max);
	return true;
}

int proc_collect(struct proc *proc, const struct proc_spec *spec, const char *(*watch)(void *),
		 void *context, struct proc_result *result, struct err *err)
{
	double start = clock_awake(), watched = start;
	int rc = 0;

	*result = PROC_RESULT_INIT;
	while (!result->stopped && (rc = signals_check(err)) == 0) {
		struct pollfd fds[3] = { { proc->out, POLLIN }, { proc->err, POLLIN } };
		bool ended = proc_ended(proc); /* asked first, so that no last output is missed */
		size_t got =
			proc_read(&proc->out, &result->out) + proc_read(&proc->err, &result->err);
		double now = clock_awake();

		if (cut_at(&result->out, spec->max_output) ||
		    cut_at(&result->err, spec->max_output)) {
			result->stopped = "output";
		} else if (ended && !got) {
			break;
		} else if (!ended && spec->seconds && now - start > spec->seconds) {
			result->stopped = "time";
		} else if (watch && now - watched >= WATCH_SECONDS) {
			result->stopped = watch(context);
			watched = now;
		} else if (!got) {
			fds[0].fd = proc->out;
			fds[1].fd = proc->err;
			signals_poll(fds, 2, WATCH_SECONDS);
		}
	}
	proc_finish(proc);
	result->status = proc->status;
	return rc;
}

int proc_run(const struct proc_spec *spec, struct proc_result *result, struct err *err)
{
	struct proc proc;

	*result = PROC_RESULT_INIT;
	if (proc_start(&proc, spec, err) < 0)
		return -1;
	return proc_collect(&proc, spec, NULL, NULL, result, err);
}
