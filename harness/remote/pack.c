#include "harness/remote/pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/new_folder.h"
#include "core/study/instructions.h"
#include "core/study/tool_files.h"
#include "core/util/credential.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/rng.h"
#include "core/util/text.h"
#include "harness/heldout/freeze.h"
#include "harness/heldout/unseen.h"
#include "harness/remote/pack_manifest.h"
#include "harness/setup/guard.h"
#include "harness/setup/prepare.h"
#include "harness/sweep/sweep.h"

#define WAITING_FREEZE ".freeze"

struct packer {
	struct workspace *workspace;
	struct guard *guard;
	const char *dir;   /* the draft */
	size_t moved;      /* files that had to be given a new place */
	struct map placed; /* where the pack has what questions name */
	struct arena arena;
	struct err *err;
	int rc;
};

static void copy(struct packer *p, const char *from, const char *relative)
{
	if (p->rc == 0)
		p->rc = fs_copy(from, arena_take(&p->arena, path_join(p->dir, relative)), p->err);
}

/* Copies a file or folder of a set-up, without the questions' files that a sandbox
 * would withhold. */
static void copy_guarded(struct packer *p, const struct yaml *word, const char *from,
			 const char *relative)
{
	struct strvec withheld = STRVEC_INIT;

	if (p->rc == 0 && guard_copy(p->guard, from, &withheld, p->err) < 0)
		p->rc = yaml_blame(word, p->err);
	copy(p, from, relative);
	for (size_t i = 0; p->rc == 0 && i < withheld.n; i++) {
		const char *path = arena_format(&p->arena, "%s/%s%s", p->dir, relative,
						withheld.v[i] + strlen(from));

		if (fs_remove(path) < 0)
			p->rc = err_sys(p->err, "cannot remove %s", path_shown(path));
	}
	strvec_release(&withheld);
}

/* Copies what a path in the study names, and returns its path in the pack. An absolute one is the
 * other machine's to provide, unless it lies in the study's folder. */
static const char *carry(struct packer *p, const struct yaml *word, bool folders)
{
	const char *text = word->text, *path = arena_take(&p->arena, path_join(word->dir, text));
	const char *real = arena_take(&p->arena, path_real(path));
	bool inside = path_within(real, word->dir) && strcmp(real, word->dir) != 0;

	if (!*text || (text[0] == '/' && !inside) ||
	    !(fs_is_file(path) || (folders && fs_is_dir(path))))
		return text;
	if (text[0] == '/' || !inside || strstr(text, ".."))
		text = arena_format(&p->arena, "files/%zu/%s", ++p->moved, path_base(path));
	copy_guarded(p, word, real, text);
	return text;
}

/* Copies a question's file or folder, once, so that it gives the same task there. */
static const char *carry_given(struct packer *p, const struct yaml *word)
{
	const char *path = arena_take(&p->arena, path_join(word->dir, word->text));
	char *place = map_get(&p->placed, path);

	if (place || p->rc < 0)
		return place;
	place = arena_format(&p->arena, "files/%zu", ++p->moved);
	p->rc = tree_copy(path, arena_take(&p->arena, path_join(p->dir, place)), p->err);
	if (!fs_is_dir(path))
		place = arena_take(&p->arena, path_join(place, path_base(path)));
	map_set(&p->placed, path, place);
	return place;
}

/* Copies a skill or a plugin as an agent gets it, and so without its suite. */
static const char *carry_tool(struct packer *p, const struct yaml *word, bool is_plugin)
{
	const char *path = arena_take(&p->arena, path_join(word->dir, word->text));
	const char *real = arena_take(&p->arena, path_real(path)), *name = path_base(path), *place;
	struct tool_files files = { p->workspace->study, real, is_plugin, STRVEC_INIT };
	struct hash digest;

	if (!fs_is_dir(real) || (word->text[0] == '/' && !path_within(real, word->dir)))
		return word->text;
	place = arena_format(&p->arena, "files/%zu/%s", ++p->moved,
			     is_plugin || strchr("./", *name) ? path_base(real) : name);
	if (p->rc == 0 &&
	    (tool_files_list(&files, &digest, p->err) < 0 ||
	     guard_files(p->guard, real, files.names.v, p->err) < 0 ||
	     tool_files_copy(&files, arena_take(&p->arena, path_join(p->dir, place)), p->err) < 0))
		p->rc = yaml_blame(word, p->err);
	strvec_release(&files.names);
	return place;
}

/* As one file, with all that it imports. */
static const char *carry_instructions(struct packer *p, const struct yaml *word)
{
	const char *place = arena_format(&p->arena, "files/%zu/instructions.md", ++p->moved);
	struct strvec paths = STRVEC_INIT;
	struct buf text = BUF_INIT;

	if (p->rc == 0 && (instructions_read(word, &text, &paths, p->err) < 0 ||
			   fs_write(arena_take(&p->arena, path_join(p->dir, place)), text.data,
				    text.len, p->err) < 0))
		p->rc = -1;
	buf_release(&text);
	strvec_release(&paths);
	return place;
}

static const char *rewrite(void *packer, const char *field, const struct yaml *scalar)
{
	if (list_has(LIST("extends", "questions.key"), field))
		return NULL;
	if (list_has(LIST("questions.file", "questions.files", "questions.scaffold"), field) ||
	    text_starts(field, "questions.files_at.") || text_starts(field, "questions.fixtures."))
		return carry_given(packer, scalar);
	if (text_ends(field, ".command") || text_ends(field, ".args"))
		return carry(packer, scalar, false);
	if (text_same(field, "setups.prepare"))
		return carry(packer, scalar, prepare_names_folder(scalar->text, scalar->dir));
	if (list_has(LIST("setups.skills", "setups.plugins"), field))
		return carry_tool(packer, scalar, text_ends(field, "plugins"));
	if (text_same(field, "setups.instructions"))
		return carry_instructions(packer, scalar);
	if (text_ends(field, ".read"))
		return carry(packer, scalar, true);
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

static int write_manifest(struct packer *p, const char *id, bool heldout, const cJSON *contents)
{
	cJSON *manifest = cJSON_CreateObject(), *done;
	struct runs runs = { 0 };
	int rc = store_runs(p->workspace->db, &runs, p->err);

	json_add_number(manifest, "format", 1);
	json_add_text(manifest, "id", id);
	json_add_text(manifest, "study", p->workspace->study->name);
	json_add_text(manifest, "system", arena_take(&p->arena, pack_this_system()));
	json_add_bool(manifest, "heldout", heldout);
	json_add(manifest, "contents", mem_need(cJSON_Duplicate(contents, true)));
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

static int write_draft(struct packer *p, const struct freeze *freeze, const char *id, bool heldout)
{
	const struct study *study = p->workspace->study;

	write_study(p);
	for (size_t i = 0; p->rc == 0 && i < study->question_count * study->setup_count; i++)
		copy_binary(p, &study->questions[i / study->setup_count],
			    &study->setups[i % study->setup_count]);
	if (p->rc < 0 || write_manifest(p, id, heldout, json_get(freeze->file, "contents")) < 0)
		return -1;
	return freeze_save_for_pack(freeze, arena_format(&p->arena, "%s/" WAITING_FREEZE, p->dir),
				    p->err);
}

/* The pack's freeze, without which it cannot run the held-out set, gets its name only after home
 * has given the set up: at no moment can both run it. */
static int hand_over(struct packer *p, const struct new_folder *folder, struct freeze *freeze,
		     const char *id, bool heldout)
{
	const char *from = arena_format(&p->arena, "%s/" WAITING_FREEZE, folder->dir);
	const char *to = arena_format(&p->arena, "%s/%s", folder->dir, path_base(freeze->path));
	struct db *db = p->workspace->db;

	if (store_note(db, "packed", id, heldout ? "heldout" : "dev", p->err) < 0) {
		new_folder_undo(folder);
		return -1;
	}
	if (freeze_save(freeze, false, p->err) == 0) {
		if (rename(from, to) == 0)
			return 0;
		err_sys(p->err, "cannot write %s", path_shown(to));
	}
	new_folder_undo(folder);
	p->err->advice =
		heldout ? "`pack --recall --reason TEXT` takes the held-out set back" : NULL;
	return -1;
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

static int freeze_for_pack(struct freeze *freeze, struct workspace *workspace, bool *heldout,
			   struct err *err)
{
	if (stale_refuse(workspace, workspace->db, err) < 0 ||
	    freeze_load(freeze, workspace, err) < 0)
		return -1;
	*heldout &= !freeze_runs_started(freeze) && !freeze_pack(freeze);
	if (*heldout &&
	    (check_runnable(workspace->study, err) < 0 || unseen_check(freeze, err) < 0))
		return -1;
	return freeze_hold(freeze, false, err);
}

static int refuse_credentials(const struct mcp_server *server, const struct yaml *pairs,
			      struct err *err)
{
	for (size_t i = 0; pairs && i < pairs->count; i++)
		if (credential_is_spelt_out(pairs->items[i].name, pairs->items[i].text))
			return err_set(err, ERR_REFUSED,
				       "the plugin's server '%s' spells out the credential %s, and "
				       "the pack would hold it. Write ${NAME} there, and set that "
				       "variable on both machines",
				       server->name, pairs->items[i].name);
	return 0;
}

/* A plugin goes into a pack with the settings of its servers. */
static int check_plugins(const struct study *study, struct err *err)
{
	for (size_t i = 0; i < study->setup_count; i++)
		for (size_t j = 0; j < study->setups[i].server_count; j++) {
			const struct mcp_server *server = &study->setups[i].servers[j];

			if (server->plugin &&
			    (refuse_credentials(server, server->env, err) < 0 ||
			     refuse_credentials(server, server->headers, err) < 0))
				return -1;
		}
	return 0;
}

int pack_write(struct workspace *workspace, const char *dir, bool *heldout, struct err *err)
{
	struct packer p = { .workspace = workspace, .err = err };
	struct freeze freeze = { 0 };
	struct new_folder folder;
	char id[13];
	int rc;

	if (workspace->pack)
		return err_set(err, ERR_REFUSED, "this folder is a pack itself");
	if (check_plugins(workspace->study, err) < 0 || new_folder_begin(&folder, dir, err) < 0)
		return -1;
	rng_token(id, sizeof(id));
	p.dir = folder.draft;
	rc = freeze_for_pack(&freeze, workspace, heldout, err);
	p.guard = guard_new(workspace->study, NULL);
	if (rc == 0)
		rc = write_draft(&p, &freeze, id, *heldout);
	rc = new_folder_end(&folder, rc, err);
	if (rc == 0)
		rc = hand_over(&p, &folder, &freeze, id, *heldout);
	guard_free(p.guard);
	map_release(&p.placed);
	freeze_release(&freeze);
	arena_release(&p.arena);
	return rc;
}

int pack_recall(struct workspace *workspace, const char *reason, struct err *err)
{
	struct freeze freeze = { 0 };
	int rc = freeze_load(&freeze, workspace, err);

	if (rc == 0 && (!freeze_pack(&freeze) || freeze_is_complete(&freeze)))
		rc = err_set(err, ERR_REFUSED,
			     "no pack has a held-out set that is still to be run");
	if (rc == 0)
		rc = store_note(workspace->db, "recalled", freeze_pack(&freeze), reason, err);
	if (rc == 0)
		rc = freeze_save(&freeze, false, err);
	freeze_release(&freeze);
	return rc;
}
