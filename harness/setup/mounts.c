#include "harness/setup/mounts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/setup/guard.h"

#define MODULES "/node_modules/"

void mounts_init(struct mounts *mounts, const struct study *study, struct guard *guard,
		 bool unconfined)
{
	*mounts = (struct mounts){ study, guard, sandbox_moves_paths(unconfined) };
	mounts->hosts = mounts->insides = mounts->search = STRVEC_INIT;
	mounts->asked = mounts->withheld = STRVEC_INIT;
	guard_system(guard, &mounts->withheld);
}

void mounts_release(struct mounts *mounts)
{
	strvec_release(&mounts->hosts);
	strvec_release(&mounts->insides);
	strvec_release(&mounts->search);
	strvec_release(&mounts->asked);
	strvec_release(&mounts->withheld);
}

static bool is_shown(const struct mounts *mounts, const char *path)
{
	for (size_t i = 0; i < mounts->hosts.n; i++)
		if (path_within(path, mounts->hosts.v[i]) &&
		    strcmp(mounts->hosts.v[i], mounts->insides.v[i]) == 0)
			return true;
	return false;
}

static int add_at(struct mounts *mounts, const char *path, const char *inside, struct err *err)
{
	if (guard_mount(mounts->guard, path, &mounts->withheld, err) < 0)
		return -1;
	strvec_push(&mounts->hosts, path);
	strvec_push(&mounts->insides, inside);
	return 0;
}

int mounts_add(struct mounts *mounts, const char *path, struct err *err)
{
	if (!fs_exists(path))
		return err_set(err, ERR_MISSING, "%s does not exist", path);
	strvec_take(&mounts->asked, path_real(path));
	return is_shown(mounts, path) ? 0 : add_at(mounts, path, path, err);
}

char *mounts_node_package(const char *path)
{
	const char *name = NULL;

	for (const char *at = path; (at = strstr(at, MODULES)); at++)
		name = at + strlen(MODULES);
	if (name && *name == '@' && strchr(name, '/'))
		name = strchr(name, '/') + 1;
	return name && strchr(name, '/') ? xmemdup(path, (size_t)(strchr(name, '/') - path)) : NULL;
}

/* Where Node would find a dependency of the package in `dir`, or NULL. */
static char *find_dependency(const char *dir, const char *name)
{
	for (size_t len = strlen(dir); len; len--) {
		char *path;

		if (dir[len] && dir[len] != '/')
			continue;
		path = xformat("%.*s" MODULES "%s", (int)len, dir, name);
		if (fs_is_dir(path))
			return path;
		free(path);
	}
	return NULL;
}

/* Package by package, since the folder around them may hold the very tool under test. */
static int add_package(struct mounts *mounts, const char *dir, struct strvec *seen, struct err *err)
{
	static const char *const lists[] = { "dependencies", "optionalDependencies",
					     "peerDependencies" };
	char *path = path_join(dir, "package.json");
	cJSON *manifest = json_load(path);
	int rc = mounts_add(mounts, dir, err);
	const cJSON *item;

	strvec_push(seen, dir);
	for (size_t i = 0; i < COUNT(lists); i++) {
		cJSON_ArrayForEach (item, json_get(manifest, lists[i])) {
			char *found = item->string ? find_dependency(dir, item->string) : NULL;

			if (rc == 0 && found && !list_has(seen->v, found))
				rc = add_package(mounts, found, seen, err);
			free(found);
		}
	}
	cJSON_Delete(manifest);
	free(path);
	return rc;
}

char *mounts_python_prefix(const char *path)
{
	char *bin = path_dir(path), *prefix = path_dir(bin),
	     *mark = path_join(prefix, "pyvenv.cfg");
	char *real = path_real(path);
	char *library = xformat("%s/lib/%s", prefix, path_base(real));

	if (!fs_exists(mark) && !(text_starts(path_base(real), "python") && fs_is_dir(library))) {
		free(prefix);
		prefix = NULL;
	}
	free(library);
	free(real);
	free(mark);
	free(bin);
	return prefix;
}

/* Reads a script's first line: the interpreter's path, or after `env` its name. NULL for none. */
static char *interpreter_of(const char *path)
{
	char line[512] = { 0 }, *rest, *word;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool script = fd >= 0 && read(fd, line, sizeof(line) - 1) > 2 && text_starts(line, "#!");

	fs_close(&fd);
	line[strcspn(line, "\n")] = '\0';
	word = script ? strtok_r(line + 2, " \t", &rest) : NULL;
	if (word && strcmp(path_base(word), "env") == 0)
		while ((word = strtok_r(NULL, " \t", &rest)) && (*word == '-' || strchr(word, '=')))
			continue;
	return word ? xstrdup(word) : NULL;
}

/* PREFIX/lib for a program of a conda environment, which finds its libraries there. Else NULL. */
static char *conda_libraries(const char *real)
{
	char *bin = path_dir(real), *prefix = path_dir(bin),
	     *mark = path_join(prefix, "conda-meta");
	char *libraries = fs_is_dir(mark) ? path_join(prefix, "lib") : NULL;

	free(mark);
	free(prefix);
	free(bin);
	return libraries;
}

/* A version manager's shim picks the real program by files that no sandbox has, so it is asked. */
static char *behind_shim(char *path)
{
	char *shims = path ? path_dir(path) : NULL, *root = shims ? path_dir(shims) : NULL;
	struct proc_result result = PROC_RESULT_INIT;
	struct err ignored;

	if (shims && text_same(path_base(shims), "shims")) {
		const char *name = path_base(root) + (*path_base(root) == '.');
		char *own = xformat("%s/bin/%s", root, name);

		proc_run(&(struct proc_spec){ .argv = LIST(fs_is_file(own) ? own : name, "which",
							   path_base(path)),
					      .seconds = 30 },
			 &result, &ignored);
		buf_trim(&result.out);
		free(own);
	}
	if (result.out.data[0] == '/' && fs_is_file(result.out.data)) {
		free(path);
		path = xstrdup(result.out.data);
	}
	proc_result_release(&result);
	free(root);
	free(shims);
	return path;
}

/* Shows a program at its own path, with the Python that it is part of or that it links to. */
static int add_in_place(struct mounts *mounts, const char *path, struct err *err)
{
	char *prefix = mounts_python_prefix(path), *real = path_real(path),
	     *base = mounts_python_prefix(real);
	char *libraries = conda_libraries(real);
	int rc = mounts_add(mounts, prefix ? prefix : path, err);

	if (rc == 0)
		rc = mounts_add(mounts, base ? base : real, err);
	if (rc == 0 && libraries)
		rc = mounts_add(mounts, libraries, err);
	free(libraries);
	free(base);
	free(real);
	free(prefix);
	return rc;
}

int mounts_add_program(struct mounts *mounts, const char *name, const char *user, struct err *err)
{
	char *path = name ? behind_shim(path_which(name, NULL)) : NULL;
	char *usual = name ? path_which(name, SANDBOX_PATH) : NULL;
	char *real = path ? path_real(path) : NULL, *usual_real = usual ? path_real(usual) : NULL;
	int rc = 0;

	if (name && !path && !usual)
		rc = err_set(err, ERR_MISSING, "%s needs the interpreter '%s', which is not there",
			     path_shown(user), name);
	else if (path)
		rc = add_in_place(mounts,
				  text_same(real, usual_real) && *name != '/' ? usual : path, err);
	if (path && !text_same(real, usual_real))
		strvec_take(&mounts->search, path_dir(path));
	free(usual_real);
	free(real);
	free(usual);
	free(path);
	return rc;
}

int mounts_add_interpreter(struct mounts *mounts, const char *script, struct err *err)
{
	char *name = interpreter_of(script);
	int rc = mounts_add_program(mounts, name, script, err);

	free(name);
	return rc;
}

int mounts_add_file(struct mounts *mounts, const char *path, struct strvec *argv, struct err *err)
{
	char *real = path_real(path), *script = interpreter_of(real),
	     *prefix = mounts_python_prefix(path);
	/* A native program needs nothing of its package; a script or a module does. */
	char *package = script || access(real, X_OK) != 0 || text_ends(real, "js")
				? mounts_node_package(real)
				: NULL;
	char *libraries = conda_libraries(real);
	struct strvec seen = STRVEC_INIT;
	int rc;

	if (package) {
		rc = add_package(mounts, package, &seen, err);
		strvec_push(argv, real);
	} else if (prefix || libraries || is_shown(mounts, path) || !mounts->movable ||
		   (sandbox_is_system(path) && !path_within(path, mounts->study->dir))) {
		rc = add_in_place(mounts, path, err);
		strvec_push(argv, path);
	} else {
		/* Moved, so that the folders around it do not show. */
		strvec_pushf(argv, "/run/%zu/%s", mounts->hosts.n, path_base(path));
		strvec_push(&mounts->asked, real);
		rc = add_at(mounts, real, argv->v[argv->n - 1], err);
	}
	if (rc == 0)
		rc = mounts_add_interpreter(mounts, real, err);
	strvec_release(&seen);
	free(libraries);
	free(package);
	free(prefix);
	free(script);
	free(real);
	return rc;
}

char *mounts_locate(const char *word, const char *dir, bool first)
{
	char *path = first && !strchr(word, '/') ? behind_shim(path_which(word, NULL)) : NULL,
	     *parent, *real;

	if (!path)
		path = path_join(dir, word);
	if (!fs_is_file(path) || path_within(path, "/proc") || path_within(path, "/dev")) {
		free(path);
		return NULL;
	}
	/* The last part stays, since a link's name can matter: python in an environment, say. */
	parent = path_dir(path);
	real = path_real(parent);
	free(parent);
	parent = path_join(real, path_base(path));
	free(real);
	free(path);
	return parent;
}

void mounts_apply(const struct mounts *mounts, struct sandbox *box)
{
	for (size_t i = 0; i < mounts->hosts.n; i++) {
		bool moved = strcmp(mounts->hosts.v[i], mounts->insides.v[i]) != 0;

		sandbox_share(box, mounts->hosts.v[i], moved ? mounts->insides.v[i] : NULL);
	}
}
