#include "core/os/os.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/text.h"

char *os_self(void)
{
	return path_real("/proc/self/exe");
}

void os_close_from(int first)
{
	if (syscall(SYS_close_range, first, ~0u, 0) == 0)
		return;
	for (int fd = first; fd < 65536; fd++) /* before Linux 5.9 */
		close(fd);
}

int os_nameless_file(void)
{
	return memfd_create("data", MFD_CLOEXEC);
}

static bool is_marked(long long pid, const char *setting)
{
	char *path = xformat("/proc/%lld/environ", pid);
	struct buf env = BUF_INIT;
	struct err ignored;
	bool marked = fs_read(path, 4 * MIB, &env, &ignored) == 0 &&
		      text_find(env.data, env.len, setting, strlen(setting) + 1);

	buf_release(&env);
	free(path);
	return marked;
}

size_t os_signal_marked(const char *setting, int signal)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;
	size_t count = 0;
	long long pid;

	fs_list("/proc", &names, &ignored);
	for (size_t i = 0; i < names.n; i++)
		if (text_integer(names.v[i], &pid) && is_marked(pid, setting))
			count += kill((pid_t)pid, signal) == 0;
	strvec_release(&names);
	return count;
}
