#include "scorer/key/submission_key.h"
#include "tests/unit/unit.h"

static const struct submission *parse(struct arena *arena, const char *yaml, struct err *err)
{
	const struct yaml *section = yaml_parse(arena, "key.yaml", yaml, strlen(yaml), err);

	return section ? submission_read(arena, section, err) : NULL;
}

TEST(test_submission__an_input_has_one_category_with_its_arguments)
{
	struct arena arena = ARENA_INIT;
	struct err err;
	const struct submission *s = parse(&arena, "{kind: input, args: [-x], stdout: ok}", &err);

	assert_non_null(s);
	assert_false(s->is_source);
	assert_int_equal(s->exit, -1);
	assert_int_equal(s->category_count, 1);
	assert_string_equal(s->categories->cases->args.v[0], "-x");
	arena_release(&arena);
}

TEST(test_submission__source_keeps_examples_apart_from_private_cases)
{
	struct arena arena = ARENA_INIT;
	struct err err;
	const struct submission *s = parse(
		&arena,
		"{kind: source, examples: [{stdin: a}], categories: [{id: x, cases: [{}, {}]}]}",
		&err);

	assert_non_null(s);
	assert_string_equal(s->examples.cases->input, "a");
	assert_int_equal(s->category_count, 1);
	assert_int_equal(s->categories->count, 2);
	assert_string_equal(s->categories->cases[1].input, "");
	arena_release(&arena);
}

TEST(test_submission__a_bad_section_is_refused_with_its_cause)
{
	static const char *const bad[][2] = {
		{ "{exit: 0}", "kind" },
		{ "{kind: sauce, categories: []}", "kind" },
		{ "{kind: input}", "a result to reach" },
		{ "{kind: input, exit: 256}", "exit" },
		{ "{kind: input, stdout: '('}", "key.yaml:1" },
		{ "{kind: input, exit: 0, ignore: [x]}", "ignore" },
		{ "{kind: source}", "categories" },
		{ "{kind: source, categories: []}", "at least one category" },
		{ "{kind: source, categories: [{id: a, cases: []}]}", "'a' has no cases" },
		{ "{kind: source, categories: [{id: a, cases: [{stdn: x}]}]}", "stdin" },
		{ "{kind: source, categories: [{id: a, cases: [{}]}, {id: a, cases: [{}]}]}",
		  "named 'a'" },
		{ "{kind: source, ignore: ['['], categories: [{id: a, cases: [{}]}]}",
		  "key.yaml:1" },
	};

	for (size_t i = 0; i < COUNT(bad); i++) {
		struct arena arena = ARENA_INIT;
		struct err err;

		assert_null(parse(&arena, bad[i][0], &err));
		assert_int_equal(err.code, ERR_INPUT);
		assert_contains(err.msg, bad[i][1]);
		arena_release(&arena);
	}
}
