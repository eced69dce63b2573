/* A box with its own network and files cannot be reached from outside. So its first program is this
 * one, which opens what the harness needs and passes it out before it becomes the real program. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/sandbox/backend.h"
#include "core/util/text.h"

#define MAX_FDS (1 + SANDBOX_MAX_PORTS)

struct parcel {
	struct msghdr header;
	struct iovec vector;
	char byte;
	_Alignas(struct cmsghdr) char control[64 + MAX_FDS * sizeof(int)];
};

static void parcel_init(struct parcel *parcel, size_t fd_count)
{
	memset(parcel, 0, sizeof(*parcel));
	parcel->vector = (struct iovec){ &parcel->byte, 1 };
	parcel->header.msg_iov = &parcel->vector;
	parcel->header.msg_iovlen = 1;
	parcel->header.msg_control = parcel->control;
	parcel->header.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
}

static int send_fds(int socket, const int *fds, size_t count)
{
	struct parcel parcel;
	struct cmsghdr *control = (struct cmsghdr *)parcel.control;

	parcel_init(&parcel, count);
	control->cmsg_level = SOL_SOCKET;
	control->cmsg_type = SCM_RIGHTS;
	control->cmsg_len = CMSG_LEN(count * sizeof(int));
	memcpy(CMSG_DATA(control), fds, count * sizeof(int));
	return sendmsg(socket, &parcel.header, 0) == 1 ? 0 : -1;
}

/* The words are SOCKET PORT... exec PROGRAM ARGUMENT... */
int sandbox_launch(const char *const *words, struct err *err)
{
	int fds[MAX_FDS] = { open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC) };
	long long socket, number;
	size_t count = 1;

	if (!text_integer(*words++, &socket))
		return err_set(err, ERR_INPUT, "sandbox-launch is for reastudy's own use");
	for (; *words && count < MAX_FDS && text_integer(*words, &number); words++) {
		int port = (int)number;

		fds[count] = sandbox_bind(&port);
		if (fds[count++] < 0)
			return err_sys(err, "cannot listen on port %lld in the sandbox", number);
	}
	if (!*words || !words[1] || send_fds((int)socket, fds, count) < 0)
		return err_sys(err, "cannot reach the harness");
	fcntl((int)socket, F_SETFD, FD_CLOEXEC);
	execvp(words[1], (char **)words + 1);
	err_sys(err, "cannot run %s in the sandbox", words[1]);
	fs_write_fd((int)socket, "!", 1);
	return -1;
}

int sandbox_receive(struct sandbox *box, int socket, struct err *err)
{
	struct parcel parcel;
	const struct cmsghdr *control = (struct cmsghdr *)parcel.control;
	size_t count = 1 + box->port_count;
	int fds[MAX_FDS];

	parcel_init(&parcel, count);
	if (recvmsg(socket, &parcel.header, 0) != 1 ||
	    control->cmsg_len != CMSG_LEN(count * sizeof(int)))
		return err_set(err, ERR_MACHINE, "the sandbox did not start");
	memcpy(fds, CMSG_DATA(control), count * sizeof(int));
	for (size_t i = 0; i < count; i++)
		fcntl(fds[i], F_SETFD, FD_CLOEXEC);
	fs_close(&box->task_fd);
	box->task_fd = fds[0];
	memcpy(box->listeners, fds + 1, box->port_count * sizeof(int));
	box->listener_count = box->port_count;
	/* The socket closes on exec; a second byte means that exec failed. */
	if (read(socket, &parcel.byte, 1) > 0)
		return err_set(err, ERR_MISSING, "the program did not start");
	return 0;
}
