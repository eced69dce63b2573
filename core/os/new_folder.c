#include "core/os/new_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define DRAFT ".unfinished"

static int need_empty(const char *dir, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc = fs_list(dir, &names, err);

	if (rc == 0 && (names.n > 1 || (names.n && !text_same(names.v[0], DRAFT))))
		rc = err_set(err, ERR_INPUT, "%s is not empty; name a new folder", dir);
	strvec_release(&names);
	return rc;
}

int new_folder_begin(struct new_folder *folder, const char *dir, struct err *err)
{
	*folder = (struct new_folder){ .dir = dir, .existed = fs_exists(dir) };
	if (folder->existed && need_empty(dir, err) < 0)
		return -1;
	folder->draft = path_join(dir, DRAFT);
	fs_remove(folder->draft);
	if (fs_mkdir(folder->draft, err) < 0)
		return new_folder_end(folder, -1, err);
	return 0;
}

static int move_up(const struct new_folder *folder, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc = fs_list(folder->draft, &names, err);

	for (size_t i = 0; rc == 0 && i < names.n; i++) {
		char *from = path_join(folder->draft, names.v[i]);
		char *to = path_join(folder->dir, names.v[i]);

		if (rename(from, to) < 0)
			rc = err_sys(err, "cannot write %s", path_shown(to));
		free(to);
		free(from);
	}
	strvec_release(&names);
	return rc;
}

int new_folder_end(struct new_folder *folder, int rc, struct err *err)
{
	if (rc == 0)
		rc = move_up(folder, err);
	if (rc == 0)
		rmdir(folder->draft);
	else
		new_folder_undo(folder);
	free(folder->draft);
	folder->draft = NULL;
	return rc;
}

void new_folder_undo(const struct new_folder *folder)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;

	fs_list(folder->dir, &names, &ignored);
	for (size_t i = 0; i < names.n; i++) {
		char *path = path_join(folder->dir, names.v[i]);

		fs_remove(path);
		free(path);
	}
	if (!folder->existed)
		rmdir(folder->dir);
	strvec_release(&names);
}
