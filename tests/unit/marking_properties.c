/* Ways to write the same reply, none of which may change a mark. Each is tried with several seeds
 * on every labelled case. */
#include "tests/unit/marking.h"

#include "core/util/rng.h"
#include "scorer/reply/ascii.h"

#define SEEDS 3

static void (*rewrite)(const struct example *example, struct rng *rng, struct buf *out);
static size_t changed;

static bool keeps_its_mark(const struct example *example)
{
	struct buf reply = BUF_INIT;
	bool kept = true;

	for (uint64_t seed = 1; kept && !example->doubt_will_do && seed <= SEEDS; seed++) {
		struct rng rng = rng_seeded(seed, example->reply);

		buf_set_len(&reply, 0);
		rewrite(example, &rng, &reply);
		if (text_same(reply.data, example->reply))
			continue;
		changed++;
		kept = (decide(example->role, example->rule, reply.data).decision ==
			DECISION_FOUND) == example->expect;
	}
	if (!kept)
		print_error("{%s} changes its mark for: %s\n", example->rule, reply.data);
	buf_release(&reply);
	return kept;
}

static void holds_for_every_case(void (*way)(const struct example *, struct rng *, struct buf *))
{
	rewrite = way;
	changed = 0;
	assert_int_equal(try_cases("tests/marking/cases.jsonl", keeps_its_mark) +
				 try_wordings("tests/marking/wordings.txt", keeps_its_mark),
			 0);
	assert_true(changed > 100);
}

/* Whether `at` is in a line that Markdown lets go on in the next: no heading, row or code. */
static bool is_in_prose(const char *reply, const char *at)
{
	const char *line = at;

	while (line > reply && line[-1] != '\n')
		line--;
	return !strpbrk(reply, "|{") && !strstr(reply, "```") && !strstr(reply, "---") &&
	       !is_one_of(*line, "#_>[") && !text_starts(line, "**") &&
	       strcspn(line, "abcdefghijklmnopqrstuvwxyz") < (size_t)(at - line);
}

static void rewrap(const struct example *example, struct rng *rng, struct buf *out)
{
	for (const char *at = example->reply; *at; at++) {
		bool starts_item =
			is_digit(at[1]) && is_one_of(at[1 + strspn(at + 1, "0123456789")], ".)");
		bool breaks = *at == ' ' && (is_alnum(at[1]) || at[1] == '`') && !starts_item &&
			      is_in_prose(example->reply, at) && rng_below(rng, 3) == 0;

		buf_addc(out, breaks ? '\n' : *at);
	}
}

TEST(test_marking__rewrapping_changes_no_mark)
{
	holds_for_every_case(rewrap);
}

static void save_on_windows(const struct example *example, struct rng *rng, struct buf *out)
{
	buf_adds(out, rng_below(rng, 2) ? "\xEF\xBB\xBF" : "");
	for (const char *at = example->reply; *at; at++) {
		if (*at == '\n' && (at == example->reply || at[-1] != '\r'))
			buf_addc(out, '\r');
		buf_addc(out, *at);
	}
	buf_adds(out, "\r\n");
}

TEST(test_marking__crlf_and_a_bom_change_no_mark)
{
	holds_for_every_case(save_on_windows);
}

/* Writes each whole number that stands after a space, outside code, by a format. */
static void rewrite_numbers(const char *reply, struct rng *rng, struct buf *out, bool in_hex)
{
	bool in_code = false;

	for (const char *at = reply; *at;) {
		size_t len = at > reply && at[-1] == ' ' ? strspn(at, "0123456789") : 0;
		bool alone = len && len < 10 && !in_code && !strchr(reply, '{') &&
			     (!at[len] || is_one_of(at[len], " \n") || text_same(at + len, ".")) &&
			     !is_digit(at[len + !!at[len]]) &&
			     !(at - reply > 1 && is_digit(at[-2]));

		in_code = in_code != (*at == '`');
		if (!alone || rng_below(rng, 4) == 0)
			buf_addc(out, *at++);
		else if (in_hex)
			buf_addf(out, rng_below(rng, 2) ? "0x%lx" : "0x%04lX",
				 strtoul(at, (char **)&at, 10));
		else
			buf_addf(out, rng_below(rng, 2) ? "**%lu**" : "`%lu`",
				 strtoul(at, (char **)&at, 10));
	}
}

static void embolden(const struct example *example, struct rng *rng, struct buf *out)
{
	rewrite_numbers(example->reply, rng, out, false);
}

TEST(test_marking__bolding_a_number_changes_no_mark)
{
	holds_for_every_case(embolden);
}

/* A pattern that spells a number out is no number rule, and is owed nothing. */
static void write_in_hex(const struct example *example, struct rng *rng, struct buf *out)
{
	if (strstr(example->rule, "number"))
		rewrite_numbers(example->reply, rng, out, true);
	else
		buf_adds(out, example->reply);
}

TEST(test_marking__hex_changes_no_mark)
{
	holds_for_every_case(write_in_hex);
}

static void surround(const struct example *example, struct rng *rng, struct buf *out)
{
	static const char *const sections[] = {
		"## Method\n\nI did not run it.\n\n## Findings\n\n",
		"It is not large, and I looked at all of it.\n\n---\n\n"
	};

	buf_addf(out, "%s%s\n\n## Remarks\n\n- None.\n", sections[rng_below(rng, COUNT(sections))],
		 example->reply);
}

TEST(test_marking__other_sections_change_no_mark)
{
	holds_for_every_case(surround);
}
