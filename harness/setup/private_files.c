#include "harness/setup/private_files.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/targets/targets.h"
#include "core/task/key_source.h"
#include "core/util/text.h"

/* Shorter files are often the same by chance. */
#define DISTINCTIVE_BYTES 64

static const char *name_with_folder(const char *path)
{
	const char *name = path_base(path);

	if (name > path)
		name--;
	while (name > path && name[-1] != '/')
		name--;
	return name;
}

/* True the first time that it is asked about a path, which a table may name 10,000 times. */
static bool is_new(struct private_files *files, const char *path, enum secrecy secrecy)
{
	char *name = xformat("%d %s", (int)secrecy, path);
	bool known = map_get(&files->added, name) != NULL;

	if (!known)
		map_set(&files->added, arena_strdup(&files->arena, name), files);
	free(name);
	return !known;
}

static bool is_licence(const char *name)
{
	return text_starts(name, "LICEN") || text_starts(name, "COPYING");
}

/* Adds a file, or those below a folder. */
static void add(struct private_files *files, const char *path, enum secrecy secrecy)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;
	struct stat info;

	if (!is_new(files, path, secrecy) || stat(path, &info) < 0)
		return;
	if (secrecy == SECRET_KEY)
		strvec_push(&files->key_names, name_with_folder(path));
	if (S_ISREG(info.st_mode) && info.st_size)
		*PUSH(files->v, files->n) =
			(struct private_file){ arena_take(&files->arena, path_real(path)), info,
					       secrecy };
	if (S_ISDIR(info.st_mode))
		fs_walk(path, &names, &ignored);
	for (const char **name = names.v; *name; name++)
		if (!is_licence(path_base(*name)))
			add(files, arena_take(&files->arena, path_join(path, *name)), secrecy);
	strvec_release(&names);
}

static void add_key(struct private_files *files, const char *path)
{
	struct strvec named = STRVEC_INIT;

	add(files, path, SECRET_KEY);
	if (is_new(files, path, SECRET_SOLUTION))
		key_source_paths(path, &named);
	for (const char **solution = named.v; *solution; solution++)
		add(files, *solution, SECRET_SOLUTION);
	strvec_release(&named);
}

/* The keys, sources and built programs of a folder, also those that only other studies use. */
static void add_study_folder(struct private_files *files, const char *dir)
{
	for (const char *const *part = LIST("keys", "targets", "runs/targets"); *part; part++) {
		const char *folder = arena_format(&files->arena, "%s/%s", dir, *part);
		struct strvec names = STRVEC_INIT;
		struct err ignored;

		fs_walk(folder, &names, &ignored);
		for (const char **name = names.v; *name; name++) {
			char *path = path_join(folder, *name);
			const char *base = path_base(path);

			if (text_same(*part, "keys") && text_ends(base, ".yaml"))
				add_key(files, path);
			else if ((text_same(*part, "targets") && !is_licence(base)) ||
				 text_same(base, "target"))
				add(files, path, SECRET_PROGRAM);
			free(path);
		}
		strvec_release(&names);
	}
}

/* Who is given one file or folder. */
struct takers {
	size_t count;
	bool in_development;
};

static void count_taker(struct arena *arena, struct map *takers, const char *path,
			const struct question *question)
{
	struct takers *of_path = map_get(takers, path);

	if (!of_path) {
		of_path = arena_alloc(arena, 1, sizeof(*of_path));
		map_set(takers, path, of_path);
	}
	of_path->count++;
	of_path->in_development |= !question->heldout;
}

/* What every question with files has is no other question's. Nor is a folder that development
 * questions have, since a server is often given the same data. */
static void add_given(struct private_files *files, const struct study *study)
{
	struct map takers = { 0 };
	size_t with_files = 0;

	for (size_t i = 0; i < study->question_count; i++) {
		const struct question *question = &study->questions[i];

		if (question->file)
			count_taker(&files->arena, &takers, question->file, question);
		for (size_t j = 0; j < question->files.n; j++)
			count_taker(&files->arena, &takers, question->files.v[j], question);
		with_files += question->target || question->file || question->files.n;
	}
	for (size_t i = 0; i < takers.size; i++) {
		const struct takers *of_path = takers.slots[i].value;
		const char *path = takers.slots[i].key;

		if (!path || of_path->count >= with_files)
			continue;
		if (!fs_is_dir(path))
			add(files, path, SECRET_PROGRAM);
		else if (!of_path->in_development)
			add(files, path, SECRET_HELD_OUT);
	}
	map_release(&takers);
}

static void add_question(struct private_files *files, const struct study *study,
			 const struct question *question)
{
	char *generated = question->target ? targets_key_path(study, question) : NULL;

	if (question->key)
		add_key(files, question->key);
	if (generated)
		add_key(files, generated);
	if (question->table)
		add(files, question->table, SECRET_KEY);
	for (const char *const *path = question->key_files; path && *path; path++)
		add(files, *path, SECRET_KEY);
	if (question->scaffold)
		add(files, question->scaffold, SECRET_SOLUTION);
	free(generated);
}

static int by_size(const void *a, const void *b)
{
	const struct private_file *first = a, *second = b;

	if (first->info.st_size != second->info.st_size)
		return first->info.st_size < second->info.st_size ? -1 : 1;
	return (int)first->secrecy - (int)second->secrecy;
}

void private_files_list(struct private_files *files, const struct study *study)
{
	*files = (struct private_files){ .key_names = STRVEC_INIT };
	for (const char **dir = study->dirs; *dir; dir++)
		add_study_folder(files, *dir);
	for (size_t i = 0; i < study->question_count; i++)
		add_question(files, study, &study->questions[i]);
	add_given(files, study);
	/* The store holds every version of every key. */
	strvec_push(&files->key_names, name_with_folder(study->store_path));
	strvec_sort(&files->key_names);
	if (files->n)
		qsort(files->v, files->n, sizeof(*files->v), by_size);
}

void private_files_release(struct private_files *files)
{
	free(files->v);
	strvec_release(&files->key_names);
	map_release(&files->added);
	arena_release(&files->arena);
}

static int by_name(const void *name, const void *entry)
{
	return strcmp(name, *(const char *const *)entry);
}

bool private_files_has_key_name(const struct private_files *files, const char *path)
{
	return bsearch(name_with_folder(path), files->key_names.v, files->key_names.n,
		       sizeof(*files->key_names.v), by_name) != NULL;
}

static size_t first_of_size(const struct private_files *files, off_t size)
{
	size_t low = 0, high = files->n;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (files->v[middle].info.st_size < size)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_known_by_bytes(const struct private_file *file, const char *path, bool for_task)
{
	bool distinctive = file->info.st_size >= DISTINCTIVE_BYTES;

	if (file->secrecy == SECRET_PROGRAM)
		return distinctive || text_same(path_base(path), path_base(file->path));
	return file->secrecy == SECRET_KEY ||
	       (file->secrecy == SECRET_SOLUTION && distinctive && !for_task);
}

/* Only files of the same size are read. */
const struct private_file *private_files_find(struct private_files *files, const char *path,
					      const struct stat *info, bool for_task)
{
	struct hash hash = { "" };
	struct err ignored;

	for (size_t i = first_of_size(files, info->st_size);
	     i < files->n && files->v[i].info.st_size == info->st_size; i++) {
		struct private_file *file = &files->v[i];

		if (for_task && file->secrecy > SECRET_SOLUTION)
			continue;
		if (file->info.st_dev == info->st_dev && file->info.st_ino == info->st_ino)
			return file;
		if (!is_known_by_bytes(file, path, for_task))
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
