/* Reads runs from a CSV file, one to a row. */
#include <math.h>
#include <string.h>

#include "core/util/csv.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "report/exchange/export.h"
#include "report/exchange/import_batch.h"

static const char *text_or_null(struct batch *batch, const struct csv_row *row, const char *column)
{
	return csv_blank(row, column) ? NULL : arena_strdup(&batch->arena, csv_text(row, column));
}

static int blame(const struct batch_run *run, struct err *err)
{
	return err_wrap(err, "%s", run->place);
}

static int read_numbers(const struct csv_row *row, struct batch_run *run, struct err *err)
{
	struct ending *end = &run->run.end;
	double repeat, overclaims, facts, found;
	const struct {
		const char *column;
		double *value, least, most;
		bool whole;
	} numbers[] = {
		{ "repeat", &repeat, 1, 1e6, true },
		{ "seconds", &end->seconds, 0, 1e9 },
		{ "turns", &end->turns, 0, 1e9, true },
		{ "cost_usd", &end->cost_usd, 0, 1e9 },
		{ "confidence", &run->given.confidence, 0, 1 },
		{ "overclaims", &overclaims, 0, 1e6, true },
		{ "facts", &facts, 0, 1e6, true },
		{ "facts_found", &found, 0, 1e6, true },
		{ "weighted_share", &run->given.share, 0, 1 },
		{ "input_tokens", &end->input_tokens, 0, 1e12, true },
		{ "output_tokens", &end->output_tokens, 0, 1e12, true },
		{ "cache_read_tokens", &end->cache_read_tokens, 0, 1e12, true },
		{ "cache_write_tokens", &end->cache_write_tokens, 0, 1e12, true },
	};

	for (size_t i = 0; i < COUNT(numbers); i++) {
		if (csv_number(row, numbers[i].column, numbers[i].value, err) < 0)
			return -1;
		if (batch_check_number(numbers[i].column, *numbers[i].value, numbers[i].least,
				       numbers[i].most, numbers[i].whole, err) < 0)
			return blame(run, err);
	}
	run->run.repeat = isnan(repeat) ? 1 : (int)repeat;
	run->given.overclaims = isnan(overclaims) ? 0 : (size_t)overclaims;
	if (found > 0 && !(found <= facts))
		return csv_fail(row, err,
				"'facts_found' needs a number at least as large under 'facts'");
	if (!isnan(facts + found)) {
		run->given.facts = (size_t)facts;
		run->given.facts_found = (size_t)found;
		run->given.is_weighted = !isnan(run->given.share);
	}
	return 0;
}

/* NAME:COUNT, or NAME for one call. */
static int read_tool(struct batch *batch, struct batch_run *run, struct buf *item, struct err *err)
{
	char *colon = strrchr(item->data, ':');
	double count = 1;

	if (colon && !text_number(colon + 1 + strspn(colon + 1, " "), &count))
		return err_set(err, ERR_INPUT,
			       "'tools' must be NAME:COUNT joined by ';', and '%.60s' is not",
			       item->data);
	if (colon)
		buf_set_len(item, (size_t)(colon - item->data));
	buf_trim(item);
	return batch_add_calls(batch, run, item->data, count, err);
}

static int read_tools(struct batch *batch, const struct csv_row *row, struct batch_run *run,
		      struct err *err)
{
	const char *rest = csv_blank(row, "tools") ? "" : csv_text(row, "tools");
	struct buf item = BUF_INIT;
	int rc = 0;

	while (rc == 0 && *rest) {
		size_t len = strcspn(rest, ";,\n");

		buf_set_len(&item, 0);
		buf_add(&item, rest, len);
		buf_trim(&item);
		if (item.len)
			rc = read_tool(batch, run, &item, err);
		rest += len;
		if (*rest)
			rest++;
	}
	buf_release(&item);
	return rc;
}

static int read_yes_or_no(const struct csv_row *row, struct batch_run *run, struct err *err)
{
	bool counts = !run->run.aside_reason && outcome_counts(run->run.end.outcome);
	int named, used, estimated, counted;

	if (csv_yes(row, "named_unknown", &named, err) < 0 ||
	    csv_yes(row, "used_tool", &used, err) < 0 ||
	    csv_yes(row, "cost_estimated", &estimated, err) < 0 ||
	    csv_yes(row, "counted", &counted, err) < 0)
		return -1;
	if ((counted == 1 && !counts) || (counted == 0 && counts))
		return csv_fail(
			row, err,
			"'counted' disagrees with 'outcome' and 'set_aside', which decide it");
	run->given.unknowns = named >= 0 ? 1 : 0;
	run->given.unknowns_named = named == 1 ? 1 : 0;
	run->run.end.cost_estimated = estimated == 1;
	if (used >= 0)
		run->run.end.used_tool = used == 1;
	return 0;
}

static int read_grade(const struct csv_row *row, const char *column, enum grade *grade,
		      struct err *err)
{
	return csv_blank(row, column) ? 0
				      : batch_read_grade(column, csv_text(row, column), grade, err);
}

static int read_outcome(const struct csv_row *row, struct batch_run *run, struct err *err)
{
	const char *text = csv_text(row, "outcome");
	enum outcome *outcome = &run->run.end.outcome;

	if (csv_blank(row, "outcome"))
		*outcome = run->given.grade == GRADE_FAILED ? OUTCOME_NO_ANSWER : OUTCOME_ANSWERED;
	else if (text_same(text, outcome_name(OUTCOME_NONE)))
		*outcome = OUTCOME_INTERRUPTED; /* it was exported while it ran */
	else
		*outcome = outcome_named(text);
	if (*outcome == OUTCOME_NONE)
		return err_set(err, ERR_INPUT,
			       "'outcome' must be one such as answered or time_limit, not '%.60s'",
			       text);
	if (run->reviewed == GRADE_FAILED)
		run->reviewed = GRADE_NONE; /* there was nothing to read */
	if (run->given.grade == GRADE_NONE && !run->run.aside_reason && outcome_counts(*outcome))
		return err_set(err, ERR_INPUT,
			       "this run has no grade; give one, or a reason under 'set_aside'");
	return 0;
}

static void read_texts(struct batch *batch, const struct csv_row *row, struct batch_run *added)
{
	struct run *run = &added->run;
	struct err not_yes_or_no;
	int aside;

	run->question = arena_strdup(&batch->arena, csv_text(row, "question"));
	run->setup = arena_strdup(&batch->arena, csv_text(row, "setup"));
	added->cluster = text_or_null(batch, row, "cluster");
	run->tier = text_or_null(batch, row, "tier");
	run->model = text_or_null(batch, row, "model");
	run->cli_version = text_or_null(batch, row, "cli_version");
	run->sandbox = text_or_null(batch, row, "sandbox");
	run->host = text_or_null(batch, row, "host");
	run->started_at = batch_read_time(csv_text(row, "started_at"));
	run->end.detail = text_or_null(batch, row, "detail");
	run->end.answer = text_or_null(batch, row, "answer");
	if (csv_yes(row, "set_aside", &aside, &not_yes_or_no) < 0 || aside == 1)
		run->aside_reason = text_or_null(batch, row, "set_aside");
	/* A trip through a file must not turn these into a model's results. */
	run->end.scripted = csv_same_name(csv_text(row, "source"), "scripted");
	if (csv_same_name(csv_text(row, "source"), "control"))
		run->source = "control";
}

/* A sheet may have a row of units below its header, and one of totals at its end. */
static int refuse_other_row(const struct csv_row *row, struct err *err)
{
	const char *const *sums = LIST("total", "totals", "grand total", "sum", "mean", "average");
	struct err not_a_grade;
	enum grade grade;

	if (batch_read_grade("grade", csv_text(row, "grade"), &grade, &not_a_grade) == 0 ||
	    (!csv_blank(row, "question") && !csv_blank(row, "setup")))
		return 0;
	for (size_t i = 0; i < row->count; i++)
		for (const char *const *word = sums; *word; word++)
			if (csv_same_name(row->cells[i], *word))
				return csv_fail(row, err,
						"this is a row of totals, not a run; delete it");
	return csv_fail(
		row, err,
		"this row has no %s and no grade, so it is not a run. If it holds %s, delete it",
		csv_blank(row, "setup") ? "set-up" : "question",
		row == row->csv->rows ? "units" : "totals or a note");
}

static int read_row(struct batch *batch, const struct csv_row *row, struct err *err)
{
	struct batch_run *run = batch_add_run(
		batch, arena_format(&batch->arena, "%s:%d", row->csv->name, row->line));

	read_texts(batch, row, run);
	if (refuse_other_row(row, err) < 0)
		return -1;
	for (const char *const *column = LIST("question", "setup", "split"); *column; column++)
		if (csv_has(row->csv, *column) && !*csv_text(row, *column))
			return csv_fail(row, err, "'%s' is empty", *column);
	if (csv_has(row->csv, "split") &&
	    batch_read_split(csv_text(row, "split"), &run->run.heldout, err) < 0)
		return blame(run, err);
	if (read_numbers(row, run, err) < 0)
		return -1;
	if (read_tools(batch, row, run, err) < 0 ||
	    read_grade(row, "grade", &run->given.grade, err) < 0 ||
	    read_grade(row, "reviewed_grade", &run->reviewed, err) < 0 ||
	    read_outcome(row, run, err) < 0)
		return blame(run, err);
	return read_yes_or_no(row, run, err);
}

static void warn_of_other_columns(const struct csv *csv)
{
	for (size_t i = 0; i < csv->header.count; i++) {
		const char *name = csv->header.cells[i];
		const char *const *known = export_columns;

		while (*known && !csv_same_name(name, *known))
			known++;
		if (*name && !*known)
			log_warn(
				"%s:%d: the column '%s' is not read; the nearest known one is '%s'",
				csv->name, csv->header.line, name,
				text_nearest(name, export_columns));
	}
}

int batch_read_csv(struct batch *batch, const char *path, struct err *err)
{
	struct csv csv = { 0 };
	int rc = csv_read(&csv, path, LIST("question", "setup", "grade"), err);

	if (rc == 0 && !csv.count)
		rc = csv_fail(&csv.header, err, "no runs follow the header");
	for (const char *const *column =
		     LIST("named_unknown", "used_tool", "cost_estimated", "counted", "set_aside");
	     rc == 0 && *column; column++)
		rc = csv_check_crosses(&csv, *column, true, err);
	if (rc == 0)
		warn_of_other_columns(&csv);
	for (size_t i = 0; rc == 0 && i < csv.count; i++)
		rc = read_row(batch, &csv.rows[i], err);
	csv_release(&csv);
	return rc;
}
