/* Reads runs from a folder of records: one JSON file to a run, with lists of exclusions and of
 * readings beside them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/exchange/import_batch.h"

static const char *keep(struct batch *batch, const cJSON *object, const char *name)
{
	return arena_strdup(&batch->arena, json_text(object, name));
}

/* What is absent or null is NAN; text where a number belongs is an error. */
static int read_number(const cJSON *object, const char *name, double least, bool whole,
		       double *value, struct err *err)
{
	const cJSON *item = json_get(object, name);

	*value = json_number(object, name);
	if (item && !cJSON_IsNull(item) && isnan(*value))
		return err_set(err, ERR_INPUT, "'%s' must be a number", name);
	return batch_check_number(name, *value, least, 1e9, whole, err);
}

/* The cell that a record, an exclusion or a reading names. */
static int read_cell(struct batch *batch, const cJSON *object, struct run *run, struct err *err)
{
	double repeat;

	run->question = keep(batch, object, "target");
	run->setup = keep(batch, object, "arm");
	if (!run->question || !run->setup)
		return err_set(err, ERR_INPUT, "'%s' is missing", run->question ? "arm" : "target");
	if (read_number(object, "repeat", 1, true, &repeat, err) < 0)
		return -1;
	run->repeat = isnan(repeat) ? 1 : (int)repeat;
	return 0;
}

static int read_measures(const cJSON *record, struct ending *end, struct err *err)
{
	const cJSON *raw = json_get(record, "raw"), *usage = json_get(raw, "usage");

	end->input_tokens = json_number(usage, "input_tokens");
	end->output_tokens = json_number(usage, "output_tokens");
	end->cache_read_tokens = json_number(usage, "cache_read_input_tokens");
	end->cache_write_tokens = json_number(usage, "cache_creation_input_tokens");
	if (read_number(record, "wall_s", 0, false, &end->seconds, err) < 0 ||
	    read_number(raw, "num_turns", 0, true, &end->turns, err) < 0)
		return -1;
	return read_number(raw, "total_cost_usd", 0, false, &end->cost_usd, err);
}

static enum outcome outcome_of(const cJSON *raw)
{
	if (!json_get(raw, "result") && !json_get(raw, "subtype") && !json_get(raw, "is_error"))
		return OUTCOME_CRASHED;
	if (json_is(raw, "api_error", "usage_limit_reached"))
		return OUTCOME_USAGE_LIMIT;
	if (json_is(raw, "subtype", "error_max_turns"))
		return OUTCOME_TURN_LIMIT;
	if (json_is(raw, "subtype", "error_max_budget_usd"))
		return OUTCOME_COST_LIMIT;
	if (json_true(raw, "is_error"))
		return OUTCOME_PROVIDER_ERROR;
	return *json_text_or(raw, "result", "") ? OUTCOME_ANSWERED : OUTCOME_NO_ANSWER;
}

/* A list's texts, or its objects' names, ended by NULL. */
static const char **read_names(struct batch *batch, const cJSON *list)
{
	const char **names =
		arena_alloc(&batch->arena, (size_t)cJSON_GetArraySize(list) + 1, sizeof(*names));
	const char **next = names;
	const cJSON *item;

	cJSON_ArrayForEach (item, list) {
		*next = cJSON_IsString(item) ? arena_strdup(&batch->arena, item->valuestring)
					     : keep(batch, item, "name");
		if (*next)
			next++;
	}
	return names;
}

static const char *read_offered(struct batch *batch, const cJSON *record)
{
	const cJSON *servers = json_get(record, "mcp_servers");
	const cJSON *skills = json_get(record, "skills_loaded");
	cJSON *offered = cJSON_CreateObject();
	struct buf text = BUF_INIT;

	if (cJSON_IsArray(skills))
		json_add_list(offered, "skills", read_names(batch, skills));
	if (cJSON_IsArray(servers))
		json_add_list(offered, "mcp_servers", read_names(batch, servers));
	json_print(&text, offered);
	cJSON_Delete(offered);
	return arena_take(&batch->arena, buf_detach(&text));
}

static void read_texts(struct batch *batch, const cJSON *record, struct batch_run *added)
{
	const cJSON *raw = json_get(record, "raw");
	struct run *run = &added->run;

	run->model = keep(batch, record, "model");
	run->cli_version = keep(batch, record, "claude_version");
	run->host = keep(batch, record, "machine");
	run->started_at = batch_read_time(json_text(record, "date"));
	run->end.outcome = outcome_of(raw);
	run->end.offered = read_offered(batch, record);
	if (run->end.outcome == OUTCOME_ANSWERED)
		run->end.answer = keep(batch, raw, "result");
	else
		run->end.detail = keep(batch, raw, "result");
	added->texts = read_names(batch, json_get(record, "assistant_texts"));
	added->prepared = keep(batch, record, "rea_version");
}

static int read_record(struct batch *batch, const cJSON *record, struct batch_run *run,
		       struct err *err)
{
	const cJSON *tools = json_get(record, "tools_used"), *tool;

	if (read_cell(batch, record, &run->run, err) < 0 ||
	    batch_read_split(json_text_or(record, "split", ""), &run->run.heldout, err) < 0 ||
	    read_measures(record, &run->run.end, err) < 0)
		return -1;
	if (!json_get(record, "raw"))
		return err_set(err, ERR_INPUT, "'raw' is missing");
	read_texts(batch, record, run);
	cJSON_ArrayForEach (tool, tools) {
		if (!tool->string)
			return err_set(err, ERR_INPUT, "'tools_used' must map names to counts");
		if (batch_add_calls(batch, run, tool->string, cJSON_GetNumberValue(tool), err) < 0)
			return -1;
	}
	return 0;
}

static int read_folder(struct batch *batch, const char *dir, const char *folder, struct err *err)
{
	const char *root = arena_take(&batch->arena, path_join(dir, folder));
	struct strvec files = STRVEC_INIT;
	int rc = fs_is_dir(root) ? fs_walk(root, &files, err) : 0;

	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		const char *path = arena_take(&batch->arena, path_join(root, files.v[i]));
		cJSON *record;

		if (!text_ends(path, ".json") || *path_base(path) == '.')
			continue;
		record = batch_load_json(path, err);
		if (!record)
			rc = -1;
		else if (read_record(batch, record, batch_add_run(batch, path_shown(path)), err) <
			 0)
			rc = err_wrap(err, "%s", path_shown(path));
		cJSON_Delete(record);
	}
	strvec_release(&files);
	return rc;
}

static struct batch_run *run_named(struct batch *batch, const cJSON *entry, struct err *err)
{
	struct run cell;

	if (read_cell(batch, entry, &cell, err) < 0)
		return NULL;
	/* From the end, since the failed attempts at a cell come first. */
	for (size_t i = batch->run_count; i--;) {
		const struct run *run = &batch->runs[i].run;

		if (run->repeat == cell.repeat && text_same(run->question, cell.question) &&
		    text_same(run->setup, cell.setup))
			return &batch->runs[i];
	}
	err_set(err, ERR_INPUT, "there is no record of repeat %d of %s under %s", cell.repeat,
		cell.question, cell.setup);
	return NULL;
}

static int read_exclusion(struct batch *batch, const cJSON *entry, struct err *err)
{
	struct batch_run *run = run_named(batch, entry, err);

	if (!run)
		return -1;
	run->run.aside_reason =
		arena_strdup(&batch->arena, json_text_or(entry, "reason", "no reason was given"));
	return 0;
}

static int read_reading(struct batch *batch, const cJSON *entry, struct err *err)
{
	struct batch_run *run = run_named(batch, entry, err);

	if (!run)
		return -1;
	run->review_note = keep(batch, entry, "note");
	return batch_read_grade("eye", json_text_or(entry, "eye", ""), &run->reviewed, err);
}

/* A file that need not exist, and is a list or has one under `member`. */
static int read_list(struct batch *batch, const char *dir, const char *file, const char *member,
		     int (*read_entry)(struct batch *, const cJSON *, struct err *),
		     struct err *err)
{
	const char *path = arena_take(&batch->arena, path_join(dir, file));
	const cJSON *list;
	cJSON *json;
	int rc = 0, number = 1;

	if (!fs_exists(path))
		return 0;
	json = batch_load_json(path, err);
	if (!json)
		return -1;
	list = cJSON_IsArray(json) ? json : json_get(json, member);
	if (!cJSON_IsArray(list))
		rc = err_set(err, ERR_INPUT, "%s: there is no list of %s", path_shown(path),
			     member);
	for (const cJSON *entry = rc ? NULL : list->child; entry && !rc;
	     entry = entry->next, number++)
		if (read_entry(batch, entry, err) < 0)
			rc = err_wrap(err, "%s: entry %d", path_shown(path), number);
	cJSON_Delete(json);
	return rc;
}

/* The list of splits must agree with the records: a held-out question is no small matter. */
static int check_splits(struct batch *batch, const char *dir, struct err *err)
{
	const char *path = arena_take(&batch->arena, path_join(dir, "targets/split.json"));
	const char **dev, **heldout;
	cJSON *json;

	if (!fs_exists(path))
		return 0;
	json = batch_load_json(path, err);
	if (!json)
		return -1;
	dev = read_names(batch, json_get(json, "dev"));
	heldout = read_names(batch, json_get(json, "heldout"));
	cJSON_Delete(json);
	for (const struct batch_run *run = batch->runs; run < batch->runs + batch->run_count; run++)
		if (list_has(run->run.heldout ? dev : heldout, run->run.question))
			return err_set(err, ERR_INPUT, "%s: the split is %s, but %s lists %s as %s",
				       run->place, split_name(run->run.heldout), path_shown(path),
				       run->run.question, split_name(!run->run.heldout));
	return 0;
}

int batch_read_records(struct batch *batch, const char *dir, struct err *err)
{
	if (read_folder(batch, dir, "results/failed-heldout", err) < 0 ||
	    read_folder(batch, dir, "results/raw", err) < 0)
		return -1;
	if (!batch->run_count)
		return err_set(
			err, ERR_INPUT,
			"%s holds no results/raw/SPLIT/ARM/TARGET.json; import takes a folder "
			"of such records, or a CSV file",
			dir);
	if (check_splits(batch, dir, err) < 0 ||
	    read_list(batch, dir, "results/exclusions.json", "exclusions", read_exclusion, err) <
		    0 ||
	    read_list(batch, dir, "results/heldout-eye-audit.json", "runs", read_reading, err) < 0)
		return -1;
	return batch_read_keys(batch, dir, err);
}
