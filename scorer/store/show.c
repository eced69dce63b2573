/* All that has been decided about one run. */
#include "scorer/store/internal.h"

#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "scorer/mark_print.h"

static void show_other(cJSON *marks, const char *name, const struct mark *mark,
		       const struct mark *reported)
{
	cJSON *object;

	if (!mark->grade) {
		json_add_text(marks, name, NULL);
		return;
	}
	object = json_add_object(marks, name);
	json_add_text(object, "grade", grade_name(mark->grade));
	json_add_text(object, "key", mark->key_fingerprint);
	json_add_count(object, "key_version", (size_t)mark->key_version);
	if (mark->id != reported->id)
		log_out("Under the %s key (version %d): %s\n", name, mark->key_version,
			grade_name(mark->grade));
}

static void print_verdict(const struct rows *verdict, const struct mark *mark)
{
	const char *entry = rows_text(verdict, "entry"), *quote = rows_text(verdict, "quote");
	enum role role = role_named(rows_text(verdict, "role"));
	const struct finding *script = mark_finding(mark, role, entry);
	bool found = rows_int(verdict, "found");

	if (!rows_text(verdict, "found")) {
		log_out("  %-9s %s %s: %s\n", "void", rows_text(verdict, "role"), entry,
			quote ? "its quote is not in the reply"
			      : "no verdict with a quote was given");
		return;
	}
	if (script && (is_found(script) == found || !(KIND_BIT(script->kind) & KINDS_READ)))
		return;
	if (role == ROLE_COUNT)
		log_out("  contradicts %s", entry);
	else
		log_out("  %-9s %s %s", finding_verdict(role, found), role_name(role), entry);
	log_out("%s%s\n", quote ? ": " : "", quote ? quote : "");
}

static int show_reading(struct db *db, cJSON *list, const char *kind, const struct opinion *opinion,
			const struct mark *mark, struct err *err)
{
	const struct db_arg *args = ARGS(DB_INT("reading", opinion->id));
	cJSON *object = json_add_object(list, NULL);
	struct rows rows = db_query(db, "readings/verdicts", args);

	json_add_text(object, "kind", kind);
	json_add_text(object, "reader", opinion->reader);
	json_add_text(object, "grade", grade_name(opinion->grade));
	json_add_bool(object, "whole", opinion->whole);
	json_add_text(object, "note", opinion->note);
	log_out("Read by %s%s: %s\n", opinion->reader,
		text_same(kind, "judge") ? " (the judge; model-labelled)" : "",
		opinion->grade ? grade_name(opinion->grade) : "no grade");
	if (!opinion->whole)
		log_out("  The key has since changed what it says, so not all of this counts.\n");
	if (opinion->note)
		log_out("  Note: %s\n", opinion->note);
	while (rows_next(&rows))
		print_verdict(&rows, mark);
	if (rows_end(&rows, err) < 0)
		return -1;
	return db_json(db, "readings/verdicts", args, json_add_array(object, "verdicts"), err);
}

static int show_marked(struct db *db, const struct run_marks *marks, const char *answer,
		       struct arena *arena, cJSON *json, struct err *err)
{
	struct mark mark = *marks_reported(marks);
	cJSON *others, *readings;

	if (marks_findings(db, &mark, arena, err) < 0)
		return -1;
	mark_print(&mark, answer, strlen(answer));
	mark_json(json_add_object(json, "mark"), &mark, answer);
	others = json_add_object(json, "marks");
	show_other(others, "first", &marks->first, &mark);
	show_other(others, "frozen", &marks->frozen, &mark);
	show_other(others, "current", &marks->current, &mark);
	readings = json_add_array(json, "readings");
	for (size_t i = 0; i < marks->people_count; i++)
		if (show_reading(db, readings, "person", &marks->people[i], &mark, err) < 0)
			return -1;
	return marks->judge.reader ? show_reading(db, readings, "judge", &marks->judge, &mark, err)
				   : 0;
}

int marks_show(struct db *db, const struct study *study, const struct run *run, cJSON *json,
	       struct err *err)
{
	const struct run_range range = { run->id, run->id };
	const char *answer = run->end.answer ? run->end.answer : "";
	struct marks marks = { 0 };
	int rc;

	if (marks_update_range(db, study, range, err) < 0)
		log_warn("%s", err->msg);
	rc = marks_load_range(db, range, &marks, err);
	if (rc == 0 && marks.n && marks_reported(marks.v)->grade) {
		rc = show_marked(db, marks.v, answer, &marks.arena, json, err);
	} else if (rc == 0) {
		mark_print_reply(&(struct mark){ 0 }, answer, strlen(answer));
		json_add_text(json, "mark", NULL);
		json_add_text(json, "pending", marks.n ? marks.v->pending.why : NULL);
		if (marks.n && marks.v->pending.why)
			log_out("\nGrade: pending; %s.\n", marks.v->pending.why);
	}
	marks_release(&marks);
	return rc;
}
