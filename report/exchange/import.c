/* Writes a batch as a study folder: into a hidden folder first, which is then moved up. */
#include "report/exchange/import.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/embed.h"
#include "core/util/text.h"
#include "report/exchange/import_batch.h"
#include "scorer/store/marks.h"

#define READER "imported"

/* In the order of moving: a folder with a study file is complete. */
static const char *const parts[] = { "keys", "runs", "study.yaml" };

static const char *below(struct batch *batch, const char *dir, const char *name)
{
	return arena_take(&batch->arena, path_join(dir, name));
}

static int write_study_file(const struct batch *batch, const char *name, const char *path,
			    struct err *err)
{
	cJSON *study = mem_need(cJSON_CreateObject()), *setups, *questions;
	struct buf text = BUF_INIT;
	int rc;

	json_add_text(study, "name", name);
	json_add_text(study, "prompt",
		      batch->prompt ? batch->prompt
				    : "The prompt did not come with the imported runs.");
	setups = json_add_array(study, "setups");
	for (size_t i = 0; i < batch->setup_count; i++)
		json_add_text(json_add_object(setups, NULL), "name", batch->setups[i]->run.setup);
	questions = json_add_array(study, "questions");
	for (size_t i = 0; i < batch->question_count; i++) {
		const struct run *run = &batch->questions[i]->run;
		cJSON *question = json_add_object(questions, NULL);

		json_add_text(question, "id", run->question);
		json_add_text(question, "split", split_name(run->heldout));
		if (run->tier)
			json_add_text(question, "tier", run->tier);
		if (batch->questions[i]->cluster)
			json_add_text(question, "cluster", batch->questions[i]->cluster);
	}
	if (batch->by_protocol) {
		cJSON *rules = json_add_object(study, "rules");

		json_add_number(rules, "direction_share", 0.8);
		json_add_number(rules, "accuracy_gap", 2);
	}
	buf_adds(&text, embed_text("report/exchange/imported-study.yaml"));
	yaml_write_json(study, &text);
	rc = fs_write(path, text.data, text.len, err);
	buf_release(&text);
	cJSON_Delete(study);
	return rc;
}

static int add_text(struct db *db, long long run, const char *text, struct err *err)
{
	return store_add_step(db, run, &(struct step){ .kind = "text", .at_ms = NAN, .text = text },
			      err);
}

/* Only the counts of the calls are known, so they come first, without arguments or results. */
static int add_steps(struct db *db, const struct batch_run *run, struct err *err)
{
	const char *answer = run->run.end.answer;

	for (const struct batch_call *call = run->calls; call; call = call->next) {
		struct step step = { .kind = "call",
				     .at_ms = NAN,
				     .tool = call->tool,
				     .watched = text_starts(call->tool, "mcp__") };

		for (size_t i = 0; i < call->count; i++)
			if (store_add_step(db, run->run.id, &step, err) < 0)
				return -1;
	}
	for (const char **text = run->texts; text && *text; text++)
		if (add_text(db, run->run.id, *text, err) < 0)
			return -1;
	return answer && !list_has(run->texts, answer) ? add_text(db, run->run.id, answer, err) : 0;
}

static int add_run(struct db *db, struct batch_run *added, struct err *err)
{
	struct run *run = &added->run;

	if (store_add_run(db, run, err) < 0 || add_steps(db, added, err) < 0)
		return -1;
	if (run->aside_reason &&
	    store_set_aside(db, run->id, "set_aside", run->aside_reason, err) < 0)
		return -1;
	if (store_end_run(db, run->id, &run->end, err) < 0)
		return -1;
	if (added->given.grade != GRADE_NONE &&
	    marks_add_given(db, run->id, &added->given, err) < 0)
		return -1;
	if (added->reviewed <= GRADE_FAILED)
		return 0;
	return marks_add_reviewed(db, run->id, READER, added->reviewed, added->review_note, err);
}

static int add_key(struct db *db, struct batch *batch, const struct batch_key *key, const char *dir,
		   struct err *err)
{
	const char *path = arena_format(&batch->arena, "%s/keys/%s.yaml", dir, key->question);

	if (marks_add_key(db, key->question, key->text, strlen(key->text), err) < 0)
		return err_wrap(err, "%s: %s", key->place, key->question);
	return key->current ? fs_write(path, key->text, strlen(key->text), err) : 0;
}

static int fill_store(struct db *db, struct batch *batch, const char *source, const char *dir,
		      struct err *err)
{
	for (size_t i = 0; i < batch->run_count; i++)
		if (add_run(db, &batch->runs[i], err) < 0)
			return -1;
	for (size_t i = 0; i < batch->key_count; i++)
		if (add_key(db, batch, &batch->keys[i], dir, err) < 0)
			return -1;
	for (size_t i = 0; i < batch->setup_count; i++) {
		const struct batch_run *run = batch->setups[i];

		if (run->prepared &&
		    store_note(db, "prepared", run->run.setup, run->prepared, err) < 0)
			return -1;
	}
	if (batch->prompt && store_note(db, "prompt", "imported", batch->prompt, err) < 0)
		return -1;
	return store_note(db, "imported", path_base(arena_take(&batch->arena, path_real(source))),
			  arena_format(&batch->arena, "%zu runs, %s", batch->run_count,
				       batch->key_count ? "marked again with their own keys"
							: "with their grades as given"),
			  err);
}

static int write_folder(struct batch *batch, const struct import_request *request, const char *dir,
			struct err *err)
{
	const char *path = below(batch, dir, "study.yaml");
	struct study *study = NULL;
	struct db *db = NULL;
	int rc = -1;

	if (write_study_file(batch, request->name, path, err) < 0)
		goto out;
	study = study_load(path, err);
	db = study ? store_open(study->store_path, STORE_WRITE, err) : NULL;
	if (db && db_begin(db, err) == 0)
		rc = db_end(db, fill_store(db, batch, request->source, dir, err), err);
out:
	db_close(db);
	study_free(study);
	return rc;
}

static int move_up(struct batch *batch, const char *from, const char *to, struct err *err)
{
	for (size_t i = 0; i < COUNT(parts); i++) {
		const char *part = below(batch, from, parts[i]);

		if (!fs_exists(part) || rename(part, below(batch, to, parts[i])) == 0)
			continue;
		err_sys(err, "cannot make %s", below(batch, to, parts[i]));
		while (i--)
			fs_remove(below(batch, to, parts[i]));
		return -1;
	}
	return 0;
}

static int write_all_or_nothing(struct batch *batch, const struct import_request *request,
				struct err *err)
{
	char *hidden = arena_format(&batch->arena, "%s/.import-XXXXXX", request->dir);
	bool existed = fs_exists(request->dir);
	int rc = -1;

	for (size_t i = 0; i < COUNT(parts); i++)
		if (fs_exists(below(batch, request->dir, parts[i])))
			return err_set(err, ERR_INPUT,
				       "%s already exists; import into a new folder",
				       below(batch, request->dir, parts[i]));
	if (fs_mkdir(request->dir, err) < 0)
		return -1;
	if (!mkdtemp(hidden))
		return err_sys(err, "cannot write in %s", request->dir);
	if (write_folder(batch, request, hidden, err) == 0)
		rc = move_up(batch, hidden, request->dir, err);
	fs_remove(hidden);
	if (rc < 0 && !existed)
		rmdir(request->dir);
	return rc;
}

static struct import_counts count(const struct batch *batch)
{
	struct import_counts counts = { .runs = batch->run_count,
					.questions = batch->question_count,
					.setups = batch->setup_count };

	for (size_t i = 0; i < batch->run_count; i++) {
		const struct batch_run *run = &batch->runs[i];

		if (run->run.aside_reason)
			counts.set_aside++;
		else if (!outcome_counts(run->run.end.outcome))
			counts.uncounted++;
		else if (run->given.grade == GRADE_NONE)
			counts.marked_again++;
	}
	return counts;
}

int import_study(const struct import_request *request, struct import_counts *counts,
		 struct err *err)
{
	struct batch batch = { .by_protocol = fs_is_dir(request->source) };
	int rc = batch.by_protocol ? batch_read_records(&batch, request->source, err)
				   : batch_read_csv(&batch, request->source, err);

	if (rc == 0)
		rc = batch_check(&batch, request->baseline, err);
	if (rc == 0)
		rc = write_all_or_nothing(&batch, request, err);
	*counts = count(&batch);
	batch_release(&batch);
	return rc;
}
