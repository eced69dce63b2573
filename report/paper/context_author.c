/* The study file's `report` mapping: what only its author can say. */
#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/paper/context_parts.h"

/* A list of mappings of texts. The first `required` of the names must be given. */
static int add_records(struct arena *arena, cJSON *out, const struct yaml *list, const char *what,
		       const char *const *names, size_t required, struct err *err)
{
	for (size_t i = 0; list && i < list->count; i++) {
		cJSON *record = json_add_object(out, NULL);
		struct field fields[4] = { 0 };
		const char *texts[COUNT(fields)] = { 0 };

		for (size_t j = 0; names[j]; j++)
			fields[j] = (struct field){ names[j], FIELD_TEXT, &texts[j], j < required };
		if (yaml_fields(arena, &list->items[i], what, fields, err) < 0)
			return -1;
		for (size_t j = 0; names[j]; j++)
			json_add_text(record, names[j], texts[j]);
	}
	return 0;
}

static bool is_own(const struct study *study, const struct yaml *node)
{
	char *file = path_real(node->file);
	bool own = text_same(file, study->path);

	free(file);
	return own;
}

/* A study that extends another under a new name is not the one that the other's title is about. */
static bool has_report(const struct study *study)
{
	return study->report &&
	       (is_own(study, study->report) ||
		text_same(study->report->file, yaml_get(study->root, "name")->file));
}

/* Adds a list of the study's own names, or null if it was not given. */
static int add_names(cJSON *report, const char *field, const struct texts *given,
		     const struct study *study, const struct strvec *known, struct err *err)
{
	cJSON *list;

	if (!given->v) {
		json_add_text(report, field, NULL);
		return 0;
	}
	list = json_add_array(report, field);
	for (size_t i = 0; i < given->n; i++) {
		if (list_has(known->v, given->v[i]))
			json_add_text(list, NULL, given->v[i]);
		else if (is_own(study,
				study->report)) /* a study that extends it may lack the name */
			return yaml_fail(given->node, err, "%s names '%s'; the nearest is '%s'",
					 field, given->v[i], text_nearest(given->v[i], known->v));
	}
	return 0;
}

static int add_references(cJSON *report, const struct study *study, const struct texts *directed,
			  const struct texts *focus, struct err *err)
{
	struct strvec setups = STRVEC_INIT, questions = STRVEC_INIT;
	int rc;

	for (size_t i = 0; i < study->setup_count; i++)
		strvec_push(&setups, study->setups[i].name);
	for (size_t i = 0; i < study->question_count; i++)
		strvec_push(&questions, study->questions[i].id);
	rc = add_names(report, "directed", directed, study, &setups, err);
	if (rc == 0)
		rc = add_names(report, "focus", focus, study, &questions, err);
	strvec_release(&setups);
	strvec_release(&questions);
	return rc;
}

static int add_report(struct arena *arena, cJSON *report, const struct study *study,
		      struct err *err)
{
	const char *title = arena_format(arena, "Study report: %s", study->name);
	struct texts authors = { 0 }, about = { 0 }, not_claimed = { 0 };
	struct texts directed = { 0 }, focus = { 0 };
	const struct yaml *second_hand = NULL, *licences = NULL, *own = NULL;
	const struct field fields[] = {
		{ "title", FIELD_TEXT, &title },       { "authors", FIELD_TEXTS, &authors },
		{ "about", FIELD_TEXTS, &about },      { "directed", FIELD_TEXTS, &directed },
		{ "focus", FIELD_TEXTS, &focus },      { "second_hand", FIELD_LIST, &second_hand },
		{ "licences", FIELD_LIST, &licences }, { "not_claimed", FIELD_TEXTS, &not_claimed },
		{ "values", FIELD_MAP, &own },         { 0 },
	};

	if (has_report(study) && yaml_fields(arena, study->report, "the report", fields, err) < 0)
		return -1;
	json_add_text(report, "title", title);
	json_add_list(report, "authors", authors.v);
	json_add_list(report, "about", about.v);
	json_add_list(report, "not_claimed", not_claimed.v);
	json_add(report, "values", own ? yaml_to_json(own) : cJSON_CreateObject());
	if (add_references(report, study, &directed, &focus, err) < 0 ||
	    add_records(arena, json_add_array(report, "second_hand"), second_hand,
			"a second-hand figure", LIST("subject", "says", "source"), 3, err) < 0)
		return -1;
	return add_records(arena, json_add_array(report, "licences"), licences, "a licence",
			   LIST("name", "licence", "source"), 2, err);
}

int context_add_author(cJSON *context, const struct study *study, struct err *err)
{
	struct arena arena = ARENA_INIT;
	int rc = add_report(&arena, json_add_object(context, "report"), study, err);

	arena_release(&arena);
	return rc;
}
