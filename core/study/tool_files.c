#include "core/study/tool_files.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define MAX_DEPTH 40

struct walk {
	struct tool_files *files;
	struct strvec left_out; /* paths */
	struct arena arena;
	struct err *err;
};

static void leave_out_study(struct walk *walk)
{
	const struct study *study = walk->files->study;
	const char *dir = walk->files->dir;

	strvec_push_all(&walk->left_out, study->suites);
	if (!path_within(study->dir, dir))
		return;
	strvec_push_all(&walk->left_out, study->private_paths);
	strvec_push_all(&walk->left_out, LIST(study->dir, study->path, study->freeze_path));
	strvec_pushf(&walk->left_out, "%s/figures", study->dir);
	strvec_pushf(&walk->left_out, "%s/paper", study->dir);
}

/* Another version of the tool has its own copy of the graders, and the results of a skill's
 * earlier trials quote them. */
static bool shows_graders(struct walk *walk, const char *dir, const char *path)
{
	const struct tool_files *files = walk->files;

	if (!files->is_plugin && !*files->study->suites)
		return false;
	if (text_ends(path, "-workspace"))
		return fs_exists(arena_format(&walk->arena, "%s/iteration-1", path));
	return text_ends(path, "/evals") &&
	       fs_exists(arena_format(&walk->arena, "%s/SKILL.md", dir));
}

static bool holds_credentials(const char *path)
{
	const char *name = path_base(path);

	if (text_starts(name, ".env."))
		return !list_has(LIST(".example", ".sample", ".template"), strrchr(name, '.'));
	return list_has(LIST(".envrc", ".netrc", ".npmrc", ".pypirc", "settings.local.json"),
			name) ||
	       (text_same(name, ".env") && fs_is_file(path));
}

static bool is_left_out(struct walk *walk, const char *dir, const char *path)
{
	return list_has(walk->left_out.v, path) || shows_graders(walk, dir, path) ||
	       holds_credentials(path) ||
	       (walk->files->is_plugin &&
		list_has(LIST(".git", "__pycache__", ".DS_Store"), path_base(path)));
}

static int add_folder(struct walk *walk, const char *dir, int depth)
{
	struct strvec names = STRVEC_INIT;
	int rc;

	if (depth > MAX_DEPTH)
		return err_set(walk->err, ERR_INPUT,
			       "%s lies over %d folders deep; is a link in a loop?",
			       path_shown(dir), MAX_DEPTH);
	rc = fs_list(dir, &names, walk->err);
	for (size_t i = 0; rc == 0 && i < names.n; i++) {
		const char *path = arena_take(&walk->arena, path_join(dir, names.v[i]));

		if (is_left_out(walk, dir, path))
			continue;
		if (fs_is_dir(path))
			rc = add_folder(walk, path, depth + 1);
		else if (fs_is_file(path))
			strvec_push(&walk->files->names, path + strlen(walk->files->dir) + 1);
		else if (!fs_exists(path))
			rc = err_set(walk->err, ERR_INPUT, "the link %s leads nowhere",
				     path_shown(path));
	}
	strvec_release(&names);
	return rc;
}

int tool_files_list(struct tool_files *files, struct hash *digest, struct err *err)
{
	struct walk walk = { files, STRVEC_INIT, .err = err };
	int rc;

	leave_out_study(&walk);
	if (files->is_plugin)
		strvec_push(&walk.left_out, plugin_suite_dir(&walk.arena, files->dir));
	rc = add_folder(&walk, files->dir, 0);
	strvec_release(&walk.left_out);
	arena_release(&walk.arena);
	return rc < 0 ? -1 : tool_files_digest(files, files->dir, digest, err);
}

/* A plugin's servers are in the fingerprint field by field, without their secrets. */
int tool_files_digest(const struct tool_files *files, const char *dir, struct hash *digest,
		      struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc;

	for (const char **name = files->names.v; *name; name++)
		if (!files->is_plugin || !text_same(*name, PLUGIN_SERVERS))
			strvec_push(&names, *name);
	rc = hash_files(dir, names.v, digest, err);
	strvec_release(&names);
	return rc;
}

int tool_files_copy(const struct tool_files *files, const char *to, struct err *err)
{
	int rc = fs_mkdir(to, err);

	for (const char **name = files->names.v; rc == 0 && *name; name++) {
		char *source = path_join(files->dir, *name), *copy = path_join(to, *name);

		rc = fs_copy(source, copy, err);
		free(copy);
		free(source);
	}
	return rc;
}
