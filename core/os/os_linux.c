#include "core/os/os.h"

#include <fcntl.h>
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

size_t os_find_marked(const char *setting, pid_t **pids)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;
	size_t count = 0;
	long long pid;

	*pids = NULL;
	fs_list("/proc", &names, &ignored);
	for (size_t i = 0; i < names.n; i++)
		if (text_integer(names.v[i], &pid) && is_marked(pid, setting))
			*PUSH(*pids, count) = (pid_t)pid;
	strvec_release(&names);
	return count;
}

double os_memory_mib(const char *root, pid_t pid, bool exact)
{
	static const char *const quick_lines[] = { "\nRssAnon:", "\nRssShmem:", "\nVmSwap:", NULL };
	static const char *const exact_lines[] = { "\nPss_Anon:", "\nPss_Shmem:", "\nSwapPss:",
						   NULL };
	char *path = xformat("%s/proc/%ld/%s", root, (long)pid, exact ? "smaps_rollup" : "status");
	struct buf text = BUF_INIT;
	struct err ignored;
	double kib = 0;

	fs_read(path, MIB, &text, &ignored);
	for (const char *const *name = exact ? exact_lines : quick_lines; *name; name++) {
		const char *line = strstr(text.data, *name);

		if (line)
			kib += (double)strtoll(line + strlen(*name), NULL, 10);
	}
	buf_release(&text);
	free(path);
	return kib / 1024;
}

void os_be_expendable(void)
{
	int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	if (fd >= 0) {
		fs_write_fd(fd, "1000", 4);
		close(fd);
	}
}

const char *os_temporary_dir(void)
{
	const char *dir = getenv("TMPDIR");

	return dir && *dir ? dir : "/tmp";
}
