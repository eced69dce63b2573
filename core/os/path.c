#include "core/os/fs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/util/text.h"

char *path_join(const char *dir, const char *name)
{
	if (name[0] == '/')
		return xstrdup(name);
	return xformat("%s%s%s", dir, text_ends(dir, "/") ? "" : "/", name);
}

char *path_dir(const char *path)
{
	size_t len = strlen(path);

	while (len > 1 && path[len - 1] == '/')
		len--;
	while (len && path[len - 1] != '/')
		len--;
	while (len > 1 && path[len - 1] == '/')
		len--;
	return len ? xmemdup(path, len) : xstrdup(".");
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_real(const char *path)
{
	char *real = realpath(path, NULL), *dir, *real_dir, *trimmed;

	if (real)
		return real;
	dir = path_dir(path);
	if (strcmp(dir, path) == 0)
		return dir;
	real_dir = path_real(dir);
	trimmed = xstrdup(path);
	while (text_ends(trimmed, "/"))
		trimmed[strlen(trimmed) - 1] = '\0';
	real = path_join(real_dir, path_base(trimmed));
	free(trimmed);
	free(real_dir);
	free(dir);
	return real;
}

bool path_within(const char *path, const char *dir)
{
	size_t len = strlen(dir);

	return text_starts(path, dir) && (!path[len] || path[len] == '/' || text_ends(dir, "/"));
}

const char *path_shown(const char *path)
{
	char here[PATH_MAX];

	if (!getcwd(here, sizeof(here)) || !here[1] || !path_within(path, here))
		return path;
	return path[strlen(here)] ? path + strlen(here) + 1 : ".";
}

static bool is_program(const char *path)
{
	return fs_is_file(path) && access(path, X_OK) == 0;
}

char *path_which(const char *name, const char *search)
{
	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;
	if (!search)
		search = getenv("PATH");
	if (!search)
		search = "/usr/local/bin:/usr/bin:/bin";
	while (*search) {
		size_t len = strcspn(search, ":");
		char *path = xformat("%.*s/%s", (int)len, search, name);

		if (len && is_program(path))
			return path;
		free(path);
		search += len;
		if (*search == ':')
			search++;
	}
	return NULL;
}

const char *path_self(void)
{
	static char *self;

	if (!self)
		self = os_self();
	return self;
}
