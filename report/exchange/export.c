#include "report/exchange/export.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/store/run_json.h"
#include "core/util/csv.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "core/util/yaml.h"
#include "report/exchange/export_atif.h"
#include "report/local_paths.h"

const char *const export_formats[] = { "csv", "jsonl", "atif", "keys", NULL };

/* clang-format off */
const char *const export_columns[] = {
	"question", "tier", "split", "setup", "repeat", "seconds", "turns", "cost_usd",
	"confidence", "tools", "grade", "reviewed_grade", "named_unknown", "set_aside",
	"run", "outcome", "counted", "cost_estimated", "used_tool", "overclaims", "first_grade",
	"current_grade", "model_labelled_grade", "input_tokens", "output_tokens",
	"cache_read_tokens", "cache_write_tokens", "source", "model", "cli_version", "sandbox",
	"started_at", "flags", "host", "detail", "answer", "cluster", "facts", "facts_found",
	"weighted_share", NULL,
};
/* clang-format on */

static const char *const private_columns[] = { "host", "detail", "answer", NULL };

static void rename_member(cJSON *object, const char *from, const char *to)
{
	json_add(object, to, cJSON_DetachItemFromObjectCaseSensitive(object, from));
}

static int add_grades(struct db *db, long long run, cJSON *object, struct err *err)
{
	const char *const *texts = LIST("grade", "reviewed_grade", "first_grade", "current_grade",
					"model_labelled_grade", "flags");
	const char *const *numbers =
		LIST("confidence", "overclaims", "facts", "facts_found", "weighted_share");
	struct rows rows = db_query(db, "export/grades", ARGS(DB_INT("run", run)));

	if (rows_next(&rows)) {
		for (; *texts; texts++)
			json_add_text(object, *texts, rows_text(&rows, *texts));
		for (; *numbers; numbers++)
			json_add_number(object, *numbers, rows_real(&rows, *numbers));
		if (rows_text(&rows, "named_unknown"))
			json_add_bool(object, "named_unknown", rows_int(&rows, "named_unknown"));
		else
			json_add_text(object, "named_unknown", NULL);
	}
	return rows_end(&rows, err);
}

static int add_tools(struct db *db, long long run, cJSON *tools, struct err *err)
{
	struct rows rows = db_query(db, "export/tools", ARGS(DB_INT("run", run)));

	while (rows_next(&rows))
		json_add_number(tools, rows_text(&rows, "tool"), rows_real(&rows, "calls"));
	return rows_end(&rows, err);
}

static int add_run(struct db *db, const struct run *run, bool is_public, cJSON *object,
		   struct err *err)
{
	if (run_json(db, run, object, err) < 0)
		return -1;
	rename_member(object, "id", "run");
	rename_member(object, "aside_reason", "set_aside");
	rename_member(object, "aside", "set_aside_kind");
	cJSON_DeleteItemFromObjectCaseSensitive(object, "flags"); /* only their kinds are given */
	for (const char *const *column = private_columns; is_public && *column; column++)
		cJSON_DeleteItemFromObjectCaseSensitive(object, *column);
	if (add_grades(db, run->id, object, err) < 0)
		return -1;
	return add_tools(db, run->id, json_add_object(object, "tools"), err);
}

cJSON *export_runs(struct db *db, const struct analysis *analysis, bool is_public, struct err *err)
{
	cJSON *list = cJSON_CreateArray();
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < analysis->runs.n; i++) {
		const struct run *run = &analysis->runs.v[i];
		const struct scored_run *scored = analysis_scored(analysis, run->id);
		cJSON *object = json_add_object(list, NULL);
		const struct question *question =
			scored ? &analysis->study->questions[scored->question]
			       : study_question(analysis->study, run->question);

		rc = add_run(db, run, is_public, object, err);
		json_add_text(object, "cluster", question ? question_cluster(question) : NULL);
	}
	if (is_public)
		local_paths_hide(list, NULL);
	if (rc == 0)
		return list;
	cJSON_Delete(list);
	return NULL;
}

static void add_cell(struct buf *out, const cJSON *value)
{
	struct buf text = BUF_INIT;
	const cJSON *count;

	if (cJSON_IsNumber(value)) {
		csv_add_number(out, value->valuedouble);
		return;
	}
	if (cJSON_IsBool(value))
		buf_adds(&text, cJSON_IsTrue(value) ? "yes" : "no");
	else if (cJSON_IsString(value))
		buf_adds(&text, value->valuestring);
	cJSON_ArrayForEach (count, value) {
		buf_separate(&text, ";");
		buf_addf(&text, "%s:%d", count->string, count->valueint);
	}
	csv_add_text(out, text.data);
	buf_release(&text);
}

static void add_csv(struct buf *out, const cJSON *runs, bool is_public)
{
	struct strvec columns = STRVEC_INIT;
	const cJSON *run;

	for (const char *const *column = export_columns; *column; column++)
		if (!is_public || !list_has(private_columns, *column))
			strvec_push(&columns, *column);
	csv_add_header(out, columns.v);
	cJSON_ArrayForEach (run, runs) {
		for (size_t i = 0; i < columns.n; i++)
			add_cell(out, json_get(run, columns.v[i]));
		csv_end_row(out);
	}
	strvec_release(&columns);
}

/* A run as JSON, which the caller frees. */
static cJSON *run_as(struct db *db, const cJSON *run, enum export_format format, bool is_public,
		     struct err *err)
{
	cJSON *json = mem_need(cJSON_Duplicate(run, true));
	cJSON *steps = is_public ? NULL : json_add_array(json, "steps"), *result = NULL;

	if (!steps || db_json(db, "export/steps", ARGS(DB_INT("run", json_number(run, "run"))),
			      steps, err) == 0) {
		if (format == EXPORT_JSONL)
			return json;
		result = export_atif(run, steps);
	}
	cJSON_Delete(json);
	return result;
}

int export_text(struct db *db, const cJSON *runs, enum export_format format, bool is_public,
		struct buf *out, struct err *err)
{
	const cJSON *run;

	if (format == EXPORT_CSV) {
		add_csv(out, runs, is_public);
		return 0;
	}
	cJSON_ArrayForEach (run, runs) {
		cJSON *json = run_as(db, run, format, is_public, err);

		if (!json)
			return -1;
		json_print(out, json);
		buf_addc(out, '\n');
		cJSON_Delete(json);
	}
	return 0;
}

static int write_last(const struct strvec *paths, const char *data, size_t len, struct err *err)
{
	return fs_write(paths->v[paths->n - 1], data, len, err);
}

static int write_trajectories(struct db *db, const cJSON *runs, const char *dir,
			      struct strvec *paths, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = 0;

	for (const cJSON *run = runs->child; rc == 0 && run; run = run->next) {
		cJSON *json = run_as(db, run, EXPORT_ATIF, false, err);

		rc = json ? 0 : -1;
		if (json) {
			buf_set_len(&text, 0);
			json_print_pretty(&text, json);
			buf_addc(&text, '\n');
			strvec_pushf(paths, "%s/atif/%.0f.json", dir, json_number(run, "run"));
			rc = write_last(paths, text.data, text.len, err);
		}
		cJSON_Delete(json);
	}
	buf_release(&text);
	return rc;
}

static int write_keys(struct db *db, const char *dir, struct strvec *paths, struct err *err)
{
	struct rows rows = db_query(db, "export/keys", NULL);
	int rc = 0;

	while (rc == 0 && rows_next(&rows)) {
		const char *question = rows_text(&rows, "question");
		size_t len;
		const char *content = rows_blob(&rows, "content", &len);

		strvec_pushf(paths, "%s/keys/%s.v%lld.yaml", dir, question,
			     rows_int(&rows, "version"));
		rc = yaml_is_name(question)
			     ? write_last(paths, content, len, err)
			     : err_set(err, ERR_INPUT, "the database names a question '%s'",
				       question);
	}
	return rows_end(&rows, err) < 0 ? -1 : rc;
}

int export_files(struct db *db, const cJSON *runs, enum export_format format, bool is_public,
		 const char *dir, struct strvec *paths, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc;

	if (format == EXPORT_ATIF)
		return write_trajectories(db, runs, dir, paths, err);
	if (format == EXPORT_KEYS)
		return write_keys(db, dir, paths, err);
	strvec_pushf(paths, "%s/runs.%s", dir, export_formats[format]);
	rc = export_text(db, runs, format, is_public, &text, err);
	if (rc == 0)
		rc = write_last(paths, text.data, text.len, err);
	buf_release(&text);
	return rc;
}
