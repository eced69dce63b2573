/* backend.h: what sandbox.c shares with the ways of confining a program.
 *
 * sandbox.c collects what a box is to hold; a back end turns that into a process. */
#ifndef CORE_SANDBOX_BACKEND_H
#define CORE_SANDBOX_BACKEND_H

#include "core/sandbox/sandbox.h"
#include "core/util/arena.h"
#include "core/util/strvec.h"

#define SANDBOX_MAX_PORTS 32

struct share {
	const char *host, *inside;
};

/* A file that is written as the box starts. */
struct planted {
	const char *inside;
	int fd;
	bool executable;
};

struct sandbox {
	const struct backend *backend;
	struct sandbox_spec spec;
	struct arena arena;
	char *scratch;                         /* holds the places that are real folders, or NULL */
	const char *dirs[SANDBOX_PLACES];      /* as the program sees them */
	const char *real_dirs[SANDBOX_PLACES]; /* on the host; NULL for a place in memory */
	struct sandbox *next_beside;           /* a list of the boxes that share this task folder */
	double next_walk;                      /* when to add up the real folders again */
	double peak_mib, quick_peak_mib;       /* see os_memory_mib */
	struct strvec hidden; /* real paths that stay unseen even below the system's folders */
	struct share *shares;
	size_t share_count;
	struct planted *files;
	size_t file_count;
	int ports[SANDBOX_MAX_PORTS], listeners[SANDBOX_MAX_PORTS];
	size_t port_count, listener_count;
	int task_fd;
	int gate;  /* open while the program is held back, until the task folder has been opened */
	pid_t pid; /* the program, or the first process of its namespace */
	int status_fd;
	struct buf status; /* what bubblewrap has said through status_fd */
};

struct usage {
	bool exact; /* how to measure memory; see os_memory_mib */
	long long processes;
	double memory_mib;
	bool disk_full;
};

struct backend {
	const char *name;
	/* It has a file system and a loopback of its own. Otherwise the places are real folders and
	 * sandbox.c does the planting and the listening. */
	bool own_root;
	int (*check)(struct err *err);
	/* `spec` is complete: its environment is the program's. */
	int (*start)(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		     struct err *err);
	/* Adds the processes, their memory and the places in memory to `usage`. */
	void (*measure)(struct sandbox *box, struct usage *usage);
	void (*interrupt)(struct sandbox *box);
	bool (*launched)(struct sandbox *box);
	void (*try_gate)(struct sandbox *box); /* only if it ever sets the gate */
};

extern const struct backend sandbox_native; /* bubblewrap_linux.c or seatbelt_macos.c */
extern const struct backend sandbox_unconfined;

/* The parts of sandbox_unconfined, for a back end that only wraps the command in `wrapper`. */
int unconfined_start(struct sandbox *box, const char *const *wrapper, const struct proc_spec *spec,
		     struct proc *proc, struct err *err);
void unconfined_measure(struct sandbox *box, struct usage *usage);
void unconfined_interrupt(struct sandbox *box);
bool unconfined_launched(struct sandbox *box);

/* Appends the box's profile for sandbox-exec. It is built on every system, so that it is tested. */
void sandbox_profile(const struct sandbox *box, struct buf *out);

/* Lets a box run the developer's tools and `ps`, which a profile would otherwise break: shares
 * their folders, and adds what they need to its environment. Built on every system likewise. */
void seatbelt_add_tools(struct sandbox *box, struct strvec *env);

/* Runs `true` in an empty box. If that fails, `why` gains what was said. */
int sandbox_try(struct buf *why, struct err *err);

/* A socket that listens on 127.0.0.1:*port, or -1 with errno set. A port of 0 gets a free one. */
int sandbox_bind(int *port);

/* The outer half of sandbox_launch: receives the task folder and the listeners. */
int sandbox_receive(struct sandbox *box, int socket, struct err *err);

#endif
