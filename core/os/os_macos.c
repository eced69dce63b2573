#include "core/os/os.h"

#include <fcntl.h>
#include <libproc.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_PIDS 16384

char *os_self(void)
{
	char path[PATH_MAX];
	uint32_t size = sizeof(path);

	if (_NSGetExecutablePath(path, &size) != 0)
		BUG("the program's own path is too long");
	return path_real(path);
}

void os_close_from(int first)
{
	for (int fd = first; fd < OPEN_MAX; fd++)
		close(fd);
}

int os_nameless_file(void)
{
	FILE *file = tmpfile();
	int fd = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;

	if (file)
		fclose(file);
	return fd;
}

size_t os_find_marked(const char *setting, pid_t **pids)
{
	pid_t *all = xcalloc(MAX_PIDS, sizeof(*all));
	int listed = proc_listallpids(all, MAX_PIDS * sizeof(*all));
	char *strings = xmalloc(ARG_MAX);
	size_t count = 0;

	for (int i = 0; i < listed; i++) {
		int name[] = { CTL_KERN, KERN_PROCARGS2, all[i] };
		size_t len = ARG_MAX;

		if (all[i] > 0 && sysctl(name, 3, strings, &len, NULL, 0) == 0 &&
		    text_find(strings, len, setting, strlen(setting) + 1))
			all[count++] = all[i];
	}
	free(strings);
	*pids = all;
	return count;
}

/* A footprint holds each page once already. */
double os_memory_mib(const char *root, pid_t pid, bool exact)
{
	struct rusage_info_v0 usage;

	(void)root, (void)exact;
	if (proc_pid_rusage(pid, RUSAGE_INFO_V0, (rusage_info_t *)&usage) < 0)
		return 0;
	return (double)usage.ri_phys_footprint / MIB;
}

/* macOS has no such request. */
void os_be_expendable(void)
{
}

/* The system's own choice is so long that a socket below it would pass the limit of 104 bytes. */
const char *os_temporary_dir(void)
{
	const char *dir = getenv("TMPDIR");

	return dir && *dir && !strstr(dir, "/var/folders/") ? dir : "/private/tmp";
}
