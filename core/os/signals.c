#include "core/os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "core/os/proc.h"

static int wake[2] = { -1, -1 };
static volatile sig_atomic_t interrupts;

static void on_signal(int signal)
{
	int saved = errno;
	ssize_t written = write(wake[1], "", 1); /* a full pipe wakes the loop just as well */

	(void)written;
	if (signal != SIGCHLD)
		interrupts++;
	errno = saved;
}

static void handle(int signal)
{
	struct sigaction action = { .sa_handler = on_signal,
				    .sa_flags = SA_RESTART | SA_NOCLDSTOP };

	sigaction(signal, &action, NULL);
}

void signals_watch_children(void)
{
	struct err err;

	if (wake[0] >= 0)
		return;
	if (proc_pipe(wake, &err) < 0)
		BUG("%s", err.msg);
	fcntl(wake[0], F_SETFL, O_NONBLOCK);
	fcntl(wake[1], F_SETFL, O_NONBLOCK);
	handle(SIGCHLD);
	/* A child that closes its input, or a full disk, is an error to handle and no way
	 * to die. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

void signals_catch(void)
{
	struct sigaction before;

	signals_watch_children();
	handle(SIGINT);
	handle(SIGTERM);
	if (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* nohup */
		handle(SIGHUP);
}

int signals_interrupts(void)
{
	return interrupts;
}

int signals_check(struct err *err)
{
	return interrupts ? err_set(err, ERR_INTERRUPTED, "interrupted") : 0;
}

void signals_poll(struct pollfd *fds, size_t count, double seconds)
{
	char drained[256];

	fds[count] = (struct pollfd){ .fd = wake[0], .events = POLLIN };
	if (poll(fds, count + 1, (int)ceil(fmin(fmax(seconds, 0), 3600) * 1000)) == 0)
		return;
	while (fds[count].revents && read(wake[0], drained, sizeof(drained)) == sizeof(drained))
		continue;
}
