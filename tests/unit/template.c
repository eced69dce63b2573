#include "tests/unit/unit.h"

#include "report/template/escape.h"

static const char data[] =
	"{\"n\": 3, \"zero\": 0, \"nothing\": null, \"share\": 0.9777, \"name\": \"b\","
	" \"ids\": [1, 2, 3, 7, 9, 10], \"empty\": [], \"raw\": \"{{ n }}\","
	" \"setups\": {\"a.1\": {\"n\": 1, \"cost\": {\"total\": 2}},"
	"              \"b\": {\"n\": 2, \"cost\": {\"total\": null}},"
	"              \"with-tool\": {\"n\": 0, \"cost\": {\"total\": 0.5}}}}";

/* What a template gives, or "error: " and its fault. Lasts until the next call. */
static const char *fill_with(const char *text, struct strvec *typed)
{
	static struct buf out;
	cJSON *json = json_parse(data, strlen(data));
	struct template_job job = { NULL, &escaping_for_markdown, json, NULL, typed };
	struct err err;

	buf_release(&out);
	if (template_fill(&job, &(struct template_source){ "paper/t.md", "t.md", text }, &out,
			  &err) < 0) {
		assert_int_equal(err.code, ERR_INPUT);
		buf_release(&out);
		buf_addf(&out, "error: %s", err.msg);
	}
	cJSON_Delete(json);
	return out.data;
}

#define assert_fills(text, expected) assert_string_equal(fill_with(text, NULL), expected)

static void assert_escapes(const struct escaping *escaping, const char *text, const char *expected)
{
	struct buf out = BUF_INIT;

	escaping->escape(&out, text);
	assert_string_equal(out.data, expected);
	buf_release(&out);
}

TEST(test_template__names_reach_into_the_data)
{
	assert_fills("{{ n }} {{setups.with-tool.n}} {{ setups['a.1'].n }} {{ setups[name].n }}",
		     "3 0 1 2");
	assert_fills("{{ ids[3] }} {{ setups[0].n }} {{ nothing }} {{ nothing.at.all }}",
		     "7 1 n/a n/a");
}

TEST(test_template__an_unknown_name_is_an_error_with_its_line)
{
	assert_fills("\n\n{{ shaer }}",
		     "error: t.md:3: unknown name 'shaer'; the nearest is 'share'");
	assert_fills("{% for s in setups %}\n{{ s.cost.totl }}{% endfor %}",
		     "error: t.md:2: unknown name 'totl' in s.cost; the nearest is 'total'");
	assert_fills("{% if zero %}\n{% elif ids[6] %}{% endif %}",
		     "error: t.md:2: unknown name '6' in ids");
	assert_fills("{{ n.more }}", "error: t.md:1: unknown name 'more' in n");
}

TEST(test_template__a_value_is_never_read_as_a_template)
{
	assert_fills("{{ raw }}", "{{ n }}");
}

TEST(test_template__conditions_choose_one_branch)
{
	assert_fills("{% if zero %}a{% elif n >= 3 and not empty %}b{% else %}c{% endif %}", "b");
	assert_fills("{{ nothing < 1 }} {{ nothing != 0 }} {{ name == 'b' }} {{ n <= -3 }}",
		     "no yes yes no");
	assert_fills("{{ zero or 'none' }} {{ n and name }} {{ zero and no_such_name }}",
		     "none b 0");
}

TEST(test_template__a_loop_counts_only_what_it_keeps)
{
	assert_fills("{% for s in setups if s.n %}{{ loop.index }}:{{ loop.key }}"
		     "{% if not loop.last %}, {% endif %}{% endfor %}",
		     "1:a.1, 2:b");
	assert_fills("{% for x in nothing %}x{% else %}none{% endfor %}", "none");
	assert_contains(fill_with("{% for x in ids %}{% endfor %}{{ x }}", NULL),
			"unknown name 'x'");
}

TEST(test_template__a_line_of_only_a_tag_leaves_nothing)
{
	assert_fills("a\n  {% if n %}\nb\n{# why #}\n{% endif %}\nc\n", "a\nb\nc\n");
	assert_fills("a\n{%- if n -%}\n b {% endif %}\nc", "ab \nc");
}

TEST(test_template__macros_take_arguments_and_are_trimmed)
{
	assert_fills("{% macro of(a, b) %}\n  {{ a }} of {{ b }}\n{% endmacro %}\n"
		     "{% set m = 5 %}({{ of(n, m) }})",
		     "(3 of 5)");
	assert_contains(fill_with("{% macro f(a, b) %}{% endmacro %}{{ f(n) }}", NULL),
			"in the call of f: expected ','");
	assert_contains(fill_with("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", NULL),
			"more than 16 deep");
}

TEST(test_template__broken_syntax_is_named)
{
	static const char *const cases[][2] = {
		{ "\n{% if n %}", "t.md:2: this 'if' has no 'endif'" },
		{ "{% for x in ids %}{% endif %}", "'endif' does not fit the 'for' on line 1" },
		{ "{% if n %}{% else %}{% else %}", "'else' does not fit the 'else'" },
		{ "{% endfor %}", "this 'endfor' is in no block" },
		{ "{% if n %}{% else if n %}{% endif %}", "nothing may follow 'else'" },
		{ "{% while n %}", "unknown tag 'while'" },
		{ "a\n{{ n", "t.md:2: this '{{' has no '}}'" },
		{ "{{}}", "expected a name or a value" },
		{ "{%-%}", "unknown tag ''" },
		{ "{{ n n }}", "expected the tag to end before 'n '" },
		{ "{{ 'open }}", "has no closing quote" },
		{ "{{ setups }}", "is a list or a mapping" },
		{ "{% for x in n %}{% endfor %}", "'for' needs a list or a mapping" },
		{ "{% include '../study.yaml' %}", "needs the name of a file in paper/" },
		{ "{% include 'absent.md' %}", "has no paper/absent.md" },
		{ "{{ ((((((((((((((((((((((((((((((((((n }}", "nested more than 32 deep" },
		{ "{{ n | percnt }}", "unknown filter 'percnt'; the nearest is 'percent'" },
		{ "{{ name | fixed }}", "'fixed' takes a number" },
		{ "{{ n | fixed(99) }}", "from 0 to 9 decimals" },
		{ "{{ n | plural }}", "'plural' needs a text" },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		assert_contains(fill_with(cases[i][0], NULL), cases[i][1]);
}

TEST(test_filters__format_numbers)
{
	assert_fills("{{ share | percent }} {{ share | percent(1) }} {{ share | fixed(2) }}",
		     "98% 97.8% 0.98");
	assert_fills("{{ 0.25 | points }} {{ -0.25 | points }} {{ -0.0001 | points }}",
		     "+25 −25 0");
	assert_fills("{{ 0.0885 | usd }} {{ 12 | usd }} {{ 0.0002 | usd }}",
		     "$0.088 $12.00 $0.00020");
	assert_fills("{{ 0.00001 | p }} {{ 0.0214 | p }} {{ 1 | p }}", "< 0.001 0.021 1.00");
	assert_fills("{{ 86400 | date }} {{ 1 | plural('run') }} {{ zero | plural('run') }}",
		     "1970-01-02 1 run 0 runs");
	assert_fills("{{ n | over(4) }} {{ n | over(zero) }} {{ nothing | usd }}", "0.75 n/a n/a");
}

TEST(test_filters__nearly_all_is_not_rounded_to_all)
{
	assert_fills(
		"{{ 0.999 | percent }} {{ 1 | percent }} {{ 0.001 | percent }} {{ 0 | percent }}",
		"99.9% 100% 0.1% 0%");
}

TEST(test_filters__round_outwards_but_not_for_rounding_error)
{
	assert_fills("{{ 0.951 | up(2) }} {{ -0.951 | down(2) }} {{ -0.001 | up(2) }}",
		     "0.96 -0.96 0");
	assert_fills("{{ 0.07 | up(2) }} {{ 0.29 | down(2) }} {{ 2.5 | down }}", "0.07 0.29 2");
	assert_contains(fill_with("{{ n | up(99) }}", NULL), "from 0 to 9 decimals");
}

TEST(test_filters__sum_up_lists)
{
	assert_fills("{{ ids | ranges }}; {{ setups | list }}; {{ setups | list('n') }}",
		     "1–3, 7, 9–10; a.1, b and with-tool; 1, 2 and 0");
	assert_fills("{{ ids | count }} {{ setups | sum('cost.total') }} {{ setups | has('c') }}",
		     "6 2.5 0");
	assert_fills("{{ ids | shared(ids) }} {{ ids | shared(empty) }}", "6 0");
	assert_fills("{{ name | sentence }} {{ 'Why?' | sentence }}", "b. Why?");
}

TEST(test_template__typed_numbers_are_found)
{
	struct strvec typed = STRVEC_INIT;
	struct buf all = BUF_INIT;

	fill_with("## 2. Results\nSee C12, Figure 3, SHA-256, `-O2 7`, 6.7.0 and 16 October 2026.\n"
		  "It was {{ n | fixed(1) }} or 41% slower,\nat $0.20 for 44 runs.\n",
		  &typed);
	list_join(&all, typed.v, "|");
	assert_string_equal(all.data, "t.md:3: 41%|t.md:4: $0.20|t.md:4: 44");
	strvec_release(&typed);
	buf_release(&all);
}

TEST(test_dialects__text_stays_text)
{
	assert_escapes(&escaping_for_markdown, "mcp__x__y _a_ *b* [c](d) `e` <i> a|b\nc &amp;",
		       "mcp__x__y \\_a\\_ \\*b\\* \\[c\\](d) \\`e\\` &lt;i> a\\|b c \\&amp;");
	assert_escapes(&escaping_for_markdown, "    1. item", "1\\. item");
	assert_escapes(&escaping_for_markdown, "- item", "\\- item");
	assert_escapes(&escaping_for_html, "<a b='c'>&\"", "&#60;a b=&#39;c&#39;&#62;&#38;&#34;");
	assert_escapes(&escaping_for_gnuplot, "a\"b\\n\n`c`", "a\\042b\\134n `c`");
}
