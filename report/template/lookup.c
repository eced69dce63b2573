#include "report/template/lookup.h"

#include "core/os/fs.h"
#include "core/util/embed.h"
#include "core/util/text.h"

#define SOURCE_MAX_BYTES (4 * MIB)

static int read_text(struct arena *arena, const char *file, struct template_source *out,
		     struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = fs_read_text(file, SOURCE_MAX_BYTES, &text, err);

	out->name = arena_strdup(arena, path_shown(file));
	out->text = arena_memdup(arena, text.data, text.len);
	buf_release(&text);
	return rc;
}

int template_source_load(struct arena *arena, const struct study *study, const char *path,
			 struct template_source *out, struct err *err)
{
	const char *file = study ? arena_take(arena, study_find(study, path)) : NULL;
	const struct embedded *built_in = embed_find(path);

	out->path = arena_strdup(arena, path);
	if (file)
		return read_text(arena, file, out, err);
	if (!built_in)
		return err_set(err, ERR_INPUT, "the study folder has no %s", path);
	out->name = arena_format(arena, "%s (built in)", path);
	out->text = built_in->data;
	return 0;
}

static bool lies_in(const char *path, const char *dir)
{
	return text_starts(path, dir) && path_base(path) == path + strlen(dir) + 1;
}

int template_source_list(const struct study *study, const char *dir, const char *suffix,
			 struct strvec *names, struct err *err)
{
	struct strvec all = STRVEC_INIT;
	int rc = 0;

	for (const struct embedded *file = embedded_files; file->path; file++)
		if (lies_in(file->path, dir))
			strvec_push(&all, path_base(file->path));
	for (const char **base = study->dirs; rc == 0 && *base; base++) {
		char *folder = path_join(*base, dir);

		if (fs_is_dir(folder))
			rc = fs_list(folder, &all, err);
		free(folder);
	}
	for (size_t i = 0; i < all.n; i++)
		if (all.v[i][0] != '.' && text_ends(all.v[i], suffix))
			strvec_push_new(names, all.v[i]);
	strvec_sort(names);
	strvec_release(&all);
	return rc;
}

int template_source_copy(const struct study *study, const char *dir, struct strvec *written,
			 struct err *err)
{
	int rc = 0;

	for (const struct embedded *file = embedded_files; rc == 0 && file->path; file++) {
		char *own = study_find(study, file->path);

		if (!own && lies_in(file->path, dir)) {
			strvec_take(written, path_join(study->dir, file->path));
			rc = fs_write(written->v[written->n - 1], file->data, file->len, err);
		}
		free(own);
	}
	return rc;
}
