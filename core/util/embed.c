#include "core/util/embed.h"

#include <string.h>

#include "core/util/err.h"

const struct embedded *embed_find(const char *path)
{
	for (const struct embedded *file = embedded_files; file->path; file++)
		if (strcmp(file->path, path) == 0)
			return file;
	return NULL;
}

const char *embed_text(const char *path)
{
	const struct embedded *file = embed_find(path);

	if (!file)
		BUG("%s is not embedded", path);
	return file->data;
}
