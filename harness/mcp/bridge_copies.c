/* Gives a server copies of its program and data that it may write to, and that last for one run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/mcp/bridge.h"

static void redirect(cJSON *value, const char *from, const char *to)
{
	const char *text = cJSON_GetStringValue(value), *at = text ? strstr(text, from) : NULL;
	cJSON *item;

	if (at && (at == text || at[-1] == '=') && path_within(at, from)) {
		char *moved = xformat("%.*s%s%s", (int)(at - text), text, to, at + strlen(from));

		mem_need(cJSON_SetValuestring(value, moved));
		free(moved);
	}
	cJSON_ArrayForEach (item, value)
		redirect(item, from, to);
}

/* A Node package finds its dependencies in a node_modules beside or above it. */
static int copy(cJSON *server, const char *from, const char *dir, struct err *err)
{
	char *to = path_join(dir, path_base(from)), *link = path_join(dir, "node_modules");
	const char *modules = strstr(from, "/node_modules/");
	char *original =
		modules ? xmemdup(from, (size_t)(modules - from) + strlen("/node_modules")) : NULL;
	int rc = fs_copy(from, to, err);

	if (rc == 0 && original && symlink(original, link) < 0)
		rc = err_sys(err, "cannot make %s", link);
	redirect(server, from, to);
	free(original);
	free(link);
	free(to);
	return rc;
}

int bridge_make_copies(cJSON *server, struct err *err)
{
	cJSON *paths = cJSON_DetachItemFromObjectCaseSensitive(server, "copy");
	const char *home = getenv("HOME");
	const cJSON *path;
	int rc = 0, count = 0;

	cJSON_ArrayForEach (path, paths) {
		char *dir = xformat("%s/copies/%d", home ? home : ".", ++count);

		if (rc == 0 && path->valuestring)
			rc = copy(server, path->valuestring, dir, err);
		free(dir);
	}
	cJSON_Delete(paths);
	return rc;
}
