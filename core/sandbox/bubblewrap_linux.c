/* The back end for Linux: bubblewrap, with every namespace new. Killing a namespace's first process
 * ends all the others, and the places are in memory unless two boxes share them. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/os.h"
#include "core/sandbox/backend.h"
#include "core/sandbox/bubblewrap_view.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/text.h"

#define BUILD_SECONDS 60

/* Written afresh, since the host's would name its users and neighbours. */
static const char *const etc_files[][2] = {
	{ "/etc/passwd", "agent:x:1000:1000::/home/agent:/bin/bash\n" },
	{ "/etc/group", "agent:x:1000:\n" },
	{ "/etc/hosts", "127.0.0.1 localhost sandbox\n" },
};

/* What sandbox_check learns about this machine. */
static struct {
	char *bwrap;
	bool sized_tmpfs;
} host;

struct line {
	struct strvec steps;
	int *fds; /* the caller's, then ours */
	size_t fd_count;
	int *owned; /* to close once the program has them */
	size_t owned_count;
};

/* Lends a descriptor to bubblewrap, and adds the number that it will have there to `words`. */
static void lend(struct line *line, struct strvec *words, int fd)
{
	strvec_pushf(words, "%zu", 3 + line->fd_count);
	*PUSH(line->fds, line->fd_count) = fd;
}

static int own(struct line *line, int fd)
{
	return *PUSH(line->owned, line->owned_count) = fd;
}

static void add_file(struct line *line, const char *inside, int fd, bool executable)
{
	strvec_push_all(&line->steps, LIST("--perms", executable ? "0755" : "0644", "--file"));
	lend(line, &line->steps, fd);
	strvec_push(&line->steps, inside);
}

static void add_tmpfs(struct line *line, const struct sandbox *box, const char *inside)
{
	if (host.sized_tmpfs) {
		strvec_push(&line->steps, "--size");
		strvec_pushf(&line->steps, "%lld", box->spec.disk_mib << 20);
	}
	strvec_push_all(&line->steps, LIST("--tmpfs", inside));
}

static int add_steps(struct line *line, struct sandbox *box, struct err *err)
{
	struct strvec read_only = STRVEC_INIT;

	/* No --new-session: proc.h gives it one, and its group must stay within our reach. */
	strvec_push_all(&line->steps,
			LIST("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000",
			     "--cap-drop", "ALL", "--hostname", "sandbox", "--die-with-parent",
			     "--proc", "/proc", "--dev", "/dev", "--chdir", "/task"));
	view_add_system(box, &line->steps, &read_only);
	for (size_t i = 0; i < COUNT(etc_files); i++) {
		int fd = own(line, proc_bytes_fd(etc_files[i][1], strlen(etc_files[i][1]), err));

		if (fd < 0)
			return -1;
		add_file(line, etc_files[i][0], fd, false);
	}
	add_tmpfs(line, box, "/dev/shm");
	for (int place = 0; place < SANDBOX_PLACES; place++) {
		if (box->real_dirs[place])
			strvec_push_all(&line->steps,
					LIST("--bind", box->real_dirs[place], box->dirs[place]));
		else
			add_tmpfs(line, box, box->dirs[place]);
	}
	for (const struct planted *file = box->files; file < box->files + box->file_count; file++)
		add_file(line, file->inside, file->fd, file->executable);
	view_add_shares(box, &line->steps, &read_only);
	strvec_push_all(&read_only, LIST("/dev", "/"));
	for (size_t i = 0; i < read_only.n; i++)
		strvec_push_all(&line->steps, LIST("--remount-ro", read_only.v[i]));
	strvec_release(&read_only);
	return 0;
}

/* The steps and the environment go through a descriptor. As arguments they would show in /proc,
 * and as bubblewrap's own environment they would act on it, outside the box. */
static int add_command(struct line *line, struct sandbox *box, const struct proc_spec *spec,
		       struct strvec *argv, struct err *err)
{
	struct buf packed = BUF_INIT;
	int status[2], fd;

	if (proc_pipe(status, err) < 0)
		return -1;
	box->status_fd = status[0];
	fcntl(box->status_fd, F_SETFL, O_NONBLOCK);
	strvec_push(&line->steps, "--json-status-fd");
	lend(line, &line->steps, own(line, status[1]));
	for (size_t i = 0; spec->env[i]; i++) {
		size_t len = strcspn(spec->env[i], "=");

		strvec_push(&line->steps, "--setenv");
		strvec_take(&line->steps, xmemdup(spec->env[i], len));
		strvec_push(&line->steps, spec->env[i] + len + 1);
	}
	for (size_t i = 0; i < line->steps.n; i++)
		buf_add(&packed, line->steps.v[i], strlen(line->steps.v[i]) + 1);
	fd = own(line, proc_bytes_fd(packed.data, packed.len, err));
	buf_release(&packed);
	strvec_push_all(argv, LIST(host.bwrap, "--args"));
	lend(line, argv, fd);
	strvec_push(argv, "--");
	return fd < 0 ? -1 : 0;
}

static int add_launcher(struct line *line, struct sandbox *box, struct strvec *argv, int *socket,
			struct err *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return err_sys(err, "cannot make a socket");
	*socket = ends[0];
	strvec_push_all(argv, LIST(sandbox_share_self(box), "sandbox-launch", "--"));
	lend(line, argv, own(line, ends[1]));
	for (size_t i = 0; i < box->port_count; i++)
		strvec_pushf(argv, "%d", box->ports[i]);
	strvec_push(argv, "exec");
	return 0;
}

/* Adds what the failed box said to `err`, and ends it. */
static int explain(struct proc *proc, struct err *err)
{
	struct proc_result result;
	struct buf *said;
	struct err ignored;

	proc_collect(proc, &(struct proc_spec){ .seconds = 5, .max_output = 2000 }, NULL, NULL,
		     &result, &ignored);
	said = result.err.len ? &result.err : &result.out;
	buf_trim(said);
	err_set(err, err->code, "%s: %s", err->msg, said->data);
	proc_result_release(&result);
	return -1;
}

/* Opens the box's root through its first process, or gives -1 while it is being built or gone. */
static int open_root(struct sandbox *box)
{
	struct stat ours, theirs;
	char *path;
	int root;

	if (!box->pid && proc_read(&box->status_fd, &box->status) &&
	    strchr(box->status.data, '\n')) {
		cJSON *first = json_parse(box->status.data, strcspn(box->status.data, "\n"));
		double pid = json_number(first, "child-pid");

		box->pid = pid > 0 ? (pid_t)pid : 0;
		cJSON_Delete(first);
	}
	path = xformat("/proc/%ld/root", (long)box->pid);
	root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	free(path);
	if (root >= 0 && (stat("/proc", &ours) < 0 || fstatat(root, "proc/1", &theirs, 0) < 0 ||
			  ours.st_dev == theirs.st_dev))
		fs_close(&root);
	return root;
}

/* Makes bubblewrap wait, with the box built, until *gate is written to or closed. */
static int add_gate(struct line *line, int *gate, struct err *err)
{
	int ends[2];

	if (proc_pipe(ends, err) < 0)
		return -1;
	*gate = ends[1];
	strvec_push(&line->steps, "--block-fd");
	lend(line, &line->steps, own(line, ends[0]));
	return 0;
}

/* An open folder outlasts its box. The launcher would hand it out too, but is slow to start. */
static void try_gate(struct sandbox *box)
{
	int root = open_root(box);

	box->task_fd = root < 0 ? -1 : openat(root, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	fs_close(&root);
	if (box->task_fd >= 0) {
		fs_write_fd(box->gate, "!", 1); /* a forked child may hold the pipe open too */
		fs_close(&box->gate);
	}
}

static int await_gate(struct sandbox *box, struct proc *proc, struct err *err)
{
	double deadline = clock_awake() + BUILD_SECONDS;

	while (sandbox_holds_back(box) && !proc_ended(proc) && clock_awake() < deadline)
		clock_sleep(0.0002);
	if (box->task_fd >= 0)
		return 0;
	proc_kill(proc);
	err_set(err, ERR_MACHINE, "the sandbox did not start");
	return explain(proc, err);
}

static int start(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		 struct err *err)
{
	struct strvec argv = STRVEC_INIT, launcher = STRVEC_INIT;
	struct line line = { .steps = STRVEC_INIT };
	struct proc_spec outer = *spec;
	int socket = -1, rc = 0;

	for (size_t i = 0; i < spec->fd_count; i++)
		*PUSH(line.fds, line.fd_count) = spec->fds[i];
	if (box->port_count)
		rc = add_launcher(&line, box, &launcher, &socket, err);
	else if (box->spec.keep_task && box->task_fd < 0)
		rc = add_gate(&line, &box->gate, err);
	if (rc < 0 || add_steps(&line, box, err) < 0 ||
	    add_command(&line, box, spec, &argv, err) < 0)
		rc = -1;
	strvec_push_all(&argv, launcher.v);
	strvec_push_all(&argv, spec->argv);
	outer.argv = argv.v;
	outer.env = strvec_empty;
	outer.fds = line.fds;
	outer.fd_count = line.fd_count;
	if (rc == 0)
		rc = proc_start(proc, &outer, err);
	for (size_t i = 0; i < line.owned_count; i++)
		fs_close(&line.owned[i]);
	if (rc == 0 && socket >= 0 && sandbox_receive(box, socket, err) < 0)
		rc = explain(proc, err);
	if (rc == 0 && box->gate >= 0 && !box->spec.polled)
		rc = await_gate(box, proc, err);
	if (rc < 0)
		fs_close(&box->gate);
	fs_close(&socket);
	strvec_release(&argv);
	strvec_release(&launcher);
	strvec_release(&line.steps);
	free(line.fds);
	free(line.owned);
	return rc;
}

static void measure_processes(const struct sandbox *box, int root, struct usage *usage)
{
	int fd = openat(root, "proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);
	char *root_path;
	long long pid;

	if (!dir)
		return;
	root_path = xformat("/proc/%ld/root", (long)box->pid);
	for (const struct dirent *entry = readdir(dir);
	     entry && usage->processes <= box->spec.processes; entry = readdir(dir)) {
		if (text_integer(entry->d_name, &pid) && pid > 1) { /* the first is bubblewrap's */
			usage->processes++;
			usage->memory_mib += os_memory_mib(root_path, (pid_t)pid, usage->exact);
		}
	}
	closedir(dir);
	free(root_path);
}

static bool is_full(const struct sandbox *box, int root, const char *inside)
{
	int fd = openat(root, inside + 1, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct statvfs disk;
	bool full = fd >= 0 && fstatvfs(fd, &disk) == 0 &&
		    (disk.f_blocks - disk.f_bfree) * disk.f_frsize >= box->spec.disk_mib * MIB;

	fs_close(&fd);
	return full;
}

static void measure(struct sandbox *box, struct usage *usage)
{
	int root = open_root(box);

	if (root < 0)
		return;
	usage->disk_full |= is_full(box, root, "/dev/shm");
	for (int place = 0; place < SANDBOX_PLACES; place++)
		if (!box->real_dirs[place])
			usage->disk_full |= is_full(box, root, box->dirs[place]);
	measure_processes(box, root, usage);
	close(root);
}

/* The program is always process 2 of its namespace. */
static void interrupt(struct sandbox *box)
{
	int root = open_root(box);
	int program = root < 0 ? -1 : openat(root, "proc/2", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (program >= 0)
		syscall(SYS_pidfd_send_signal, program, SIGINT, NULL, 0);
	fs_close(&program);
	fs_close(&root);
}

/* Bubblewrap reports an exit code only for a program that it managed to start. */
static bool launched(struct sandbox *box)
{
	while (proc_read(&box->status_fd, &box->status))
		continue;
	return strstr(box->status.data, "\"exit-code\"") != NULL;
}

static bool sysctl_is(const char *name, const char *value)
{
	char *path = path_join("/proc/sys", name);
	struct buf text = BUF_INIT;
	struct err ignored;
	bool same = fs_read(path, 64, &text, &ignored) == 0 && strcmp(text.data, value) == 0;

	buf_release(&text);
	free(path);
	return same;
}

static const char *remedy(void)
{
	if (sysctl_is("kernel/apparmor_restrict_unprivileged_userns", "1\n"))
		return "AppArmor forbids user namespaces: allow them with `sudo sysctl "
		       "kernel.apparmor_restrict_unprivileged_userns=0`, or for bwrap alone as "
		       "docs/sandbox.md shows";
	if (sysctl_is("kernel/unprivileged_userns_clone", "0\n"))
		return "Allow user namespaces with `sudo sysctl "
		       "kernel.unprivileged_userns_clone=1`";
	if (sysctl_is("user/max_user_namespaces", "0\n"))
		return "Allow user namespaces with `sudo sysctl user.max_user_namespaces=10000`";
	return "It needs user namespaces; start a container with `--security-opt "
	       "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
	       "systempaths=unconfined`";
}

static int check(struct err *err)
{
	struct proc_result help = PROC_RESULT_INIT;
	struct buf why = BUF_INIT;
	int rc;

	host.bwrap = path_which("bwrap", NULL);
	if (!host.bwrap)
		return err_set(err, ERR_MISSING,
			       "the sandbox needs bubblewrap, and there is no bwrap on the PATH; "
			       "install it with `sudo apt-get install bubblewrap`");
	view_survey();
	rc = proc_run(&(struct proc_spec){ .argv = LIST(host.bwrap, "--help"), .merge_err = true },
		      &help, err);
	host.sized_tmpfs = strstr(help.out.data, "--size") != NULL;
	if (rc == 0)
		rc = sandbox_try(&why, err);
	if (rc == 0 && why.len)
		rc = err_set(err, ERR_MISSING,
			     "the sandbox does not work here (%s). %s. Or give --no-sandbox, which "
			     "lets agents see your files and is shown in the report",
			     why.data,
			     strstr(why.data, "Unknown option") ? "Install bubblewrap 0.5 or later"
								: remedy());
	proc_result_release(&help);
	buf_release(&why);
	return rc;
}

const struct backend sandbox_native = {
	.name = "bubblewrap",
	.own_root = true,
	.check = check,
	.start = start,
	.measure = measure,
	.interrupt = interrupt,
	.launched = launched,
	.try_gate = try_gate,
};
