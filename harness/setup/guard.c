#include "harness/setup/guard.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/os/fs.h"
#include "core/sandbox/sandbox.h"
#include "core/util/hash.h"
#include "core/util/text.h"
#include "harness/setup/packages.h"
#include "harness/setup/private_files.h"

struct guard {
	const struct study *study;
	const char *tools_dir;
	struct private_files files;
	struct buf key_objects; /* the git id of each version of a key, one to a line */
	bool asked_git;
};

/* One call of guard_mount, guard_copy or guard_task. */
struct inspection {
	struct guard *guard;
	const char *root;
	struct strvec *withheld; /* NULL to refuse a question's file */
	struct err *err;
	bool for_task;
};

struct guard *guard_new(const struct study *study, const char *tools_dir)
{
	struct guard *guard = xmalloc(sizeof(*guard));

	*guard = (struct guard){ .study = study, .tools_dir = tools_dir, .key_objects = BUF_INIT };
	private_files_list(&guard->files, study);
	return guard;
}

void guard_free(struct guard *guard)
{
	if (!guard)
		return;
	private_files_release(&guard->files);
	buf_release(&guard->key_objects);
	free(guard);
}

void guard_system(const struct guard *guard, struct strvec *withheld)
{
	for (size_t i = 0; i < guard->files.n; i++) {
		const struct private_file *file = &guard->files.v[i];

		if (file->secrecy <= SECRET_SOLUTION && sandbox_is_system(file->path))
			strvec_push(withheld, file->path);
	}
}

static void run_git(const char *const *words, const struct buf *input, struct proc_result *result)
{
	struct proc_spec spec = { .input = input->data, .input_len = input->len };
	struct strvec argv = STRVEC_INIT;
	struct err ignored; /* with no git here, a sandbox has none either */

	strvec_push_all(&argv, LIST("git", "-c", "safe.directory=*"));
	strvec_push_all(&argv, words);
	spec.argv = argv.v;
	proc_run(&spec, result, &ignored);
	strvec_release(&argv);
}

static void list_key_objects(struct guard *guard, const char *dir)
{
	struct proc_result result;
	char *rest = NULL;

	/* Each line is an object's id and its path. */
	run_git(LIST("-C", dir, "rev-list", "--all", "--objects", "--", "."), &BUF_INIT, &result);
	for (char *line = result.out.len ? strtok_r(result.out.data, "\n", &rest) : NULL; line;
	     line = strtok_r(NULL, "\n", &rest)) {
		const char *space = strchr(line, ' ');

		if (space && private_files_has_key_name(&guard->files, space + 1))
			buf_addf(&guard->key_objects, "%.*s\n", (int)(space - line), line);
	}
	proc_result_release(&result);
}

static bool has_key_in_history(struct guard *guard, const char *git_dir)
{
	struct proc_result result;
	bool found;

	for (const char **dir = guard->study->dirs; *dir && !guard->asked_git; dir++)
		list_key_objects(guard, *dir);
	guard->asked_git = true;
	if (!guard->key_objects.len)
		return false;
	run_git(LIST("--git-dir", git_dir, "cat-file", "--batch-check"), &guard->key_objects,
		&result);
	found = strstr(result.out.data, " blob ") != NULL;
	proc_result_release(&result);
	return found;
}

static int refuse(const struct inspection *inspection, const char *path, const char *what)
{
	return err_set(
		inspection->err, ERR_INPUT,
		"%s cannot be given to an agent: it would expose %s, %s. %s",
		path_shown(inspection->root), path_shown(path), what,
		inspection->for_task
			? "Keep that outside the question's files"
			: "Give only what the tool needs, or have 'prepare' remove the rest");
}

/* Below the system's folders, which are always there, the sandbox covers private paths itself. */
static int inspect_place(const struct inspection *inspection, const char *path)
{
	const struct study *study = inspection->guard->study;
	const char *tools_dir = inspection->guard->tools_dir;
	char *real = path_real(path);
	char *packages = path_join(study->runs_dir, PACKAGES_FOLDER),
	     *fetched = path_real(packages);
	bool is_prepared = (tools_dir && path_within(real, tools_dir)) ||
			   (path_within(real, fetched) && !text_same(real, fetched));
	int rc = 0;

	for (const char *const *place = study->private_paths; *place && !is_prepared; place++) {
		/* A question may name its own files there. */
		if (inspection->for_task && text_ends(*place, "/targets"))
			continue;
		if (path_within(real, *place) ||
		    (path_within(*place, real) && !sandbox_is_system(real))) {
			rc = refuse(inspection, *place,
				    fs_is_file(*place)
					    ? "which holds answers"
					    : "where keys, target sources or runs are kept");
			break;
		}
	}
	free(fetched);
	free(packages);
	free(real);
	return rc;
}

static int inspect_file(const struct inspection *inspection, const char *path,
			const struct stat *info)
{
	const struct private_file *original =
		private_files_find(&inspection->guard->files, path, info, inspection->for_task);

	if ((original && original->secrecy == SECRET_KEY) ||
	    private_files_has_key_name(&inspection->guard->files, path))
		return refuse(inspection, path, "which is a key or a copy of one");
	if (!original)
		return 0;
	if (original->secrecy == SECRET_SOLUTION)
		return refuse(inspection, path, "which is a hidden test, a solution or a scaffold");
	if (!inspection->withheld)
		return refuse(inspection, path, "which belongs to a question");
	strvec_push(inspection->withheld, path);
	return 0;
}

static bool is_git_dir(const FTSENT *entry)
{
	char *head;
	bool found;

	if (entry->fts_info != FTS_D || !text_same(entry->fts_name, "objects"))
		return false;
	head = xformat("%s/../HEAD", entry->fts_path);
	found = fs_is_file(head);
	free(head);
	return found;
}

static int inspect_entry(const struct inspection *inspection, const FTSENT *entry)
{
	char *git_dir = is_git_dir(entry) ? path_dir(entry->fts_path) : NULL;
	int rc = 0;

	if (entry->fts_info == FTS_F)
		rc = inspect_file(inspection, entry->fts_path, entry->fts_statp);
	else if (git_dir && has_key_in_history(inspection->guard, git_dir))
		rc = refuse(inspection, git_dir, "which has keys in its history");
	free(git_dir);
	return rc;
}

static int inspect(const struct inspection *inspection, bool follow_links)
{
	int options = FTS_NOCHDIR | (follow_links ? FTS_LOGICAL : FTS_PHYSICAL);
	int rc = inspect_place(inspection, inspection->root);
	char *real = path_real(inspection->root);
	FTS *walk = NULL;

	if (rc == 0 && (follow_links || !sandbox_is_system(real)))
		walk = mem_need(fts_open((char *const *)LIST(real), options, NULL));
	for (const FTSENT *entry = walk ? fts_read(walk) : NULL; entry && rc == 0;
	     entry = fts_read(walk)) {
		if (follow_links && entry->fts_info == FTS_F)
			rc = inspect_place(inspection, entry->fts_path);
		if (rc == 0)
			rc = inspect_entry(inspection, entry);
	}
	if (walk)
		fts_close(walk);
	free(real);
	return rc;
}

int guard_mount(struct guard *guard, const char *path, struct strvec *withheld, struct err *err)
{
	return inspect(&(struct inspection){ guard, path, fs_is_dir(path) ? withheld : NULL, err },
		       false);
}

int guard_copy(struct guard *guard, const char *path, struct strvec *withheld, struct err *err)
{
	return inspect(&(struct inspection){ guard, path, fs_is_dir(path) ? withheld : NULL, err },
		       true);
}

int guard_files(struct guard *guard, const char *dir, const char *const *names, struct err *err)
{
	const struct inspection inspection = { guard, dir, NULL, err };
	int rc = 0;

	for (; rc == 0 && *names; names++) {
		char *path = path_join(dir, *names), *parent = path_dir(path);
		struct stat info;

		rc = inspect_place(&inspection, path);
		if (rc == 0 && stat(path, &info) == 0)
			rc = inspect_file(&inspection, path, &info);
		if (rc == 0 && text_same(path_base(path), "HEAD") &&
		    has_key_in_history(guard, parent))
			rc = refuse(&inspection, parent, "which has keys in its history");
		free(parent);
		free(path);
	}
	return rc;
}

int guard_task(struct guard *guard, const char *path, struct err *err)
{
	return inspect(&(struct inspection){ guard, path, NULL, err, true }, true);
}

bool guard_knows(struct guard *guard, const char *path, const struct stat *info)
{
	return private_files_find(&guard->files, path, info, false) != NULL;
}
