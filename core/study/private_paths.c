#include "core/study/private_paths.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/study/study.h"
#include "core/util/strvec.h"

/* Any of them may be a link to somewhere else. */
static void add_real(struct strvec *paths, const char *dir, const char *name)
{
	char *path = path_join(dir, name), *real = path_real(path);

	strvec_push(paths, real);
	free(real);
	free(path);
}

static void add_private(const struct study *study, struct strvec *paths)
{
	char *bin = path_dir(path_self()), *prefix = path_dir(bin);

	for (const char *const *dir = LIST(prefix, "/usr", "/usr/local"); *dir; dir++)
		add_real(paths, *dir, "share/reastudy");
	for (const char **dir = study->dirs; *dir; dir++)
		for (const char *const *name = LIST("keys", "targets", "runs", ".git"); *name;
		     name++)
			add_real(paths, *dir, *name);
	for (const struct question *q = study->questions;
	     q < study->questions + study->question_count; q++) {
		if (q->key)
			add_real(paths, "/", q->key);
		if (q->table && (q == study->questions || q->table != q[-1].table))
			add_real(paths, "/", q->table);
	}
	free(prefix);
	free(bin);
}

static const char *const *keep(struct arena *arena, const struct strvec *paths)
{
	const char **kept = arena_alloc(arena, paths->n + 1, sizeof(*kept));

	for (size_t i = 0; i < paths->n; i++)
		kept[i] = arena_strdup(arena, paths->v[i]);
	return kept;
}

void study_find_private_paths(struct study *study)
{
	struct strvec paths = STRVEC_INIT;
	const char *home = getenv("HOME");

	add_private(study, &paths);
	study->private_paths = keep(&study->arena, &paths);

	strvec_push_all(&paths, study->dirs);
	/* Service accounts have homes such as / and /usr/sbin. */
	if (home && *home && !list_has(LIST("/", "/usr", "/bin", "/usr/bin", "/usr/sbin"), home))
		add_real(&paths, "/", home);
	study->hidden_paths = keep(&study->arena, &paths);
	strvec_release(&paths);
}
