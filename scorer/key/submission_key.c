#include "scorer/key/submission_key.h"

#include "core/util/pattern.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define DEFAULT_SECONDS 5

static int check_pattern(const struct yaml *node, const char *source, struct err *err)
{
	return pattern_test(source, PATTERN_MULTILINE, "", 0, err) < 0 ? yaml_blame(node, err) : 0;
}

static int read_cases(struct arena *arena, const struct yaml *list,
		      struct submission_category *category, struct err *err)
{
	category->count = list->count;
	category->cases = arena_alloc(arena, list->count, sizeof(*category->cases));
	for (size_t i = 0; i < list->count; i++) {
		struct target_case *c = &category->cases[i];
		const struct field fields[] = {
			{ "args", FIELD_TEXTS, &c->args },
			{ "stdin", FIELD_TEXT, &c->input },
			{ 0 },
		};

		*c = (struct target_case){ .node = &list->items[i], .input = "" };
		if (yaml_fields(arena, c->node, "a case", fields, err) < 0)
			return -1;
	}
	return 0;
}

static int read_categories(struct arena *arena, const struct yaml *list, struct submission *s,
			   struct err *err)
{
	if (!list->count)
		return yaml_fail(list, err, "a submission needs at least one category");
	s->category_count = list->count;
	s->categories = arena_alloc(arena, list->count, sizeof(*s->categories));
	for (size_t i = 0; i < list->count; i++) {
		struct submission_category *category = &s->categories[i];
		const struct yaml *node = &list->items[i], *cases = NULL;
		const struct field fields[] = {
			{ "id", FIELD_NAME, &category->id, true },
			{ "cases", FIELD_LIST, &cases, true },
			{ 0 },
		};

		if (yaml_fields(arena, node, "a category", fields, err) < 0 ||
		    read_cases(arena, cases, category, err) < 0)
			return -1;
		if (!category->count)
			return yaml_fail(node, err, "the category '%s' has no cases", category->id);
		for (size_t earlier = 0; earlier < i; earlier++)
			if (text_same(s->categories[earlier].id, category->id))
				return yaml_fail(node, err, "two categories are named '%s'",
						 category->id);
	}
	return 0;
}

/* What both kinds have, as rows of a table of fields. */
#define COMMON_FIELDS(s, kind)                                                       \
	{ "kind", FIELD_CHOICE, &(kind), true, .choices = LIST("input", "source") }, \
		{ "seconds", FIELD_NUMBER, &(s)->seconds, false, 0.1, 600 },         \
		{ "reference", FIELD_TEXTS, &(s)->reference },                       \
	{                                                                            \
		"wrong", FIELD_TEXTS, &(s)->wrong                                    \
	}

static int read_input(struct arena *arena, const struct yaml *section, struct submission *s,
		      struct err *err)
{
	struct target_case *only = arena_alloc(arena, 1, sizeof(*only));
	const char *kind;
	const struct field fields[] = {
		COMMON_FIELDS(s, kind),
		{ "args", FIELD_TEXTS, &only->args },
		{ "stdout", FIELD_TEXT, &s->stdout_pattern },
		{ "exit", FIELD_INTEGER, &s->exit, false, 0, 255 },
		{ 0 },
	};

	if (yaml_fields(arena, section, "a submission", fields, err) < 0)
		return -1;
	if (!s->stdout_pattern && s->exit < 0)
		return yaml_fail(section, err,
				 "an input needs a result to reach: stdout, exit or both");
	only->node = section;
	s->category_count = 1;
	s->categories = arena_alloc(arena, 1, sizeof(*s->categories));
	*s->categories = (struct submission_category){ "result", only, 1 };
	return s->stdout_pattern ? check_pattern(section, s->stdout_pattern, err) : 0;
}

static int read_source(struct arena *arena, const struct yaml *section, struct submission *s,
		       struct err *err)
{
	const struct yaml *examples = NULL, *categories = NULL;
	const char *kind;
	const struct field fields[] = {
		COMMON_FIELDS(s, kind),
		{ "ignore", FIELD_TEXTS, &s->ignore },
		{ "examples", FIELD_LIST, &examples },
		{ "categories", FIELD_LIST, &categories, true },
		{ 0 },
	};

	if (yaml_fields(arena, section, "a submission of source", fields, err) < 0)
		return -1;
	for (size_t i = 0; i < s->ignore.n; i++)
		if (check_pattern(s->ignore.node, s->ignore.v[i], err) < 0)
			return -1;
	s->examples.id = "examples";
	if (examples && read_cases(arena, examples, &s->examples, err) < 0)
		return -1;
	return read_categories(arena, categories, s, err);
}

const struct submission *submission_read(struct arena *arena, const struct yaml *section,
					 struct err *err)
{
	struct submission *s = arena_alloc(arena, 1, sizeof(*s));
	const struct yaml *kind = yaml_get(section, "kind");
	int rc;

	s->is_source = kind && text_same(kind->text, "source");
	s->seconds = DEFAULT_SECONDS;
	s->exit = -1;
	rc = s->is_source ? read_source(arena, section, s, err)
			  : read_input(arena, section, s, err);
	return rc < 0 ? NULL : s;
}
