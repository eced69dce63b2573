#include "core/os.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "core/fs.h"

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
