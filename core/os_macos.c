#include "core/os.h"

#include <limits.h>
#include <mach-o/dyld.h>
#include <unistd.h>

#include "core/fs.h"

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
