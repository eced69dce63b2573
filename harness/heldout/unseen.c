#include "harness/heldout/unseen.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/heldout/frozen_inputs.h"
#include "harness/remote/shard.h"

#define FREEZE_SUFFIX ".freeze.json"

/* A question that can be run here. */
struct asked {
	const struct question *question;
	const char *target;      /* its digest */
	const char *fingerprint; /* under the baseline */
	struct hash wording;
};

struct search {
	struct workspace *workspace;
	struct asked *asked; /* by fingerprint, with development questions first among equals */
	size_t count;
	struct strvec lines;
	struct err *err;
};

static int by_fingerprint(const void *a, const void *b)
{
	const struct asked *first = a, *second = b;
	int order = strcmp(first->fingerprint, second->fingerprint);

	return order ? order : first->question->heldout - second->question->heldout;
}

static int list_asked(struct search *search)
{
	struct workspace *workspace = search->workspace;
	const struct study *study = workspace->study;

	for (size_t i = 0; i < study->question_count; i++) {
		const struct question *question = &study->questions[i];
		const struct task *task;
		const char *left_out, *fingerprint;

		if (workspace_build(workspace, question, &left_out, search->err) < 0)
			return -1;
		if (left_out)
			continue;
		task = workspace_task(workspace, question, study->setups, search->err);
		fingerprint =
			workspace_fingerprint(workspace, question, study->setups, search->err);
		if (!task || !fingerprint)
			return -1;
		*PUSH(search->asked, search->count) =
			(struct asked){ question, task->digest.hex, fingerprint,
					frozen_question_hash(question) };
	}
	if (search->count)
		qsort(search->asked, search->count, sizeof(*search->asked), by_fingerprint);
	return 0;
}

static void find_twins(struct search *search)
{
	const struct asked *first = search->asked;

	for (size_t i = 0; i < search->count; i++) {
		const struct asked *asked = &search->asked[i];

		if (!text_same(asked->fingerprint, first->fingerprint))
			first = asked;
		if (asked->question->heldout && !first->question->heldout)
			strvec_pushf(
				&search->lines,
				"%s has the same files and prompt as the development question %s",
				asked->question->id, first->question->id);
	}
}

/* With no program to tell two questions apart, the same id may be chance, so the prompt decides. */
static const char *telling_prompt(const struct question *question)
{
	return question->target || question->file ? NULL : question->prompt;
}

static int search_rows(struct search *search, struct db *db, const char *query,
		       const struct asked *asked)
{
	const char *id = asked->question->id;
	struct rows rows = db_query(db, query,
				    ARGS(DB_TEXT("question", id), DB_TEXT("target", asked->target),
					 DB_TEXT("fingerprint", asked->fingerprint),
					 DB_TEXT("wording", asked->wording.hex),
					 DB_TEXT("prompt", telling_prompt(asked->question))));

	if (rows_next(&rows))
		strvec_pushf(&search->lines, "%s %s, as %s shows", id, rows_text(&rows, "finding"),
			     path_shown(db_path(db)));
	return rows_end(&rows, search->err);
}

static int search_store(struct search *search, struct db *db, const char *query)
{
	for (size_t i = 0; i < search->count; i++)
		if (search->asked[i].question->heldout &&
		    search_rows(search, db, query, &search->asked[i]) < 0)
			return -1;
	return 0;
}

static int search_home(struct search *search)
{
	struct db *db = search->workspace->db;

	if (db_exec(db, "unseen/create_given", NULL, search->err) < 0 ||
	    db_exec(db, "unseen/fill_given", NULL, search->err) < 0)
		return -1;
	return search_store(search, db, "unseen/at_home");
}

static int search_file(struct search *search, const char *path, const char *query)
{
	struct db *db = store_open(path, STORE_FOREIGN, search->err);
	int rc = db ? search_store(search, db, query) : -1;

	db_close(db);
	return rc;
}

static int search_shards(struct search *search)
{
	struct strvec paths = STRVEC_INIT;
	int rc = 0;

	shard_list(search->workspace->study, &paths);
	for (size_t i = 0; rc == 0 && i < paths.n; i++)
		rc = search_file(search, paths.v[i], "unseen/in_shard");
	strvec_release(&paths);
	return rc;
}

/* A freeze file knows a question by its target, together with its id or its wording. */
static void search_freeze(struct search *search, const cJSON *file, const char *path)
{
	const cJSON *frozen = json_get(file, "frozen"), *target;

	for (size_t i = 0; i < search->count; i++) {
		const struct question *question = search->asked[i].question;
		const char *wording = search->asked[i].wording.hex;

		if (!question->heldout)
			continue;
		cJSON_ArrayForEach (target, json_get(frozen, "target")) {
			if (target->string &&
			    text_same(target->valuestring, search->asked[i].target) &&
			    ((text_same(target->string, question->id) &&
			      !telling_prompt(question)) ||
			     json_is(json_get(frozen, "question"), target->string, wording))) {
				strvec_pushf(&search->lines, "%s is spent, as %s shows",
					     question->id, path_shown(path));
				break;
			}
		}
	}
}

/* Where the other study's store has all of its held-out runs, that is what tells who saw them. */
static int search_other_study(struct search *search, const char *dir, const char *name)
{
	struct arena *arena = &search->workspace->arena;
	const char *path = arena_format(arena, "%s/%s" FREEZE_SUFFIX, dir, name);
	struct db *db = store_open(arena_format(arena, "%s/runs/%s.sqlite", dir, name), STORE_READ,
				   search->err);
	cJSON *file = json_load(path);
	const cJSON *heldout = json_get(file, "heldout");
	size_t found = search->lines.n;
	long long stored = 0;
	int rc = db ? db_integer(db, "workspace/count_heldout", NULL, &stored, search->err) : -1;
	bool elsewhere =
		json_number(heldout, "runs_started") > (double)stored || json_text(heldout, "pack");

	if (rc == 0 && elsewhere && !json_true(heldout, "controls"))
		search_freeze(search, file, path);
	if (rc == 0 && search->lines.n == found)
		rc = search_store(search, db, "unseen/in_other_study");
	cJSON_Delete(file);
	db_close(db);
	return rc;
}

/* Adds what stands before `suffix` in the names of a folder's files. */
static void add_stems(const char *dir, const char *suffix, struct strvec *stems)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;

	fs_list(dir, &names, &ignored);
	for (const char **name = names.v; *name; name++) {
		if (text_ends(*name, suffix)) {
			char *stem = xmemdup(*name, strlen(*name) - strlen(suffix));

			strvec_push_new(stems, stem);
			free(stem);
		}
	}
	strvec_release(&names);
}

static int search_folder(struct search *search, const char *dir)
{
	const struct study *study = search->workspace->study;
	const char *shards = arena_format(&search->workspace->arena, "%s.shard-", study->name);
	struct strvec names = STRVEC_INIT;
	int rc = 0;

	add_stems(dir, FREEZE_SUFFIX, &names);
	add_stems(arena_format(&search->workspace->arena, "%s/runs", dir), ".sqlite", &names);
	for (const char **name = names.v; rc == 0 && *name; name++)
		if (!text_same(dir, study->dir) ||
		    !(text_same(*name, study->name) || text_starts(*name, shards)))
			rc = search_other_study(search, dir, *name);
	strvec_release(&names);
	return rc;
}

static int search_all(struct search *search)
{
	const struct study *study = search->workspace->study;

	if (list_asked(search) < 0 || search_shards(search) < 0)
		return -1;
	if (study_is_controls(study))
		return 0;
	find_twins(search);
	if (!search->lines.n && search_home(search) < 0)
		return -1;
	for (const char **dir = study->dirs; *dir; dir++)
		if (search_folder(search, *dir) < 0)
			return -1;
	return 0;
}

int unseen_check(const struct freeze *freeze, struct err *err)
{
	struct search search = { .workspace = freeze->workspace, .lines = STRVEC_INIT, .err = err };
	struct buf list = BUF_INIT;
	int rc = freeze_is_opened(freeze) ? 0 : search_all(&search);

	list_add_indented(&list, &search.lines);
	if (rc == 0 && search.lines.n)
		rc = err_set(err, ERR_REFUSED,
			     "a held-out question must be one that no model has been given:%s\n"
			     "Give those `split: dev` or remove them, and hold out new questions",
			     list.data);
	buf_release(&list);
	strvec_release(&search.lines);
	free(search.asked);
	return rc;
}
