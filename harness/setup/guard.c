#include "harness/setup/guard.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/os/fs.h"
#include "core/sandbox/sandbox.h"
#include "core/targets/targets.h"
#include "core/util/hash.h"
#include "core/util/text.h"

/* Shorter files are often the same by chance, so their names must agree too. */
#define DISTINCTIVE_BYTES 64

struct private_file {
	const char *path; /* real */
	off_t size;
	bool is_key;
	struct hash hash; /* empty until a file of the same size is met */
};

struct guard {
	const struct study *study;
	const char *tools_dir;
	struct private_file *files; /* sorted by size */
	size_t file_count;
	struct strvec key_names; /* as name_with_folder gives them, sorted */
	struct buf key_objects;  /* the git id of each version of a key, one to a line */
	bool asked_git;
	struct arena arena;
};

/* One call of guard_mount or guard_copy. */
struct inspection {
	struct guard *guard;
	const char *root;
	struct strvec *withheld; /* NULL to refuse a question's file */
	struct err *err;
};

/* The last two parts of a path, such as keys/first.yaml. */
static const char *name_with_folder(const char *path)
{
	const char *name = path_base(path);

	if (name > path)
		name--;
	while (name > path && name[-1] != '/')
		name--;
	return name;
}

static void add_file(struct guard *guard, const char *path, bool is_key)
{
	struct stat info;

	if (stat(path, &info) < 0 || !S_ISREG(info.st_mode) || !info.st_size)
		return;
	*PUSH(guard->files, guard->file_count) = (struct private_file){
		.path = arena_take(&guard->arena, path_real(path)),
		.size = info.st_size,
		.is_key = is_key,
	};
}

static void add_key(struct guard *guard, const char *path)
{
	add_file(guard, path, true);
	strvec_push(&guard->key_names, name_with_folder(path));
}

static bool is_licence(const char *name)
{
	return text_starts(name, "LICEN") || text_starts(name, "COPYING");
}

/* The keys, sources and built programs of a folder, also those that only other studies use. */
static void add_study_folder(struct guard *guard, const char *dir)
{
	for (const char *const *part = LIST("keys", "targets", "runs/targets"); *part; part++) {
		const char *folder = arena_format(&guard->arena, "%s/%s", dir, *part);
		struct strvec names = STRVEC_INIT;
		struct err ignored;

		fs_walk(folder, &names, &ignored);
		for (const char **name = names.v; *name; name++) {
			char *path = path_join(folder, *name);
			const char *base = path_base(path);

			if (text_same(*part, "keys") && text_ends(base, ".yaml"))
				add_key(guard, path);
			else if ((text_same(*part, "targets") && !is_licence(base)) ||
				 text_same(base, "target"))
				add_file(guard, path, false);
			free(path);
		}
		strvec_release(&names);
	}
}

static void add_questions(struct guard *guard)
{
	const struct study *study = guard->study;
	bool one_file = true; /* a file that every question has is no other question's */

	for (size_t i = 0; i < study->question_count; i++)
		one_file &= text_same(study->questions[i].file, study->questions[0].file);
	for (size_t i = 0; i < study->question_count; i++) {
		const struct question *question = &study->questions[i];
		char *generated = question->target ? targets_key_path(study, question) : NULL;

		if (question->key)
			add_key(guard, question->key);
		if (generated)
			add_file(guard, generated, true);
		if (question->file && !one_file)
			add_file(guard, question->file, false);
		free(generated);
	}
}

static int by_size(const void *a, const void *b)
{
	const struct private_file *first = a, *second = b;

	if (first->size != second->size)
		return first->size < second->size ? -1 : 1;
	return second->is_key - first->is_key;
}

struct guard *guard_new(const struct study *study, const char *tools_dir)
{
	struct guard *guard = xmalloc(sizeof(*guard));

	*guard = (struct guard){ .study = study,
				 .tools_dir = tools_dir,
				 .key_names = STRVEC_INIT,
				 .key_objects = BUF_INIT };
	for (const char **dir = study->dirs; *dir; dir++)
		add_study_folder(guard, *dir);
	add_questions(guard);
	/* The store holds every version of every key. */
	strvec_push(&guard->key_names, name_with_folder(study->store_path));
	strvec_sort(&guard->key_names);
	if (guard->file_count)
		qsort(guard->files, guard->file_count, sizeof(*guard->files), by_size);
	return guard;
}

void guard_free(struct guard *guard)
{
	if (!guard)
		return;
	free(guard->files);
	strvec_release(&guard->key_names);
	buf_release(&guard->key_objects);
	arena_release(&guard->arena);
	free(guard);
}

void guard_system(const struct guard *guard, struct strvec *withheld)
{
	for (size_t i = 0; i < guard->file_count; i++)
		if (guard->files[i].is_key && sandbox_is_system(guard->files[i].path))
			strvec_push(withheld, guard->files[i].path);
}

static int by_name(const void *name, const void *entry)
{
	return strcmp(name, *(const char *const *)entry);
}

static bool is_named_like_a_key(const struct guard *guard, const char *path)
{
	return bsearch(name_with_folder(path), guard->key_names.v, guard->key_names.n,
		       sizeof(*guard->key_names.v), by_name) != NULL;
}

static size_t first_of_size(const struct guard *guard, off_t size)
{
	size_t low = 0, high = guard->file_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (guard->files[middle].size < size)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The private file whose bytes this one has, or NULL. Only files of the same size are read. */
static const struct private_file *original_of(struct guard *guard, const char *path, off_t size)
{
	struct hash hash = { "" };
	struct err ignored;

	for (size_t i = first_of_size(guard, size);
	     i < guard->file_count && guard->files[i].size == size; i++) {
		struct private_file *file = &guard->files[i];

		if (!file->is_key && size < DISTINCTIVE_BYTES &&
		    !text_same(path_base(path), path_base(file->path)))
			continue;
		if (!*hash.hex && hash_path(path, &hash, &ignored) < 0)
			return NULL;
		if (!*file->hash.hex)
			hash_path(file->path, &file->hash, &ignored);
		if (text_same(hash.hex, file->hash.hex))
			return file;
	}
	return NULL;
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

		if (space && is_named_like_a_key(guard, space + 1))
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
	return err_set(inspection->err, ERR_INPUT,
		       "%s cannot be given to an agent: it would expose %s, %s. Give only what the "
		       "tool needs, or have 'prepare' remove the rest",
		       path_shown(inspection->root), path_shown(path), what);
}

/* Below the system's folders, which are always there, the sandbox covers private paths itself. */
static int inspect_place(const struct inspection *inspection, const char *path)
{
	const struct study *study = inspection->guard->study;
	const char *tools_dir = inspection->guard->tools_dir;
	char *real = path_real(path);
	bool is_prepared = tools_dir && path_within(real, tools_dir);
	int rc = 0;

	for (const char *const *place = study->private_paths; *place && !is_prepared; place++) {
		if (path_within(real, *place) ||
		    (path_within(*place, real) && !sandbox_is_system(real))) {
			rc = refuse(inspection, *place,
				    "where keys, target sources or runs are kept");
			break;
		}
	}
	free(real);
	return rc;
}

static int inspect_file(const struct inspection *inspection, const FTSENT *entry)
{
	const char *path = entry->fts_path;
	const struct private_file *original =
		original_of(inspection->guard, path, entry->fts_statp->st_size);

	if ((original && original->is_key) || is_named_like_a_key(inspection->guard, path))
		return refuse(inspection, path, "which is a key or a copy of one");
	if (!original)
		return 0;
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
		rc = inspect_file(inspection, entry);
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

bool guard_knows(struct guard *guard, const char *path, off_t size)
{
	return original_of(guard, path, size) != NULL;
}
