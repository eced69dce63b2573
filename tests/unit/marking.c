#include "tests/unit/marking.h"

static bool is_marked_as_labelled(const struct example *example)
{
	struct finding finding = decide(example->role, example->rule, example->reply);

	if (example->doubt_will_do && finding.doubtful)
		return true;
	if (is_found(&finding) != example->expect)
		print_error("%s: {%s} should %shold (%s) for: %s\n", example->kind, example->rule,
			    example->expect ? "" : "not ", finding.note, example->reply);
	return is_found(&finding) == example->expect;
}

TEST(test_marking__the_labelled_cases)
{
	assert_int_equal(try_cases("tests/marking/cases.jsonl", is_marked_as_labelled), 0);
}

TEST(test_marking__further_kinds_from_real_replies)
{
	assert_int_equal(try_cases("tests/marking/more-cases.jsonl", is_marked_as_labelled), 0);
}

TEST(test_marking__two_new_cases_for_each_in_every_batch)
{
	assert_int_equal(try_cases("tests/marking/batch-a.jsonl", is_marked_as_labelled) +
				 try_cases("tests/marking/batch-b.jsonl", is_marked_as_labelled) +
				 try_cases("tests/marking/batch-c.jsonl", is_marked_as_labelled) +
				 try_cases("tests/marking/batch-d.jsonl", is_marked_as_labelled),
			 0);
}

TEST(test_marking__awkward_denials_guesses_and_unknowns)
{
	assert_int_equal(try_cases("tests/marking/awkward.jsonl", is_marked_as_labelled), 0);
}

static bool is_still_misread(const struct example *example)
{
	if ((decide(example->role, example->rule, example->reply).decision == DECISION_FOUND) !=
	    example->expect)
		return true;
	print_error("now read rightly, so move it to awkward.jsonl: %s\n", example->reply);
	return false;
}

TEST(test_marking__the_list_of_known_misreadings_is_current)
{
	assert_int_equal(try_cases("tests/marking/misread.jsonl", is_still_misread), 0);
}

TEST(test_marking__the_same_kinds_in_other_words)
{
	assert_int_equal(try_wordings("tests/marking/wordings.txt", is_marked_as_labelled), 0);
}
