#include "core/sandbox/sandbox.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/sandbox/backend.h"

int sandbox_check(struct err *err)
{
	static struct err verdict;
	static bool known;

	if (!known) {
		known = true; /* set first, since the check itself uses a box */
		if (sandbox_native.check(err) < 0)
			verdict = *err;
	}
	if (verdict.code)
		*err = verdict;
	return verdict.code ? -1 : 0;
}

const char *sandbox_name(bool unconfined)
{
	return unconfined ? sandbox_unconfined.name : sandbox_native.name;
}

bool sandbox_moves_paths(bool unconfined)
{
	return !unconfined && sandbox_native.own_root;
}

static int make_real_dir(struct sandbox *box, enum sandbox_place place, struct err *err)
{
	static const char *const names[] = { "task", "home", "tmp" };

	if (!box->scratch)
		box->scratch = scratch_new(err);
	if (!box->scratch)
		return -1;
	box->real_dirs[place] = arena_take(&box->arena, path_join(box->scratch, names[place]));
	return fs_mkdir(box->real_dirs[place], err);
}

/* A place in memory belongs to one box, so a task folder that is shared must be a real one. */
static int make_places(struct sandbox *box, struct err *err)
{
	static const char *const own[] = { "/task", "/home/agent", "/tmp" };
	bool own_root = box->backend->own_root;
	const char *task;

	for (int place = 0; place < SANDBOX_PLACES; place++) {
		bool shared = place == SANDBOX_TASK && box->spec.share_task;

		if (place == SANDBOX_TASK && box->spec.beside)
			box->real_dirs[place] = box->spec.beside->real_dirs[place];
		else if ((shared || !own_root) && make_real_dir(box, place, err) < 0)
			return -1;
		box->dirs[place] = own_root ? own[place] : box->real_dirs[place];
	}
	task = box->real_dirs[SANDBOX_TASK];
	if (!task)
		return 0;
	box->task_fd = open(task, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return box->task_fd < 0 ? err_sys(err, "cannot open %s", task) : 0;
}

struct sandbox *sandbox_new(const struct sandbox_spec *spec, struct err *err)
{
	static const struct strvec nothing = { strvec_empty, 0 };
	struct sandbox *box;

	if (!spec->unconfined && sandbox_check(err) < 0)
		return NULL;
	box = xmalloc(sizeof(*box));
	*box = (struct sandbox){
		.backend = spec->unconfined ? &sandbox_unconfined : &sandbox_native,
		.spec = *spec,
		.hidden = STRVEC_INIT,
		.task_fd = -1,
		.gate = -1,
		.status_fd = -1,
		.status = BUF_INIT,
	};
	if (!spec->processes)
		box->spec.processes = SANDBOX_PROCESSES;
	if (!spec->disk_mib)
		box->spec.disk_mib = SANDBOX_DISK_MIB;
	if (!spec->memory_mib)
		box->spec.memory_mib = SANDBOX_MEMORY_MIB;
	if (!spec->withheld)
		box->spec.withheld = &nothing;
	if (spec->beside) {
		box->next_beside = spec->beside->next_beside;
		spec->beside->next_beside = box;
	}
	strvec_push_all(&box->hidden, spec->hidden);
	if (make_places(box, err) < 0) {
		sandbox_free(box);
		return NULL;
	}
	return box;
}

void sandbox_free(struct sandbox *box)
{
	if (!box)
		return;
	for (struct sandbox *other = box->spec.beside; other; other = other->next_beside)
		if (other->next_beside == box)
			other->next_beside = box->next_beside;
	for (size_t i = 0; i < box->file_count; i++)
		fs_close(&box->files[i].fd);
	for (size_t i = 0; i < box->listener_count; i++)
		close(box->listeners[i]);
	fs_close(&box->gate);
	fs_close(&box->task_fd);
	fs_close(&box->status_fd);
	scratch_free(box->scratch);
	buf_release(&box->status);
	strvec_release(&box->hidden);
	arena_release(&box->arena);
	free(box->files);
	free(box->shares);
	free(box);
}

const char *sandbox_dir(const struct sandbox *box, enum sandbox_place place)
{
	return box->dirs[place];
}

bool sandbox_holds_back(struct sandbox *box)
{
	if (box->gate >= 0)
		box->backend->try_gate(box);
	return box->gate >= 0;
}

int sandbox_task_fd(const struct sandbox *box)
{
	return box->task_fd;
}

static const char *place_path(struct sandbox *box, enum sandbox_place place, const char *name)
{
	return arena_format(&box->arena, "%s/%s", box->dirs[place], name);
}

static const char *plant(struct sandbox *box, const char *inside, int fd, bool executable)
{
	if (fd < 0)
		return NULL;
	*PUSH(box->files, box->file_count) = (struct planted){ inside, fd, executable };
	return inside;
}

/* Where the host finds `name` of a place that is a real folder. */
static const char *real_path(struct sandbox *box, enum sandbox_place place, const char *name)
{
	return arena_format(&box->arena, "%s/%s", box->real_dirs[place], name);
}

/* Where programs cannot be run, an agent could not try its target, and would lose for that. */
static int check_runnable(const char *path, struct err *err)
{
	if (access(path, X_OK) == 0)
		return 0;
	return err_set(err, ERR_MISSING,
		       "no program can be run from %s; set TMPDIR to a folder on a file system "
		       "that is not mounted with noexec",
		       path);
}

const char *sandbox_put(struct sandbox *box, enum sandbox_place place, const char *name,
			const void *data, size_t len, bool executable, struct err *err)
{
	const char *inside = place_path(box, place, name);

	if (!box->real_dirs[place])
		return plant(box, inside, proc_bytes_fd(data, len, err), executable);
	if (fs_write_mode(real_path(box, place, name), data, len, executable ? 0755 : 0644, err) <
	    0)
		return NULL;
	return inside;
}

const char *sandbox_copy(struct sandbox *box, enum sandbox_place place, const char *name,
			 const char *source, bool executable, struct err *err)
{
	const char *inside = place_path(box, place, name);
	bool folder = fs_is_dir(source);
	int fd;

	if (box->real_dirs[place]) {
		const char *copy = real_path(box, place, name);

		if (fs_copy(source, copy, err) < 0)
			return NULL;
		chmod(copy, folder || executable ? 0755 : 0644);
		return executable && check_runnable(copy, err) < 0 ? NULL : inside;
	}
	if (folder)
		return sandbox_share(box, source, inside);
	fd = open(source, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		err_sys(err, "cannot read %s", path_shown(source));
	return plant(box, inside, fd, executable);
}

const char *sandbox_share(struct sandbox *box, const char *host, const char *inside)
{
	struct share share = { arena_strdup(&box->arena, host) };

	share.inside =
		inside && box->backend->own_root ? arena_strdup(&box->arena, inside) : share.host;
	for (size_t i = 0; i < box->share_count; i++)
		if (strcmp(box->shares[i].inside, share.inside) == 0)
			return share.inside;
	*PUSH(box->shares, box->share_count) = share;
	return share.inside;
}

const char *sandbox_share_self(struct sandbox *box)
{
	return sandbox_share(box, path_self(), "/run/harness");
}

int sandbox_bind(int *port)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons((uint16_t)*port) };
	socklen_t len = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	if (fd < 0 || fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 ||
	    bind(fd, (struct sockaddr *)&address, len) < 0 || listen(fd, SOMAXCONN) < 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &len) < 0)
		fs_close(&fd);
	*port = ntohs(address.sin_port);
	return fd;
}

int sandbox_listen(struct sandbox *box, int port, bool exact, struct err *err)
{
	if (box->port_count == SANDBOX_MAX_PORTS)
		return err_set(err, ERR_INPUT, "a sandbox can reach at most %d loopback ports",
			       SANDBOX_MAX_PORTS - 1);
	if (!box->backend->own_root && !exact) {
		int fd;

		port = 0;
		fd = sandbox_bind(&port);
		if (fd < 0)
			return err_sys(err, "cannot listen on the loopback");
		box->listeners[box->listener_count++] = fd;
	}
	box->ports[box->port_count++] = port;
	return port;
}

size_t sandbox_listeners(struct sandbox *box, int *fds, size_t room)
{
	size_t count = box->listener_count;

	if (count > room)
		BUG("no room for %zu listeners", count);
	memcpy(fds, box->listeners, count * sizeof(*fds));
	box->listener_count = 0;
	return count;
}

int sandbox_start(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		  struct err *err)
{
	struct proc_spec whole = *spec;
	struct strvec env = STRVEC_INIT;
	int rc;

	strvec_set(&env, "PATH", SANDBOX_PATH);
	strvec_push_all(&env, LIST("LANG=C.UTF-8", "TZ=UTC", "USER=agent", "SHELL=/bin/bash"));
	strvec_set(&env, "HOME", box->dirs[SANDBOX_HOME]);
	strvec_set(&env, "TMPDIR", box->dirs[SANDBOX_TMP]);
	for (size_t i = 0; spec->env && spec->env[i]; i++) {
		size_t len = strcspn(spec->env[i], "=");

		strvec_set(&env, arena_memdup(&box->arena, spec->env[i], len),
			   spec->env[i] + len + (spec->env[i][len] == '='));
	}
	whole.env = env.v;
	whole.dir = NULL;
	whole.expendable = true;
	*proc = PROC_INIT;
	rc = box->backend->start(box, &whole, proc, err);
	for (size_t i = 0; i < box->file_count; i++)
		fs_close(&box->files[i].fd);
	strvec_release(&env);
	return rc;
}

static const char *watch(void *box)
{
	return sandbox_excess(box);
}

int sandbox_collect(struct sandbox *box, struct proc *proc, const struct proc_spec *spec,
		    struct proc_result *result, struct err *err)
{
	return proc_collect(proc, spec, watch, box, result, err);
}

int sandbox_run(struct sandbox *box, const struct proc_spec *spec, struct proc_result *result,
		struct err *err)
{
	struct proc proc;

	*result = PROC_RESULT_INIT;
	if (sandbox_start(box, spec, &proc, err) < 0)
		return -1;
	return sandbox_collect(box, &proc, spec, result, err);
}

void sandbox_interrupt(struct sandbox *box)
{
	box->backend->interrupt(box);
}

bool sandbox_launched(struct sandbox *box)
{
	return box->backend->launched(box);
}

int sandbox_take(struct sandbox *box, const char *name, size_t max, struct buf *out,
		 struct err *err)
{
	struct stat info;
	int fd, rc;

	if (box->task_fd < 0)
		BUG("sandbox_take needs keep_task");
	fd = openat(box->task_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0 && errno == ENOENT)
		return 0;
	if (fd < 0 || fstat(fd, &info) < 0 || !S_ISREG(info.st_mode))
		rc = err_set(err, ERR_INPUT, "%s is a link, or no plain file that can be read",
			     name);
	else
		rc = fs_read_fd(fd, name, max, out, err) < 0 ? -1 : 1;
	fs_close(&fd);
	return rc;
}

int sandbox_try(struct buf *why, struct err *err)
{
	const struct proc_spec spec = { .argv = LIST("true"), .merge_err = true, .seconds = 60 };
	struct sandbox *box = sandbox_new(&(struct sandbox_spec){ 0 }, err);
	struct proc_result result = PROC_RESULT_INIT;
	int rc = box ? sandbox_run(box, &spec, &result, err) : -1;

	buf_trim(&result.out);
	if (rc == 0 && result.status)
		buf_adds(why, result.out.len ? result.out.data : "it failed without a word");
	proc_result_release(&result);
	sandbox_free(box);
	return rc;
}
