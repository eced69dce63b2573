#include "report/viewer/viewer.h"

#include <math.h>

#include "core/store/run_json.h"
#include "core/util/text.h"
#include "report/paper/palette.h"
#include "report/template/escape.h"
#include "report/viewer/entries.h"

#define STEP_BYTES 4000
#define REPLY_BYTES 200000   /* also of a submitted file */
#define MAX_CHANGED_FILES 20 /* whose contents are shown */
#define MAX_STEPS 2000

struct viewer {
	struct db *db;
	const struct analysis *analysis;
	bool full, heldout_is_spent;
	struct entries entries;
	size_t next_flag;
};

/* A run's tags are what the page filters by, and its notes are what it shows. */
struct remarks {
	struct strvec tags, notes;
};

static void add_cut(const struct viewer *viewer, cJSON *object, const char *name, const char *text,
		    size_t len, size_t max)
{
	size_t kept = viewer->full || !text ? len : text_cut(text, len, max);
	struct buf cut = BUF_INIT;

	if (text)
		text_clean(&cut, text, kept);
	if (kept < len)
		buf_addf(&cut, "\n[%zu more bytes; `reastudy view --full` keeps them]", len - kept);
	json_add_text(object, name, text ? cut.data : NULL);
	buf_release(&cut);
}

static void add_column(const struct viewer *viewer, cJSON *object, const struct rows *rows,
		       const char *name)
{
	const char *text = rows_text(rows, name);

	add_cut(viewer, object, name, text, text ? strlen(text) : 0, STEP_BYTES);
}

static int add_steps(const struct viewer *viewer, long long run, cJSON *steps, struct err *err)
{
	static const char *const numbers[] = { "at_ms", "duration_ms", "watched", "nested",
					       "is_error" };
	static const char *const texts[] = { "kind", "tool", "text", "result" };
	struct rows rows = db_query(viewer->db, "viewer/steps", ARGS(DB_INT("run", run)));
	size_t count = 0;

	while (rows_next(&rows) && (viewer->full || count <= MAX_STEPS)) {
		cJSON *step = json_add_object(steps, NULL);

		for (size_t i = 0; i < COUNT(numbers); i++)
			json_add_number(step, numbers[i], rows_real(&rows, numbers[i]));
		for (size_t i = 0; i < COUNT(texts); i++)
			add_column(viewer, step, &rows, texts[i]);
		if (count++ == MAX_STEPS && !viewer->full)
			cJSON_ReplaceItemInObjectCaseSensitive(
				step, "tool",
				cJSON_CreateString(
					"[cut here; `reastudy view --full` keeps the rest]"));
	}
	return rows_end(&rows, err);
}

static int add_files(const struct viewer *viewer, long long run, cJSON *files, struct err *err)
{
	struct rows rows = db_query(viewer->db, "viewer/files", ARGS(DB_INT("run", run)));

	for (size_t count = 0; rows_next(&rows); count++) {
		bool submitted = text_same(rows_text(&rows, "kind"), "submitted");
		cJSON *file = json_add_object(files, NULL);
		size_t len;
		const char *content = rows_blob(&rows, "content", &len);

		json_add_text(file, "kind", rows_text(&rows, "kind"));
		json_add_text(file, "name", rows_text(&rows, "name"));
		json_add_number(file, "bytes", rows_real(&rows, "bytes"));
		if (submitted || (content && text_valid_len(content, len) == len))
			add_cut(viewer, file, "text", content ? content : "", len,
				submitted                   ? REPLY_BYTES
				: count < MAX_CHANGED_FILES ? 5 * STEP_BYTES
							    : 0);
	}
	return rows_end(&rows, err);
}

/* Appends data for the page's script, which finds it by its member "block". */
static int add_block(struct buf *out, const cJSON *value, struct err *err)
{
	struct buf json = BUF_INIT;
	struct template_job job = { .escaping = &escaping_for_html, .data = value, .body = &json };
	int rc;

	escape_script_json(&json, value);
	rc = template_fill_file(&job, "report/viewer/block.html", out, err);
	buf_release(&json);
	return rc;
}

/* Each transcript is a block of its own, which the page parses only to show or search it. */
static int add_transcript(const struct viewer *viewer, long long run, struct buf *out,
			  struct err *err)
{
	cJSON *transcript = mem_need(cJSON_CreateObject());
	char *id = xformat("run-%lld", run);
	int rc = add_steps(viewer, run, json_add_array(transcript, "steps"), err);

	if (rc == 0)
		rc = add_files(viewer, run, json_add_array(transcript, "files"), err);
	json_add_text(transcript, "block", id);
	if (rc == 0)
		rc = add_block(out, transcript, err);
	cJSON_Delete(transcript);
	free(id);
	return rc;
}

static void remark_on_opinion(struct remarks *remarks, const struct opinion *opinion,
			      const char *who, enum grade script)
{
	if (!opinion->grade)
		return;
	if (opinion->grade != script)
		strvec_push_new(&remarks->tags, "a reader disagrees");
	strvec_pushf(&remarks->notes, "%s %s: %s%s%s", who, opinion->reader,
		     grade_name(opinion->grade), opinion->note && *opinion->note ? ". " : "",
		     opinion->note ? opinion->note : "");
}

static void remark_on_marks(struct remarks *remarks, const struct run_marks *marks)
{
	const struct mark *mark = marks_reported(marks);

	if (marks->pending.why)
		strvec_pushf(&remarks->notes, "Pending: %s.", marks->pending.why);
	if (mark->summary)
		strvec_pushf(&remarks->notes, "Submission: %s", mark->summary);
	if (mark->doubtful)
		strvec_push(&remarks->tags, "doubtful mark");
	if (mark->overclaims)
		strvec_push(&remarks->tags, "overclaim");
	if (marks->first.grade && marks->first.grade != mark->grade) {
		strvec_push(&remarks->tags, "grade changed");
		strvec_pushf(&remarks->notes, "First marked %s.", grade_name(marks->first.grade));
	}
	if (marks->current.grade && marks->current.grade != mark->grade) {
		strvec_push_new(&remarks->tags, "grade changed");
		strvec_pushf(&remarks->notes,
			     "Today's key gives %s; the frozen key's grade stands.",
			     grade_name(marks->current.grade));
	}
	for (size_t i = 0; i < marks->people_count; i++)
		remark_on_opinion(remarks, &marks->people[i], "Read by", mark->grade);
	remark_on_opinion(remarks, &marks->judge, "Model-labelled by", mark->grade);
}

static void remark_on_run(struct viewer *viewer, struct remarks *remarks, const struct run *run)
{
	const struct analysis *analysis = viewer->analysis;

	strvec_push(&remarks->tags, run->end.used_tool ? "used the tool" : "did not use the tool");
	if (!text_same(run->source, "agent"))
		strvec_push(&remarks->tags, run->source);
	if (text_same(run->sandbox, "none"))
		strvec_push(&remarks->tags, "unsandboxed");
	if (run->aside) {
		strvec_push(&remarks->tags, run->aside);
		strvec_pushf(&remarks->notes, "Not scored (%s): %s", run->aside, run->aside_reason);
	}
	if (run->end.detail && *run->end.detail)
		strvec_push(&remarks->notes, run->end.detail);
	if (run->end.cost_estimated)
		strvec_push(&remarks->notes, "The cost is estimated from the study's price.");
	for (; viewer->next_flag < analysis->flag_count; viewer->next_flag++) {
		const struct run_flag *flag = &analysis->flags[viewer->next_flag];

		if (flag->run != run)
			break;
		strvec_push_new(&remarks->tags, flag->kind);
		strvec_pushf(&remarks->notes, "%s: %s", flag->kind, flag->detail);
	}
}

static int add_findings(const struct viewer *viewer, struct mark mark, cJSON *findings,
			struct err *err)
{
	struct arena arena = ARENA_INIT;
	int rc = mark.id ? marks_findings(viewer->db, &mark, &arena, err) : 0;

	for (size_t i = 0; rc == 0 && i < mark.finding_count; i++) {
		const struct finding *finding = &mark.findings[i];
		cJSON *item = json_add_object(findings, NULL);

		json_add_text(item, "role", role_name(finding->role));
		json_add_text(item, "id", finding->id);
		json_add_bool(item, "found", is_found(finding));
		json_add_bool(item, "scored", finding->weight > 0);
		json_add_bool(item, "doubtful", finding->doubtful);
		json_add_text(item, "note", finding->note);
		json_add_count(item, "start", finding->words.start);
		json_add_count(item, "end", finding->words.end);
		json_add_count(item, "from", finding->statement.start);
		json_add_count(item, "to", finding->statement.end);
	}
	arena_release(&arena);
	return rc;
}

/* Its answer, and the names by which the page can find it. */
static int add_stored(const struct viewer *viewer, long long run, cJSON *json, struct err *err)
{
	struct rows rows = db_query(viewer->db, "viewer/names", ARGS(DB_INT("run", run)));
	cJSON *tools = json_add_array(json, "tools"), *changed = json_add_array(json, "changed");
	struct runs stored = { 0 };
	int rc;

	while (rows_next(&rows))
		json_add_text(rows_int(&rows, "is_tool") ? tools : changed, NULL,
			      rows_text(&rows, "name"));
	rc = rows_end(&rows, err) < 0 ? -1 : store_run(viewer->db, run, &stored, err);
	if (rc == 0) {
		const char *answer = stored.v[0].end.answer;

		add_cut(viewer, json, "answer", answer, answer ? strlen(answer) : 0, REPLY_BYTES);
	}
	runs_release(&stored);
	return rc;
}

static int add_run(struct viewer *viewer, const struct run *run, cJSON *json, struct err *err)
{
	const struct run_marks *marks = marks_of(&viewer->analysis->marks, run->id);
	struct mark mark = marks ? *marks_reported(marks) : (struct mark){ .confidence = NAN };
	const struct question *question = study_question(viewer->analysis->study, run->question);
	struct remarks remarks = { STRVEC_INIT, STRVEC_INIT };
	const char *no_grade = run->counted ? "unmarked" : "uncounted";

	json_add_number(json, "id", (double)run->id);
	run_json_cell(run, json);
	json_add_text(json, "tier", question && question->tier ? question->tier : run->tier);
	json_add_text(json, "grade", mark.grade ? grade_name(mark.grade) : no_grade);
	json_add_text(json, "read", marks ? grade_name(marks->person.grade) : NULL);
	json_add_bool(json, "scored", analysis_scored(viewer->analysis, run->id) != NULL);
	json_add_number(json, "seconds", run->end.seconds);
	json_add_number(json, "turns", run->end.turns);
	json_add_number(json, "cost_usd", run->end.cost_usd);
	json_add_number(json, "confidence", mark.grade ? mark.confidence : NAN);
	remark_on_run(viewer, &remarks, run);
	if (marks)
		remark_on_marks(&remarks, marks);
	json_add_list(json, "tags", remarks.tags.v);
	json_add_list(json, "notes", remarks.notes.v);
	strvec_release(&remarks.tags);
	strvec_release(&remarks.notes);
	if (run->heldout && !viewer->heldout_is_spent)
		mark.id = 0; /* its key stays withheld */
	json_add_text(json, "key", mark.id ? mark.key_fingerprint : NULL);
	if (add_stored(viewer, run->id, json, err) < 0 ||
	    (mark.id && entries_add(&viewer->entries, viewer->db, run->question,
				    mark.key_fingerprint, err) < 0))
		return -1;
	return add_findings(viewer, mark, json_add_array(json, "findings"), err);
}

static void add_strays(const struct run_list *list, struct strvec *questions, struct strvec *setups)
{
	for (size_t i = 0; i < list->n; i++) {
		strvec_push_new(questions, list->v[i]->question);
		strvec_push_new(setups, list->v[i]->setup);
	}
}

/* The study's questions and set-ups, then those that only old runs still name. */
static void add_axes(cJSON *page, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	struct strvec questions = STRVEC_INIT, setups = STRVEC_INIT;
	cJSON *columns = json_add_array(page, "setups");

	for (size_t i = 0; i < study->question_count; i++)
		strvec_push(&questions, study->questions[i].id);
	for (size_t i = 0; i < study->setup_count; i++)
		strvec_push(&setups, study->setups[i].name);
	add_strays(&analysis->stray, &questions, &setups);
	add_strays(&analysis->set_aside, &questions, &setups);
	add_strays(&analysis->uncounted, &questions, &setups);
	json_add_list(page, "questions", questions.v);
	for (size_t i = 0; i < setups.n; i++) {
		cJSON *column = json_add_object(columns, NULL);

		json_add_text(column, "name", setups.v[i]);
		json_add_text(column, "colour", palette_colour(i));
		json_add_bool(column, "in_study", i < study->setup_count);
	}
	strvec_release(&questions);
	strvec_release(&setups);
}

int viewer_page(struct db *db, const struct analysis *analysis, bool full, struct buf *out,
		struct err *err)
{
	struct viewer viewer = { db, analysis, full, analysis_heldout_is_spent(analysis) };
	cJSON *page = mem_need(cJSON_CreateObject()), *runs = json_add_array(page, "runs");
	cJSON *caveats = json_add_array(page, "caveats");
	struct buf blocks = BUF_INIT;
	struct template_job job = { .escaping = &escaping_for_html, .data = page, .body = &blocks };
	int rc = 0;

	json_add_text(page, "block", "study");
	json_add_text(page, "name", analysis->study->name);
	for (size_t i = 0; i < analysis->caveat_count; i++)
		json_add_text(caveats, NULL, analysis->caveats[i].text);
	add_axes(page, analysis);
	viewer.entries.keys = json_add_object(page, "keys");
	for (size_t i = 0; rc == 0 && i < analysis->runs.n; i++) {
		rc = add_run(&viewer, &analysis->runs.v[i], json_add_object(runs, NULL), err);
		if (rc == 0)
			rc = add_transcript(&viewer, analysis->runs.v[i].id, &blocks, err);
	}
	if (rc == 0)
		rc = add_block(&blocks, page, err);
	if (rc == 0)
		rc = template_fill_file(&job, "report/viewer/viewer.html", out, err);
	entries_release(&viewer.entries);
	cJSON_Delete(page);
	buf_release(&blocks);
	return rc;
}
