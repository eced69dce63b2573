#include "harness/remote/pack.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/rng.h"
#include "core/util/text.h"
#include "harness/heldout/freeze.h"
#include "harness/remote/pack_manifest.h"
#include "harness/setup/prepare.h"
#include "harness/sweep/sweep.h"

struct packer {
	struct workspace *workspace;
	const char *dir;
	size_t moved; /* files that had to be given a new place */
	struct arena arena;
	struct err *err;
	int rc;
};

static void copy(struct packer *p, const char *from, const char *relative)
{
	if (p->rc == 0)
		p->rc = fs_copy(from, arena_take(&p->arena, path_join(p->dir, relative)), p->err);
}

/* A copy follows links, which a mount does not, so each file below a folder is checked too. */
static int guard_tree(struct packer *p, const char *path)
{
	struct strvec files = STRVEC_INIT;
	int rc = mounts_guard(p->workspace->study, path, p->err);

	if (rc == 0 && fs_is_dir(path))
		rc = fs_walk(path, &files, p->err);
	for (size_t i = 0; rc == 0 && i < files.n; i++)
		rc = mounts_guard(p->workspace->study,
				  arena_format(&p->arena, "%s/%s", path, files.v[i]), p->err);
	strvec_release(&files);
	return rc;
}

/* Copies what a path in the study names, and returns its path in the pack. An absolute one is the
 * other machine's to provide, unless it is a question's file or lies in the study's folder. */
static const char *carry(struct packer *p, const struct yaml *word, bool folders, bool is_target)
{
	const char *text = word->text, *path = arena_take(&p->arena, path_join(word->dir, text));
	const char *real = arena_take(&p->arena, path_real(path));
	bool inside = path_within(real, word->dir) && strcmp(real, word->dir) != 0;

	if (!*text || (text[0] == '/' && !inside && !is_target) ||
	    !(fs_is_file(path) || (folders && fs_is_dir(path))))
		return text;
	if (p->rc == 0 && !is_target && guard_tree(p, path) < 0)
		p->rc = yaml_blame(word, p->err);
	if (text[0] == '/' || !inside || strstr(text, "..") || is_target)
		text = arena_format(&p->arena, "files/%zu/%s", ++p->moved, path_base(path));
	copy(p, path, text);
	return text;
}

static const char *rewrite(void *packer, const char *field, const struct yaml *scalar)
{
	if (list_has(LIST("extends", "questions.key"), field))
		return NULL;
	if (text_same(field, "questions.file"))
		return carry(packer, scalar, false, true);
	if (text_ends(field, ".command"))
		return carry(packer, scalar, false, false);
	if (text_same(field, "setups.prepare"))
		return carry(packer, scalar, prepare_names_folder(scalar->text, scalar->dir),
			     false);
	if (text_same(field, "setups.skills") || text_ends(field, "sandbox.read"))
		return carry(packer, scalar, true, false);
	return scalar->text;
}

static void write_study(struct packer *p)
{
	struct buf text = BUF_INIT;

	yaml_write(p->workspace->study->root, rewrite, p, &text);
	if (p->rc == 0)
		p->rc = fs_write(arena_format(&p->arena, "%s/study.yaml", p->dir), text.data,
				 text.len, p->err);
	buf_release(&text);
}

static void copy_binary(struct packer *p, const struct question *question,
			const struct setup *setup)
{
	const struct binary *binary = workspace_binary(p->workspace, question, setup, p->err);

	if (!binary)
		p->rc = -1;
	if (!binary || !binary->path || !binary->dir)
		return;
	for (const char *const *name = LIST("target", "build.json"); *name; name++) {
		const char *to = arena_format(&p->arena, "runs/targets/%s/%s",
					      path_base(binary->dir), *name);

		if (fs_exists(arena_format(&p->arena, "%s/%s", p->dir, to)))
			return;
		copy(p, arena_format(&p->arena, "%s/%s", binary->dir, *name), to);
	}
	if (cJSON_IsFalse(json_get(binary->record, "redistribute")))
		log_warn("the pack holds %s, which must not be redistributed", question->target);
}

static int write_manifest(struct packer *p, const char *id, bool heldout)
{
	cJSON *manifest = cJSON_CreateObject(), *done;
	struct runs runs = { 0 };
	int rc = store_runs(p->workspace->db, &runs, p->err);

	json_add_number(manifest, "format", 1);
	json_add_text(manifest, "id", id);
	json_add_text(manifest, "study", p->workspace->study->name);
	json_add_text(manifest, "system", arena_take(&p->arena, pack_this_system()));
	json_add_bool(manifest, "heldout", heldout);
	done = json_add_array(manifest, "done");
	for (const struct run *run = runs.v; run < runs.v + runs.n; run++)
		if (run->counted)
			json_add_text(done, NULL,
				      arena_take(&p->arena, cell_name(run->question, run->setup,
								      run->repeat)));
	if (rc == 0)
		rc = json_save(arena_format(&p->arena, "%s/pack.json", p->dir), manifest, p->err);
	runs_release(&runs);
	cJSON_Delete(manifest);
	return rc;
}

/* The pack gets its freeze, without which it cannot run the held-out set, only after home has
 * given the set up: at no moment can both run it. */
static int hand_over(struct packer *p, struct freeze *freeze, bool heldout)
{
	char id[13];

	rng_token(id, sizeof(id));
	if (write_manifest(p, id, heldout) < 0 ||
	    store_note(p->workspace->db, "packed", id, heldout ? "heldout" : "dev", p->err) < 0 ||
	    freeze_save(freeze, false, p->err) < 0)
		return -1;
	freeze_set_pack(freeze, NULL);
	return json_save(arena_format(&p->arena, "%s/%s", p->dir, path_base(freeze->path)),
			 freeze->file, p->err);
}

static int check_runnable(const struct study *study, struct err *err)
{
	for (size_t i = 0; i < study->question_count; i++)
		if (study->questions[i].heldout && study->questions[i].repair_rounds)
			return err_set(err, ERR_REFUSED,
				       "the held-out question %s has repair rounds, which need its "
				       "key; keep that set here with --dev-only",
				       study->questions[i].id);
	return 0;
}

int pack_write(struct workspace *workspace, const char *dir, bool *heldout, struct err *err)
{
	const struct study *study = workspace->study;
	struct packer p = { .workspace = workspace, .dir = dir, .err = err };
	struct freeze freeze = { 0 };

	if (workspace->pack)
		return err_set(err, ERR_REFUSED, "this folder is a pack itself");
	if (fs_need_empty(dir, err) < 0 || stale_refuse(workspace, workspace->db, err) < 0 ||
	    (*heldout && check_runnable(study, err) < 0))
		return -1;
	if (freeze_load(&freeze, workspace, err) < 0 || freeze_hold(&freeze, false, err) < 0)
		p.rc = -1;
	*heldout &= !freeze_runs_started(&freeze) && !freeze_pack(&freeze);
	write_study(&p);
	for (size_t i = 0; p.rc == 0 && i < study->question_count * study->setup_count; i++)
		copy_binary(&p, &study->questions[i / study->setup_count],
			    &study->setups[i % study->setup_count]);
	if (p.rc < 0)
		fs_remove(dir); /* it held nothing before */
	else
		p.rc = hand_over(&p, &freeze, *heldout);
	freeze_release(&freeze);
	arena_release(&p.arena);
	return p.rc;
}
