#include "report/publish/publish.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/credential.h"
#include "core/util/embed.h"
#include "core/util/hash.h"
#include "core/util/text.h"
#include "report/local_paths.h"
#include "report/template/escape.h"
#include "report/template/template.h"

#define MAX_TEMPLATE (64 * MIB)

struct publisher {
	const struct study *study;
	struct db *db;
	const char *dir;
	const char *before;   /* the scalar of the study file that was written last */
	struct strvec copied; /* templates, and the files that they name */
	struct buf templates; /* the text of those */
	struct arena arena;
	struct err *err;
	int rc;
};

static void put(struct publisher *p, const char *name, const void *bytes, size_t len)
{
	if (p->rc == 0)
		p->rc = fs_write(arena_take(&p->arena, path_join(p->dir, name)), bytes, len,
				 p->err);
}

static bool may_be_private(const char *field)
{
	const char *const *parts = LIST(".command", ".prepare", "url", ".read", ".file", ".skills",
					".env", ".headers", ".probe", ".scaffold", ".run", ".args",
					".instructions", ".fixtures", ".project");

	while (*parts && !strstr(field, *parts))
		parts++;
	return *parts && !text_starts(field, "report.") && !text_starts(field, "questions.ask.");
}

static const char *rewrite(void *publisher, const char *field, const struct yaml *scalar)
{
	struct publisher *p = publisher;
	const char *name = scalar->name ? scalar->name : p->before;
	struct buf text = BUF_INIT, cut = BUF_INIT;

	p->before = scalar->text;
	if (list_has(LIST("extends", "questions.key"), field))
		return NULL;
	/* Read from the published folder, its path might lead to something else. */
	if (text_same(field, "setups.plugins"))
		return arena_format(
			&p->arena, "unpublished/%s",
			path_base(arena_take(
				&p->arena,
				path_real(arena_take(&p->arena,
						     path_join(scalar->dir, scalar->text))))));
	if (!may_be_private(field))
		return scalar->text;
	if (list_has(LIST("questions.file", "questions.files", "questions.scaffold",
			  "setups.skills", "setups.instructions"),
		     field) ||
	    text_starts(field, "questions.files_at.") || text_starts(field, "questions.fixtures."))
		buf_adds(&text, scalar->text);
	else
		credential_mask(&text, name, scalar->text);
	local_paths_cut(&cut, text.data);
	buf_release(&text);
	return arena_take(&p->arena, buf_detach(&cut));
}

static void write_study(struct publisher *p)
{
	struct buf text = BUF_INIT;

	yaml_write(p->study->root, rewrite, p, &text);
	put(p, "study.yaml", text.data, text.len);
	buf_release(&text);
}

static void write_keys(struct publisher *p)
{
	struct rows rows = db_query(p->db, "publish/keys", NULL);
	struct err ignored;

	while (rows_next(&rows)) {
		const char *question = rows_text(&rows, "question");
		size_t len;
		const char *bytes = rows_blob(&rows, "content", &len);

		if (!yaml_is_name(question))
			continue;
		put(p,
		    arena_format(&p->arena, "keys/versions/%s.v%lld.yaml", question,
				 rows_int(&rows, "version")),
		    bytes, len);
		if (rows_int(&rows, "current"))
			put(p, arena_format(&p->arena, "keys/%s.yaml", question), bytes, len);
	}
	if (rows_end(&rows, p->rc < 0 ? &ignored : p->err) < 0)
		p->rc = -1;
}

/* True for a template, and for a file that one of those copied so far names. */
static bool is_needed(struct publisher *p, const char *folder, const char *name)
{
	const char *own_output = arena_format(&p->arena, "%s/", p->study->name);

	if (text_starts(name, own_output))
		return text_same(folder, "paper") && !strstr(name, ".md") &&
		       !strstr(name, ".html") && !strstr(name, ".json") &&
		       strstr(p->templates.data, name + strlen(own_output));
	if (embed_find(arena_format(&p->arena, "%s/%s", folder, name)) ||
	    (text_same(folder, "figures") && !strchr(name, '/') &&
	     (text_ends(name, ".gp") || text_ends(name, ".dat"))))
		return true;
	return strstr(p->templates.data, name) != NULL;
}

/* Unless it is the same as the built-in one. */
static void copy_template(struct publisher *p, const char *name)
{
	const struct embedded *built_in = embed_find(name);
	struct buf bytes = BUF_INIT;

	strvec_push(&p->copied, name);
	p->rc = fs_read(arena_take(&p->arena, study_find(p->study, name)), MAX_TEMPLATE, &bytes,
			p->err);
	if (!built_in || !text_same(built_in->data, bytes.data)) {
		put(p, name, bytes.data, bytes.len);
		buf_adds(&p->templates, bytes.data);
	}
	buf_release(&bytes);
}

static void copy_needed(struct publisher *p, const char *folder)
{
	for (const char **dir = p->study->dirs; p->rc == 0 && *dir; dir++) {
		const char *path = arena_take(&p->arena, path_join(*dir, folder));
		struct strvec names = STRVEC_INIT;

		if (fs_is_dir(path))
			p->rc = fs_walk(path, &names, p->err);
		for (size_t i = 0; p->rc == 0 && i < names.n; i++) {
			const char *name = arena_take(&p->arena, path_join(folder, names.v[i]));

			if (!list_has(p->copied.v, name) && is_needed(p, folder, names.v[i]))
				copy_template(p, name);
		}
		strvec_release(&names);
	}
}

/* The study's own templates and what they name; no draft that lies beside them. */
static void copy_templates(struct publisher *p)
{
	size_t before;

	do {
		before = p->copied.n;
		copy_needed(p, "paper");
		copy_needed(p, "figures");
	} while (p->rc == 0 && p->copied.n > before);
}

static int note_rewritten(struct db *db, const struct rows *rows, struct err *err)
{
	const char *what = rows_text(rows, "what"), *text = rows_text(rows, "json");
	cJSON *json = text ? json_parse(text, strlen(text)) : NULL;
	struct buf before = BUF_INIT, after = BUF_INIT;
	int rc = 0;

	if (!json)
		return 0;
	json_print(&before, json);
	if (text_same(what, "adopted"))
		hide_contents(json);
	else
		hide_private(json);
	json_print(&after, json);
	if (!text_same(before.data, after.data))
		rc = db_exec(db, "publish/rewrite",
			     ARGS(DB_TEXT("what", what), DB_TEXT("id", rows_text(rows, "id")),
				  DB_TEXT("json", after.data),
				  DB_TEXT("hash", hash_text(after.data).hex)),
			     err);
	buf_release(&before);
	buf_release(&after);
	cJSON_Delete(json);
	return rc;
}

/* The copy is written afresh, so nothing that was replaced lingers in a free page. */
static int write_store(struct publisher *p)
{
	const char *runs = arena_take(&p->arena, path_join(p->dir, "runs"));
	const char *path = arena_take(&p->arena, path_join(runs, path_base(p->study->store_path)));
	int rc = db_exec(p->db, "publish/new_rewritten", NULL, p->err);
	struct rows rows = db_query(p->db, "publish/descriptions", NULL);
	struct err ignored;

	while (rc == 0 && rows_next(&rows))
		rc = note_rewritten(p->db, &rows, p->err);
	if (rows_end(&rows, rc < 0 ? &ignored : p->err) < 0 || rc < 0 ||
	    db_script(p->db, "report/sql/publish_private.sql", p->err) < 0 ||
	    store_note(p->db, "published", p->study->name, "", p->err) < 0 ||
	    fs_mkdir(runs, p->err) < 0)
		return -1;
	return db_exec(p->db, "db/copy", ARGS(DB_TEXT("path", path)), p->err);
}

static int write_freeze(struct publisher *p, const cJSON *freeze)
{
	cJSON *copy = mem_need(cJSON_Duplicate(freeze, true));
	cJSON *contents;
	int rc;

	cJSON_ArrayForEach (contents, json_member(copy, "contents"))
		hide_contents(contents);
	rc = json_save(arena_take(&p->arena, path_join(p->dir, path_base(p->study->freeze_path))),
		       copy, p->err);
	cJSON_Delete(copy);
	return rc;
}

int publish_sources(const struct study *study, struct db *db, const cJSON *freeze, const char *dir,
		    struct err *err)
{
	static const char attributes[] = "# Git must not change a line end here.\n* -text\n";
	struct publisher p = { study,     db, dir, .copied = STRVEC_INIT, .templates = BUF_INIT,
			       .err = err };

	write_study(&p);
	write_keys(&p);
	copy_templates(&p);
	put(&p, ".gitattributes", attributes, strlen(attributes));
	if (p.rc == 0 && freeze)
		p.rc = write_freeze(&p, freeze);
	if (p.rc == 0)
		p.rc = write_store(&p);
	strvec_release(&p.copied);
	buf_release(&p.templates);
	arena_release(&p.arena);
	return p.rc;
}

int publish_readme(const struct study *study, const cJSON *context, struct err *err)
{
	const struct template_job job = { .escaping = &escaping_for_markdown, .data = context };
	char *path = path_join(study->dir, "README.md");
	struct buf text = BUF_INIT;
	int rc = template_fill_file(&job, "report/publish/readme.md", &text, err);

	if (rc == 0)
		rc = fs_write(path, text.data, text.len, err);
	buf_release(&text);
	free(path);
	return rc;
}
