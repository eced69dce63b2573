#include "cli/shared/table_study.h"

#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/study/study.h"
#include "core/task/tree.h"
#include "core/util/embed.h"
#include "core/util/text.h"

static int write_study(const char *path, const char *name, const char *table, struct err *err)
{
	struct buf quoted = BUF_INIT, text = BUF_INIT;
	int rc;

	if (yaml_is_name(table))
		buf_adds(&quoted, table);
	else
		yaml_quote(&quoted, table);
	expand_slots(&text, embed_text("cli/shared/table-study.yaml"),
		     LIST("name", yaml_is_name(name) ? name : "study", "table", quoted.data));
	rc = fs_write(path, text.data, text.len, err);
	buf_release(&quoted);
	buf_release(&text);
	return rc;
}

/* A row's paths start from the table, so its files must move with it. */
static int copy_files(struct arena *arena, const struct texts *files, const char *dir,
		      struct err *err)
{
	for (size_t i = 0; i < files->n; i++) {
		const struct yaml *node = texts_node(files, i);
		const char *name = node->text + (text_starts(node->text, "./") ? 2 : 0);
		const char *copy = arena_take(arena, path_join(dir, name));

		if (fs_exists(copy))
			continue;
		if (text_starts(name, "../") || strstr(name, "/../"))
			return yaml_fail(
				node, err,
				"'%s' lies outside the table's folder, so it cannot be copied "
				"with it; give its whole path",
				name);
		if (tree_copy(files->v[i],
			      fs_is_dir(files->v[i]) ? copy : arena_take(arena, path_dir(copy)),
			      err) < 0)
			return yaml_blame(node, err);
	}
	return 0;
}

int table_study_write(const struct new_folder *folder, const char *table, size_t *count,
		      struct err *err)
{
	struct arena arena = ARENA_INIT;
	const char *path = arena_take(&arena, path_join(folder->draft, "study.yaml"));
	const char *name = path_base(arena_take(&arena, path_real(folder->dir)));
	const char *copy =
		text_same(path_base(table), "study.yaml") ? "questions.yaml" : path_base(table);
	struct study *study = NULL;
	int rc = -1;

	if (!fs_is_file(table))
		err_set(err, ERR_INPUT, "--from takes a table of questions, and %s is no file",
			table);
	else if (write_study(path, name, arena_take(&arena, path_real(table)), err) == 0)
		study = study_load(path, err);
	if (study && write_study(path, name, copy, err) == 0)
		rc = fs_copy(table, arena_take(&arena, path_join(folder->draft, copy)), err);
	*count = study ? study->question_count : 0;
	for (size_t i = 0; rc == 0 && i < *count; i++)
		rc = copy_files(&arena, &study->questions[i].files, folder->draft, err);
	study_free(study);
	arena_release(&arena);
	return rc;
}
