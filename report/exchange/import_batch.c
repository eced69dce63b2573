#include "report/exchange/import_batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "core/os/fs.h"
#include "core/study/study.h"
#include "core/util/csv.h"
#include "core/util/text.h"

struct batch_run *batch_add_run(struct batch *batch, const char *place)
{
	struct batch_run *added = PUSH(batch->runs, batch->run_count);

	added->place = place;
	added->run = (struct run){ .repeat = 1,
				   .source = "imported",
				   .agent = "imported",
				   .beside = NAN,
				   .started_at = NAN,
				   .end = ENDING_INIT };
	added->given.confidence = NAN;
	return added;
}

int batch_check_number(const char *name, double value, double least, double most, bool whole,
		       struct err *err)
{
	if (isnan(value) || (value >= least && value <= most && (!whole || value == floor(value))))
		return 0;
	return err_set(err, ERR_INPUT, "'%s' must be a %snumber from %.15g to %.15g, not %.15g",
		       name, whole ? "whole " : "", least, most, value);
}

int batch_add_calls(struct batch *batch, struct batch_run *run, const char *tool, double count,
		    struct err *err)
{
	struct batch_call **end = &run->calls;

	if (!*tool || !(count >= 0) || count != floor(count))
		return err_set(err, ERR_INPUT, "the tool '%.60s' needs a name and a whole count",
			       tool);
	if (count + (double)run->call_count > BATCH_MAX_CALLS)
		return err_set(err, ERR_INPUT, "a run may have at most %d tool calls",
			       BATCH_MAX_CALLS);
	if (count == 0)
		return 0;
	while (*end)
		end = &(*end)->next;
	*end = arena_alloc(&batch->arena, 1, sizeof(**end));
	**end = (struct batch_call){ arena_strdup(&batch->arena, tool), NULL, (size_t)count };
	run->call_count += (size_t)count;
	if (text_starts(tool, "mcp__"))
		run->run.end.used_tool = true;
	return 0;
}

int batch_read_split(const char *text, bool *heldout, struct err *err)
{
	*heldout = csv_same_name(text, "heldout");
	if (*heldout || csv_same_name(text, "dev") || csv_same_name(text, "development"))
		return 0;
	return err_set(err, ERR_INPUT, "'split' must be dev or heldout, not '%.60s'", text);
}

int batch_read_grade(const char *name, const char *text, enum grade *grade, struct err *err)
{
	for (int each = GRADE_FAILED; each < GRADE_COUNT; each++) {
		if (strcasecmp(text, grade_name(each)) == 0) {
			*grade = each;
			return 0;
		}
	}
	return err_set(err, ERR_INPUT, "'%s' must be right, partial, wrong or failed, not '%.60s'",
		       name, text);
}

double batch_read_time(const char *text)
{
	const char *const *forms =
		LIST("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M");

	for (; text && *forms; forms++) {
		struct tm parts = { 0 };
		const char *rest = strptime(text, *forms, &parts);

		if (rest && !*rest)
			return (double)timegm(&parts);
	}
	return NAN;
}

cJSON *batch_load_json(const char *path, struct err *err)
{
	struct buf text = BUF_INIT;
	cJSON *json = NULL;

	if (fs_read_text(path, 64 * MIB, &text, err) == 0) {
		json = json_parse(text.data, text.len);
		if (!json)
			err_set(err, ERR_INPUT, "%s: this is not valid JSON", path_shown(path));
	}
	buf_release(&text);
	return json;
}

static size_t gap_length(const char *text)
{
	size_t len = strspn(text, " \t()[]#:,&");

	while (text_starts(text + len, "\u00a0"))
		len += 2 + strspn(text + len + 2, " \t()[]#:,&");
	return len;
}

/* Each gap of spaces and punctuation becomes a hyphen. Other faults are left to check_name. */
static const char *name_of(struct batch *batch, const char *typed)
{
	struct buf name = BUF_INIT;

	for (const char *c = typed; *c;) {
		size_t gap = c == typed ? 0 : gap_length(c);

		c += gap;
		if (gap && *c && *c != '-' && !text_ends(name.data, "-"))
			buf_addc(&name, '-');
		if (*c)
			buf_addc(&name, *c++);
	}
	return arena_take(&batch->arena, buf_detach(&name));
}

static int check_name(const struct batch_run *run, const struct batch_run *first, bool of_setup,
		      struct err *err)
{
	const char *what = of_setup ? "set-up" : "question", *typed = run->typed[of_setup];

	if (!yaml_is_name(of_setup ? run->run.setup : run->run.question))
		return err_set(err, ERR_INPUT,
			       "%s: '%.80s' cannot name a %s: use up to 64 letters, digits, spaces "
			       "and _ . + -, starting with a letter or digit",
			       run->place, typed, what);
	if (!text_same(typed, first->typed[of_setup]))
		return err_set(err, ERR_INPUT, "%s: the %s '%s' is also spelt '%s'", run->place,
			       what, typed, first->typed[of_setup]);
	return 0;
}

/* What two runs of one question disagree on, or NULL. */
static const char *disagreement(const struct batch_run *a, const struct batch_run *b)
{
	if (a->run.heldout != b->run.heldout)
		return "split";
	if (!text_same(a->run.tier, b->run.tier))
		return "tier";
	return text_same(a->cluster, b->cluster) ? NULL : "cluster";
}

static int by_position(const void *a, const void *b)
{
	const struct batch_run *x = *(const struct batch_run *const *)a;
	const struct batch_run *y = *(const struct batch_run *const *)b;

	return (x > y) - (x < y);
}

static int by_question(const void *a, const void *b)
{
	int order = strcasecmp((*(const struct batch_run *const *)a)->run.question,
			       (*(const struct batch_run *const *)b)->run.question);

	return order ? order : by_position(a, b);
}

static int compare_cells(const struct run *x, const struct run *y)
{
	int order = strcmp(x->question, y->question);

	if (!order)
		order = strcmp(x->setup, y->setup);
	return order ? order : x->repeat - y->repeat;
}

static int by_cell(const void *a, const void *b)
{
	int order = compare_cells(&(*(const struct batch_run *const *)a)->run,
				  &(*(const struct batch_run *const *)b)->run);

	return order ? order : by_position(a, b);
}

static int find_questions(struct batch *batch, const struct batch_run **order, struct err *err)
{
	const struct batch_run *first = NULL;

	qsort(order, batch->run_count, sizeof(*order), by_question);
	for (size_t i = 0; i < batch->run_count; i++) {
		const struct run *run = &order[i]->run;

		if (!first || strcasecmp(run->question, first->run.question) != 0) {
			first = order[i];
			*PUSH(batch->questions, batch->question_count) = first;
		}
		if (check_name(order[i], first, false, err) < 0)
			return -1;
		if (disagreement(order[i], first))
			return err_set(err, ERR_INPUT, "%s: the question '%s' has another %s at %s",
				       order[i]->place, run->question,
				       disagreement(order[i], first), first->place);
	}
	qsort(batch->questions, batch->question_count, sizeof(*batch->questions), by_position);
	return 0;
}

static size_t setup_at(const struct batch *batch, const char *name)
{
	size_t at = 0;

	while (at < batch->setup_count && strcasecmp(batch->setups[at]->run.setup, name) != 0)
		at++;
	return at;
}

static int find_setups(struct batch *batch, struct err *err)
{
	for (const struct batch_run *run = batch->runs; run < batch->runs + batch->run_count;
	     run++) {
		size_t at = setup_at(batch, run->run.setup);

		if (at == STUDY_MAX_SETUPS)
			return err_set(err, ERR_INPUT, "%s: a study may have at most %d set-ups",
				       run->place, STUDY_MAX_SETUPS);
		if (at == batch->setup_count)
			*PUSH(batch->setups, batch->setup_count) = run;
		if (check_name(run, batch->setups[at], true, err) < 0)
			return -1;
	}
	return 0;
}

/* So that sorting a sheet's rows does not change what is compared with what. */
static int put_baseline_first(struct batch *batch, const char *baseline, struct err *err)
{
	size_t at = setup_at(batch, baseline ? name_of(batch, baseline) : "none");

	if (baseline && at == batch->setup_count)
		return err_set(err, ERR_INPUT, "--baseline names '%s', and no run has that set-up",
			       baseline);
	for (const char *const *usual = LIST("baseline", "no-tool");
	     *usual && at == batch->setup_count; usual++)
		at = setup_at(batch, *usual);
	for (; at && at < batch->setup_count; at--) {
		const struct batch_run *held = batch->setups[at];

		batch->setups[at] = batch->setups[at - 1];
		batch->setups[at - 1] = held;
	}
	return 0;
}

static int check_cells(const struct batch *batch, const struct batch_run **order, struct err *err)
{
	const struct batch_run *last = NULL;

	qsort(order, batch->run_count, sizeof(*order), by_cell);
	for (size_t i = 0; i < batch->run_count; i++) {
		const struct run *run = &order[i]->run;

		if (run->aside_reason || !outcome_counts(run->end.outcome))
			continue;
		if (last && compare_cells(&last->run, run) == 0)
			return err_set(
				err, ERR_INPUT,
				"%s: repeat %d of %s under %s is also at %s; give one another "
				"repeat, or set it aside",
				order[i]->place, run->repeat, run->question, run->setup,
				last->place);
		last = order[i];
	}
	return 0;
}

int batch_check(struct batch *batch, const char *baseline, struct err *err)
{
	const struct batch_run **order =
		arena_alloc(&batch->arena, batch->run_count, sizeof(*order));

	for (size_t i = 0; i < batch->run_count; i++) {
		struct batch_run *run = &batch->runs[i];

		run->typed[0] = run->run.question;
		run->typed[1] = run->run.setup;
		run->run.question = name_of(batch, run->run.question);
		run->run.setup = name_of(batch, run->run.setup);
		order[i] = run;
	}
	if (find_questions(batch, order, err) < 0 || find_setups(batch, err) < 0 ||
	    put_baseline_first(batch, baseline, err) < 0)
		return -1;
	if (batch->question_count > STUDY_MAX_QUESTIONS)
		return err_set(err, ERR_INPUT, "%s: a study may have at most %d questions",
			       batch->questions[STUDY_MAX_QUESTIONS]->place, STUDY_MAX_QUESTIONS);
	return check_cells(batch, order, err);
}

void batch_release(struct batch *batch)
{
	free(batch->runs);
	free(batch->keys);
	free(batch->questions);
	free(batch->setups);
	arena_release(&batch->arena);
}
