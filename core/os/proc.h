/* proc.h: child processes. Every program is started here.
 *
 * Call proc_run for a program whose output fits in memory. Otherwise call proc_start, read `out`
 * and `err` until proc_ended, then proc_finish. A child leads a session of its own, so it has no
 * terminal, and its group is killed when it ends or when this program dies, even by SIGKILL. */
#ifndef CORE_OS_PROC_H
#define CORE_OS_PROC_H

#include <stdbool.h>
#include <sys/types.h>

#include "core/util/buf.h"

struct proc_spec {
	const char *const *argv; /* argv[0] is sought on the caller's PATH */
	const char *const *env;  /* NULL for the caller's */
	const char *dir;         /* NULL for the caller's */
	const char *input;       /* all of standard input; NULL for none */
	size_t input_len;
	bool talk;       /* instead of `input`, a pipe that the caller writes through proc.in */
	bool merge_err;  /* standard error joins standard output */
	bool expendable; /* it is the first to go if the machine runs out of memory */
	const int *fds;  /* become the child's 3, 4 and so on */
	size_t fd_count;
	/* For proc_run; 0 is no limit. */
	double seconds;
	size_t max_output; /* of each stream */
};

struct proc {
	pid_t pid;
	int in, out, err; /* `out` and `err` do not block; -1 when closed */
	bool ended;
	int status; /* the exit code, or 128 plus the signal */
};

#define PROC_INIT ((struct proc){ .in = -1, .out = -1, .err = -1 })

struct proc_result {
	struct buf out, err;
	int status;
	const char *stopped; /* NULL, or the limit that ended it: "time", "output"... */
};

#define PROC_RESULT_INIT ((struct proc_result){ BUF_INIT, BUF_INIT })

void proc_result_release(struct proc_result *result);

/* Returns 0 if the program ran, whatever its status. One that cannot be started is ERR_MISSING;
 * Ctrl-C is ERR_INTERRUPTED. */
int proc_run(const struct proc_spec *spec, struct proc_result *result, struct err *err);

/* Borrows spec for this call. On 0 the caller owes proc_finish; on -1 nothing remains. */
int proc_start(struct proc *proc, const struct proc_spec *spec, struct err *err);

/* Does not wait. Once true, `status` is set and the rest of the child's group has been killed. */
bool proc_ended(struct proc *proc);

/* Kills the group and waits for the child. What it wrote can still be read. */
void proc_kill(struct proc *proc);

/* Kills what is left and closes the descriptors. Harmless on PROC_INIT. */
void proc_finish(struct proc *proc);

/* Appends what can be read now from *fd, closing it at its end. Returns the bytes read. */
size_t proc_read(int *fd, struct buf *out);

/* The second half of proc_run. About every 50 ms it asks `watch`, unless that is NULL, for a
 * reason to stop. */
int proc_collect(struct proc *proc, const struct proc_spec *spec, const char *(*watch)(void *),
		 void *context, struct proc_result *result, struct err *err);

/* A pipe whose ends are closed on exec. */
int proc_pipe(int ends[2], struct err *err);

/* A descriptor from which exactly these bytes can be read, or -1. Up to 4 KiB go through a pipe,
 * so they can be read only once, as suits a secret. */
int proc_bytes_fd(const void *data, size_t len, struct err *err);

#endif
