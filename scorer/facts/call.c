/* Decides a `call`: counts the run's calls of a tool, its subagents' too. */
#include <fnmatch.h>
#include <string.h>

#include "core/store/db.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"

static bool is_named(const struct call_filter *wanted, const char *tool)
{
	for (size_t i = 0; tool && i < wanted->tools.n; i++)
		if (fnmatch(wanted->tools.v[i], tool, 0) == 0)
			return true;
	return false;
}

static int find_in_strings(struct pattern *pattern, const cJSON *value, struct err *err)
{
	const char *text = cJSON_GetStringValue(value);
	int found = text ? pattern_find(pattern, text, strlen(text), 0, NULL, err) : 0;

	for (value = value ? value->child : NULL; value && !found; value = value->next)
		found = find_in_strings(pattern, value, err);
	return found;
}

/* The pattern is tried on the JSON, and on each string in it, where quotes are not escaped. */
static int has_arguments(const struct call_filter *wanted, const char *arguments, struct err *err)
{
	cJSON *json;
	int found;

	if (!wanted->test || !arguments)
		return !wanted->test;
	found = pattern_find(wanted->test, arguments, strlen(arguments), 0, NULL, err);
	if (found || wanted->json_only)
		return found;
	json = json_parse(arguments, strlen(arguments));
	found = find_in_strings(wanted->test, json, err);
	cJSON_Delete(json);
	return found;
}

/* A pattern that is too slow for a call makes the finding doubtful. */
static bool is_taken(const struct call_filter *filter, const struct rows *call,
		     struct finding *finding)
{
	struct err too_slow;
	int found = is_named(filter, rows_text(call, "tool"))
			    ? has_arguments(filter, rows_text(call, "arguments"), &too_slow)
			    : 0;

	finding->doubtful |= found < 0;
	return found > 0;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct answer *answer = marking->answer;
	const struct wanted_calls *wanted = &entry->calls;
	const char *disorder = wanted->later.tools.n ? ", and none of the later call" : "";
	bool later_seen = false;
	long long failed = 0;
	struct rows rows;

	if (!answer->db)
		return finding_waits(finding, NOTE_NO_RUN);
	rows = db_query(answer->db, "marks/calls", ARGS(DB_INT("run", answer->run)));
	while (rows_next(&rows)) {
		if (!later_seen && is_taken(&wanted->later, &rows, finding)) {
			later_seen = true;
			disorder = finding->calls ? "" : ", but none before the later call";
		}
		if (is_taken(&wanted->these, &rows, finding)) {
			finding->calls++;
			failed += rows_int(&rows, "is_error") != 0;
		}
	}
	finding->wants_calls = entry->bounds.min > 0;
	if (finding->calls - (wanted->attempts ? 0 : failed) >= entry->bounds.min &&
	    (entry->bounds.max < 0 || finding->calls <= entry->bounds.max) && !*disorder)
		finding->decision = DECISION_FOUND;
	finding->note = arena_format(marking->arena, "%lld such call%s%s", finding->calls,
				     text_plural((size_t)finding->calls), disorder);
	if (failed)
		finding->note = arena_format(marking->arena, "%s, of which %lld failed",
					     finding->note, failed);
	return rows_end(&rows, err);
}

const struct decider call_decider = { .decide = decide };
