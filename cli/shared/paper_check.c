#include "cli/shared/paper_check.h"

#include <math.h>
#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/audit/audit_runs.h"
#include "report/publish/manifest.h"
#include "scorer/store/recheck.h"

#define MAX_SHOWN 10

static void show(cJSON *list, const struct audit_lines *lines)
{
	for (size_t i = 0; i < lines->n; i++) {
		const struct audit_line *line = &lines->v[i];
		cJSON *row = json_add_object(list, NULL);

		json_add_number(row, "run", line->run ? (double)line->run : NAN);
		json_add_text(row, "fault", line->text);
		if (i < MAX_SHOWN && line->run)
			log_out("run %lld: %s\n", line->run, line->text);
		else if (i < MAX_SHOWN)
			log_out("%s\n", line->text);
	}
	if (lines->n > MAX_SHOWN)
		log_out("and %zu more\n", lines->n - MAX_SHOWN);
}

int check_store(struct cli *cli, struct audit *audit, struct err *err)
{
	if (audit_runs(audit, cli->db, err) < 0 ||
	    audit_freeze(audit, cli->db, cli->study, err) < 0 ||
	    manifest_audit(audit, cli->db, cli->study, err) < 0 ||
	    marks_recheck(audit, cli->db, cli->study, err) < 0)
		return -1;
	audit_sort(&audit->faults);
	audit_sort(&audit->other_marker);
	if (!audit->faults.n)
		return 0;
	show(json_add_array(cli->data, "faults"), &audit->faults);
	if (audit->faults.v->run)
		return err_set(err, ERR_FAULT,
			       "the record has been edited; the first run that differs is run %lld",
			       audit->faults.v->run);
	return err_set(err, ERR_FAULT, "the record has been edited: %s", audit->faults.v->text);
}

static int count_stale(cJSON *faults, const struct outputs *outputs, size_t *count, struct err *err)
{
	for (size_t i = 0; i < outputs->n; i++) {
		const char *path = outputs->v[i]->path;
		char *fault;

		if (output_compare(outputs->v[i], &fault, err) < 0)
			return -1;
		if (fault) {
			cJSON *row = json_add_object(faults, NULL);

			json_add_text(row, "path", path);
			json_add_text(row, "fault", fault);
			log_out("%s %s\n", path_shown(path), fault);
			++*count;
		}
		free(fault);
	}
	return 0;
}

static void say_what_was_derived(cJSON *json, const struct audit *audit)
{
	json_add_count(json, "outcomes", audit->outcomes);
	json_add_count(json, "marks", audit->marks);
	json_add_count(json, "digests", audit->digests);
	json_add_count(json, "underived_outcomes", audit->underived_outcomes);
	json_add_count(json, "underived_marks", audit->underived_marks);
	log_out("Derived again: %zu outcome%s from messages, and %zu mark%s from answers and keys. "
		"Digests that match: %zu.\n",
		audit->outcomes, text_plural(audit->outcomes), audit->marks,
		text_plural(audit->marks), audit->digests);
	if (audit->underived_outcomes)
		log_out("Not derived: %zu imported outcome%s, for lack of messages.\n",
			audit->underived_outcomes, text_plural(audit->underived_outcomes));
	if (audit->underived_marks)
		log_out("Not derived: %zu mark%s, imported as given or made by running a "
			"program.\n",
			audit->underived_marks, text_plural(audit->underived_marks));
}

/* The version that wrote the paper, if it was not this one; else NULL. The caller frees it. */
static char *other_version(const struct study *study)
{
	char *path = xformat("%s/paper/%s/numbers.json", study->dir, study->name), *other = NULL;
	cJSON *numbers = json_load(path);
	const char *version = json_text(json_get(numbers, "method"), "version");

	if (version && !text_same(version, REASTUDY_VERSION))
		other = xstrdup(version);
	cJSON_Delete(numbers);
	free(path);
	return other;
}

static int explain_stale(const struct cli *cli, const struct audit *audit, size_t stale,
			 size_t total, struct err *err)
{
	char *version = other_version(cli->study);

	if (version)
		err_set(err, ERR_FAULT,
			"%zu of %zu files would change, but no run or mark was edited: reastudy %s "
			"wrote them, and this is %s%s. Check them with that version, or write them "
			"again with `reastudy paper`",
			stale, total, version, REASTUDY_VERSION,
			audit->other_marker.n ? ", which has a newer marker" : "");
	else if (audit->other_marker.n)
		err_set(err, ERR_FAULT,
			"%zu of %zu files would change, since this is a newer marker than the one "
			"that made the marks; `reastudy paper` writes them again",
			stale, total);
	else
		err_set(err, ERR_FAULT,
			"%zu of %zu files would change; `reastudy paper` writes them again, so "
			"move "
			"any edit into the templates first",
			stale, total);
	free(version);
	return -1;
}

int check_outputs(struct cli *cli, const struct audit *audit, const struct outputs *outputs,
		  struct err *err)
{
	size_t stale = 0;

	show(json_add_array(cli->data, "other_marker"), &audit->other_marker);
	if (count_stale(json_add_array(cli->data, "faults"), outputs, &stale, err) < 0)
		return -1;
	if (stale)
		return explain_stale(cli, audit, stale, outputs->n, err);
	say_what_was_derived(json_add_object(cli->data, "derived"), audit);
	log_out("All %zu files match the runs and the templates.\n", outputs->n);
	return 0;
}
