/* sandbox.h: runs one program where it can see only what it is given.
 *
 * Make a box with sandbox_new, furnish it, use it once with sandbox_run or sandbox_start, fetch
 * any file with sandbox_take, and free it. A box holds the system's programs, read-only, and an
 * empty task folder (the working folder), home and temporary folder. It has no network. Ask the
 * box for paths: they are /task and so on under bubblewrap, and random folders elsewhere. */
#ifndef CORE_SANDBOX_SANDBOX_H
#define CORE_SANDBOX_SANDBOX_H

#include "core/os/proc.h"
#include "core/util/strvec.h"

struct sandbox;

#define SANDBOX_PATH "/usr/local/bin:/usr/bin:/bin"
#define SANDBOX_PROCESSES 512
#define SANDBOX_DISK_MIB 2048
/* An agent, a server and Ghidra with its 2 GiB heap, twice over. */
#define SANDBOX_MEMORY_MIB 8192

enum sandbox_place {
	SANDBOX_TASK,
	SANDBOX_HOME,
	SANDBOX_TMP,
	SANDBOX_PLACES
};

struct sandbox_spec {
	/* Real paths that stay unseen even below /usr, unless they are shared. May be NULL. */
	const char *const *hidden;
	/* Real paths, sorted, that stay unseen even inside a shared folder. May be NULL, and must
	 * outlast the box. */
	const struct strvec *withheld;
	bool unconfined; /* --no-sandbox: the same folders, but nothing is hidden */
	bool keep_task;  /* the task folder will be read afterwards */
	bool polled;     /* the caller asks sandbox_holds_back, so a start need not wait */
	bool share_task; /* it is a real folder, to fill or for other boxes to share */
	/* A box with `share_task`, or NULL. The two then have one task folder and nothing else in
	 * common, and what this one uses counts against that one's limits. Free this one first. */
	struct sandbox *beside;
	/* Each is 0 for the default above. */
	long long processes, memory_mib;
	long long disk_mib; /* in each place */
};

/* 0 if this machine can confine a program. Otherwise ERR_MISSING, saying how to mend that. */
int sandbox_check(struct err *err);

/* "bubblewrap", "sandbox-exec" or "none". */
const char *sandbox_name(bool unconfined);

/* True if every box holds this real path already, as it does the system's programs. */
bool sandbox_is_system(const char *path);

/* True if sandbox_share can show a file at another path. */
bool sandbox_moves_paths(bool unconfined);

struct sandbox *sandbox_new(const struct sandbox_spec *spec, struct err *err);
void sandbox_free(struct sandbox *box); /* NULL is harmless */

/* The paths returned below are as the program sees them, and last as long as the box. */
const char *sandbox_dir(const struct sandbox *box, enum sandbox_place place);

/* With `keep_task`, the program is held back until its box is built. For a `polled` one, call this
 * every millisecond or so while it is true and the process lives. */
bool sandbox_holds_back(struct sandbox *box);

/* The task folder, open: from the start with `share_task`, and with `keep_task` once the program
 * has started. Otherwise it may be -1. */
int sandbox_task_fd(const struct sandbox *box);

/* Puts a copy of some bytes, a file or a folder at `name` in a place. A folder may be read-only. */
const char *sandbox_put(struct sandbox *box, enum sandbox_place place, const char *name,
			const void *data, size_t len, bool executable, struct err *err);
const char *sandbox_copy(struct sandbox *box, enum sandbox_place place, const char *name,
			 const char *source, bool executable, struct err *err);

/* Shows a file or folder of the host read-only: at `inside` where the system can move paths, and
 * at its own path otherwise or when `inside` is NULL. */
const char *sandbox_share(struct sandbox *box, const char *host, const char *inside);

/* Shows this program itself, for its hidden commands. */
const char *sandbox_share_self(struct sandbox *box);

/* Asks for a listening socket on 127.0.0.1:`port` inside the box, for sandbox_listeners. Returns
 * the port that the program must use, or -1. Where the box shares the host's loopback, an `exact`
 * port is simply opened to the program and has no listener, and any other may be moved. */
int sandbox_listen(struct sandbox *box, int port, bool exact, struct err *err);

/* Both take `spec` as proc.h does, but argv[0] is sought inside the box, `dir` is ignored, and the
 * environment is PATH, HOME, TMPDIR, LANG, TZ, USER and SHELL, with `env` on top. A program that
 * is not in the box fails, or ends with a status other than 0. The result's `stopped` may also be
 * a limit that sandbox_excess names. */
int sandbox_run(struct sandbox *box, const struct proc_spec *spec, struct proc_result *result,
		struct err *err);
int sandbox_start(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		  struct err *err);

/* After sandbox_start: the rest of sandbox_run. */
int sandbox_collect(struct sandbox *box, struct proc *proc, const struct proc_spec *spec,
		    struct proc_result *result, struct err *err);

/* After sandbox_start: hands over the listening sockets in the order asked, and returns
 * how many. */
size_t sandbox_listeners(struct sandbox *box, int *fds, size_t room);

/* Looks at what the box and those beside it are using. Returns NULL, or the limit that they have
 * passed: "processes", "memory" or "disk". */
const char *sandbox_excess(struct sandbox *box);

/* The most memory that sandbox_excess has seen in use, to within a twentieth; NAN if it never
 * looked. */
double sandbox_peak_mib(const struct sandbox *box);

/* Sends SIGINT to the running program, so that it can report before it ends. */
void sandbox_interrupt(struct sandbox *box);

/* After the program has ended by itself: false if it never began, because the box could not be
 * built or the program could not be run in it. Standard error then says why. */
bool sandbox_launched(struct sandbox *box);

/* After the program has ended: appends the file `name` of the task folder and returns 1, or 0 if
 * there is none. A link, anything else that is no plain file, or more than `max` is ERR_INPUT. */
int sandbox_take(struct sandbox *box, const char *name, size_t max, struct buf *out,
		 struct err *err);

/* Runs inside a box, as the hidden command `sandbox-launch`: hands the listening sockets and the
 * task folder out through a socket, then becomes the program. Returns only on failure. */
int sandbox_launch(const char *const *words, struct err *err);

#endif
