/* Where clauses, lists and subjects start and end. There is no parse: each question is answered
 * from the few words around it, and looks no further than REACH. */
#include "scorer/reply/words.h"

#define REACH 48
#define JOINERS (W(COMMA) | W(AND) | W(OR))

bool is_finite_verb(const struct words *words, int i)
{
	int before;

	if (word_is(words, i, W(AUX)))
		return !word_in(words, i, "do have") || !word_in(words, i - 1, "to");
	if (word_is(words, i, W(VERB)))
		return !word_is(words, i - 1, W(PREP) | W(NO)) &&
		       (!word_is(words, i - 1, W(DET)) || word_is(words, i - 1, W(SUBJECT)));
	if (!word_ends(words, i, "s") ||
	    word_is(words, i, W(DET) | W(PREP) | W(CONJ) | W(IF) | W(AND)))
		return false;
	/* Any other word in -s is a verb if it stands where one would, and has an object. */
	before = words_skip(words, i - 1, -1, W(ADVERB));
	if (word_in(words, before, "it"))
		return true;
	if (!word_is(words, before, W(COMMA) | W(AND) | W(PROGRAM)))
		return before >= 0 && words->v[before].classes & W(WORD) &&
		       word_in(words, i + 1, "the a an its") &&
		       !word_is(words, before,
				W(DET) | W(PREP) | W(NO) | W(OR) | W(AUX) | W(VERB)) &&
		       !word_ends(words, i, "ss");
	if (word_is(words, i, W(VERB_OR_NOUN)))
		return word_is(words, i + 1, W(WORD) | W(LITERAL)) &&
		       !word_is(words, i + 1, JOINERS);
	/* A plural seldom stands before another noun, as "pulls" does in "pulls settings". */
	return word_is(words, i + 1, W(DET) | W(NUMBER) | W(LITERAL)) ||
	       (i + 1 < words->n && words->v[i + 1].classes == W(WORD) &&
		!word_ends(words, i, "ss") && !word_ends(words, i, "us") &&
		!word_ends(words, i + 1, "ed"));
}

bool starts_clause(const struct words *words, int i)
{
	int verb;

	if (word_is(words, i, W(DET)) && word_is(words, i + 1, W(PROGRAM)))
		i++;
	else if (!word_is(words, i, W(SUBJECT)) || word_is(words, i, W(RELATIVE)))
		return false;
	verb = words_skip(words, i + 1, 1, W(ADVERB));
	return word_is(words, i, W(WRITER) | W(AUX)) || is_finite_verb(words, verb) ||
	       (word_in(words, i, "it") && word_ends(words, verb, "ed"));
}

/* "and 6 if it is not" gives the next value of what was said before. */
static bool gives_next_value(const struct words *words, int i)
{
	i = words_skip(words, i, 1, JOINERS);
	i += word_in(words, i, "with");
	return word_is(words, i, W(NUMBER)) &&
	       (word_is(words, i + 1, W(IF)) ||
		word_in(words, i + 1, "on for otherwise in with without after upon"));
}

bool list_goes_on(const struct words *words, int i, bool in_list)
{
	bool closed = !word_is(words, i, W(COMMA));
	int items = 1 + in_list, j = i + 1;

	if (gives_next_value(words, i))
		return false;
	if (word_is(words, i, W(OR)) || word_is(words, j, W(OR)))
		return !starts_clause(words, words_skip(words, j, 1, W(OR)));
	if (word_is(words, j, W(AND)) && !closed) {
		closed = true;
		j++;
		/* Two nouns need no comma, so in "X, and logs in" a verb follows. */
		if (!in_list && word_ends(words, j, "s") && word_is(words, j + 1, W(PREP)) &&
		    !word_in(words, j + 1, "of"))
			return false;
	}
	if (word_is(words, j, W(CONJ) | W(RELATIVE) | W(RESULT)) ||
	    (!closed && (word_is(words, j, W(PREP)) || word_ends(words, j, "ing"))))
		return word_in(words, j + 1, "code codes status") && closed;
	for (; j < words->n && j - i < REACH; j++) {
		if (word_in(words, j, "instead"))
			return false;
		if (word_is(words, j, W(BREAK) | W(CONJ) | W(CLOSE) | W(IF) | W(RELATIVE)) ||
		    (closed && word_is(words, j, W(COMMA))))
			break;
		if (is_finite_verb(words, j) || starts_clause(words, j))
			return false;
		if (word_is(words, j, W(OR)))
			return true;
		closed = closed || word_is(words, j, W(AND));
		items += word_is(words, j, W(COMMA));
	}
	return closed || items > 1;
}

int bracket_end(const struct words *words, int i)
{
	for (int depth = 0, first = i; i < words->n - 1 && i - first < REACH; i++) {
		char c = words->text[words->v[i].text.start];

		depth += (c == '(') - (c == ')');
		if (!depth)
			break;
	}
	return i;
}

static bool ends_object(const struct words *words, int i, bool in_list)
{
	if (word_in(words, i + word_is(words, i, W(AND)), "therefore hence thus"))
		return words_have(words, i + 1, i + 5, W(AUX) | W(VERB) | W(SUBJECT));
	if (word_is(words, i, W(COMMA) | W(AND) | W(OR)))
		return !list_goes_on(words, i, in_list) &&
		       !word_in(words, i + 1, "what whether how who");
	return word_is(words, i, W(BREAK)) || word_in(words, i, "from why") ||
	       (word_is(words, i, W(CONJ)) && !word_is(words, i, W(WH)));
}

int object_end(const struct words *words, int i)
{
	bool in_list = word_is(words, i - 1, W(COLON));

	for (; i < words->n && !ends_object(words, i, in_list) && !word_is(words, i, W(CLOSE));
	     i++) {
		in_list = in_list || word_is(words, i, W(COMMA));
		if (word_is(words, i, W(OPEN)))
			i = bracket_end(words, i);
	}
	return i;
}

int subject_start(const struct words *words, int end)
{
	int joiner = -1, depth = 0, i;

	for (i = end - 1; i >= 0 && end - i < REACH; i--) {
		depth += word_is(words, i, W(CLOSE)) - word_is(words, i, W(OPEN));
		if (depth > 0)
			continue;
		if (depth < 0 || word_is(words, i, W(BREAK)) ||
		    (word_is(words, i, W(CONJ)) && !word_is(words, i, W(WH))) ||
		    (word_is(words, i, W(COMMA)) && joiner < 0))
			break;
		/* A verb beyond a joiner is another clause's: "it reads x and y is unused". */
		if (joiner >= 0 && (is_finite_verb(words, i) || starts_clause(words, i)))
			return joiner + 1;
		if (word_is(words, i, W(AND) | W(OR)) &&
		    (joiner < 0 || word_is(words, i - 1, W(COMMA))))
			joiner = i;
	}
	return i + 1;
}

bool is_explained(const struct words *words, int start, int end)
{
	return word_is(words, end, W(COLON) | W(OPEN)) &&
	       (word_is(words, end - 1, W(NUMBER)) || (is_bar(words, end) && start > 0));
}

bool has_clause(const struct words *words, int from, int to)
{
	for (int i = from < 0 ? 0 : from; i < to && i < words->n && i - from < REACH; i++)
		if (word_is(words, i, W(AUX) | W(VERB) | W(WRITER)) || starts_clause(words, i))
			return true;
	return false;
}

bool is_restrictive(const struct words *words, int i)
{
	int before = words_skip(words, i - 1, -1, W(AUX) | W(ADVERB));
	bool has_verb = before < i - 1 || word_is(words, i, W(AUX));

	if (has_verb ? !word_is(words, before, W(RELATIVE)) || before == 0 ||
			       word_is(words, before - 1, W(COMMA)) ||
			       word_in(words, before - 1, "things")
		     : !word_is(words, before, W(WORD)) ||
			       word_is(words, before, W(SUBJECT) | W(CONJ) | W(AND) | W(OR)) ||
			       word_in(words, i, "never"))
		return false;
	for (int j = i + 2; j < words->n && j - i < REACH; j++) {
		if (word_is(words, j, W(COLON)) && !has_verb)
			return word_is(words, j + 1, W(RESULT) | W(NUMBER));
		if (word_is(words, j, W(BREAK) | W(CONJ) | W(COMMA) | W(AND)) ||
		    starts_clause(words, j))
			break;
		if (is_finite_verb(words, j) || word_is(words, j, W(RESULT)))
			return true;
	}
	/* With no verb before it either, it names a case: "a file that cannot be read: exit 2". */
	return words_have(words, before - 4, before, W(REFUSES)) ||
	       (has_verb && !has_clause(words, before - REACH, before));
}

static int condition_end(const struct words *words, int i)
{
	bool leading = !word_is(words, i - 1, W(WORD) | W(LITERAL)) ||
		       word_is(words, i - 1, W(CONJ) | W(AND));
	bool has_verb = false;
	int j;

	for (j = i + 1; j < words->n; j++) {
		if (word_is(words, j, W(OPEN)) && !gives_next_value(words, j + 1))
			j = bracket_end(words, j);
		else if (word_is(words, j, W(BREAK) | W(OPEN) | W(CLOSE) | W(IF)) ||
			 (word_is(words, j, W(CONJ)) && !word_in(words, j, "only just yet")) ||
			 (word_is(words, j, JOINERS) && gives_next_value(words, j)))
			break;
		if (word_is(words, j, W(COMMA)) && !list_goes_on(words, j, false) &&
		    !(leading && word_is(words, j + 1, W(AND) | W(OR))))
			break;
		if (!leading && word_is(words, j, W(AND)) && word_is(words, j + 1, W(RESULT)))
			break;
		if (leading && has_verb && !word_is(words, j - 1, JOINERS | W(NOT) | W(AUX)) &&
		    (starts_clause(words, j) || word_is(words, j, W(RESULT))))
			break;
		has_verb = has_verb || is_finite_verb(words, j) ||
			   word_is(words, j, W(NUMBER) | W(NOT));
	}
	return j;
}

void conditions_read(struct words *words)
{
	if (!(words->classes & (W(IF) | W(MAYBE_IF))))
		return;
	for (int i = 0, end; i < words->n; i = end) {
		bool in_code = i + 1 < words->n && words->text[words->v[i + 1].text.start] == '(' &&
			       word_in(words, i, "if");

		end = i + 1;
		if (in_code)
			end = bracket_end(words, i + 1) + 1;
		else if (word_is(words, i, W(IF)) ||
			 (word_in(words, i, "once") &&
			  word_is(words, i + 1, W(DET) | W(SUBJECT) | W(NUMBER))))
			end = condition_end(words, i);
		for (int j = i; end > i + 1 && j < end; j++)
			words->v[j].condition = i;
	}
}
