#include "core/study/tool_files.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/study/slots.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define MAX_DEPTH 40
#define MAX_IMPORTS 100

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

/* Another version of the tool has its own copy of the graders. */
static bool is_suite(struct walk *walk, const char *dir, const char *path)
{
	const struct tool_files *files = walk->files;

	return (files->is_plugin || *files->study->suites) && text_ends(path, "/evals") &&
	       fs_exists(arena_format(&walk->arena, "%s/SKILL.md", dir));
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

		if (list_has(walk->left_out.v, path) || is_suite(walk, dir, path))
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
	if (files->is_plugin) {
		strvec_push(&walk.left_out, plugin_suite_dir(&walk.arena, files->dir));
		strvec_pushf(&walk.left_out, "%s/.git", files->dir);
	}
	rc = add_folder(&walk, files->dir, 0);
	strvec_release(&walk.left_out);
	arena_release(&walk.arena);
	return rc < 0 ? -1 : hash_files(files->dir, files->names.v, digest, err);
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

/* The path after an @ that starts a word, without the full stop or comma that may follow. */
static char *imported(const char *text, const char *at, const char *dir)
{
	size_t len = strcspn(at + 1, " \t\n");
	char *name, *path;

	if (at > text && !strchr(" \t\n", at[-1]))
		return NULL;
	while (len && strchr(".,;:)", at[len]))
		len--;
	name = text_starts(at, "@~/") && getenv("HOME")
		       ? xformat("%s%.*s", getenv("HOME"), (int)len - 1, at + 2)
		       : xmemdup(at + 1, len);
	path = path_join(dir, name);
	free(name);
	name = fs_is_file(path) ? path_real(path) : NULL;
	free(path);
	return name;
}

/* As in Claude Code, nothing is imported from within backquotes. */
static void find_imports(const char *text, const char *path, struct strvec *paths)
{
	char *dir = path_dir(path);
	bool in_code = false;

	for (const char *at = text; (at = strpbrk(at, "@`")); at++) {
		char *import = *at == '@' && !in_code ? imported(text, at, dir) : NULL;

		in_code ^= *at == '`';
		if (import)
			strvec_push_new(paths, import);
		free(import);
	}
	free(dir);
}

static int add_instructions(struct strvec *paths, size_t index, struct buf *text, struct err *err)
{
	struct buf part = BUF_INIT;
	int rc = fs_read_text(paths->v[index], YAML_MAX_BYTES, &part, err);

	if (index)
		buf_addf(text, "\nContents of %s:\n\n", path_base(paths->v[index]));
	buf_add(text, part.data, part.len);
	find_imports(part.data, paths->v[index], paths);
	buf_release(&part);
	if (rc == 0 && paths->n > MAX_IMPORTS)
		return err_set(err, ERR_INPUT, "it imports more than the limit of %d files",
			       MAX_IMPORTS);
	return rc;
}

int instructions_read(const struct yaml *name, struct buf *text, struct strvec *paths,
		      struct err *err)
{
	struct buf word = BUF_INIT;
	int rc = expand_all(&word, name->text, NULL, err);
	char *path = path_join(name->dir, word.data);

	strvec_take(paths, path_real(path));
	for (size_t i = 0; rc == 0 && i < paths->n; i++)
		rc = add_instructions(paths, i, text, err);
	free(path);
	buf_release(&word);
	return rc < 0 ? yaml_blame(name, err) : 0;
}
