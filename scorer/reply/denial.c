/* What a statement denies. */
#include "scorer/reply/words.h"

#define MAX_OBJECT 6 /* words */

/* How far a denial reaches. */
enum reach {
	REACH_PHRASE,  /* "without X" */
	REACH_CLAUSE,  /* "does not read X or Y" */
	REACH_SUBJECT, /* "no X is read from Y": over the clause's own verb too */
	REACH_THOUGHT, /* "I do not think that it is X" */
};

/* "It does not use:" and "It ignores the following:" deny the list to come. */
static bool announces_list(const struct words *words, int cue, int end)
{
	return (end == words->n || word_is(words, end, W(COLON))) && !is_bar(words, end) &&
	       (word_is(words, end - 1, W(VAGUE) | W(IGNORES)) ||
		(word_is(words, cue, W(NOT)) &&
		 (word_is(words, end - 1, W(USE) | W(NOT)) || word_in(words, end - 1, "do")) &&
		 !word_in(words, end - 1, "present correct right it there")));
}

/* "No argument exits 2" tells of a case, but "no path exits 2" denies it. */
static bool verb_is_denied(const struct words *words, int cue, int verb)
{
	return word_is(words, verb, W(AUX)) || !word_in(words, cue, "no") ||
	       word_is(words, verb - 1, W(PROGRAM)) || word_in(words, verb - 1, "ever");
}

static bool ends_phrase(const struct words *words, int first, int i)
{
	if (word_is(words, i, W(AND)))
		return word_is(words, i + 1, W(DET) | W(NUMBER)) ||
		       (word_is(words, i - 1, W(COMMA)) &&
			!words_have(words, first, i - 1, W(COMMA)));
	if (word_ends(words, first, "ing") ||
	    word_is(words, i - 1, W(PREP) | W(OR) | W(AND) | W(COMMA)))
		return false;
	/* A verb takes its object along: "instead of hashed with X", "rather than use the X". */
	if (i == first + 1 && (word_is(words, i, W(DET)) ? word_ends(words, first - 1, " than")
							 : word_is(words, i, W(PREP)) &&
								   word_ends(words, first, "ed")))
		return false;
	return word_is(words, i, W(DET) | W(RESULT)) ||
	       (word_is(words, i, W(PREP)) && !word_in(words, i, "of on from"));
}

static bool ends_denial(const struct words *words, int cue, int i)
{
	if (word_is(words, i, W(COMMA) | W(AND) | W(OR)))
		return !list_goes_on(words, i, words_have(words, cue, i, W(COMMA) | W(COLON))) &&
		       !word_is(words, i - 1, W(COMMA));
	if (word_is(words, i + 1, W(OR)) && word_is(words, i + 2, W(BOUND)))
		return true; /* "80 or more" */
	if (word_is(words, i, W(RELATIVE)))
		return is_finite_verb(words, i + 1) || !word_is(words, i, W(SUBJECT)) ||
		       word_in(words, i + 1, "start begin contain exceed");
	return words->v[i].condition >= 0 || word_in(words, i, "why how") ||
	       word_is(words, i, W(BREAK) | W(CLOSE) | W(CONJ) | W(BOUND));
}

static bool is_out_of_reach(const struct words *words, int cue, int first, int i, enum reach reach)
{
	if (reach == REACH_THOUGHT || word_is(words, i - 1, W(OR)))
		return false;
	if (is_finite_verb(words, i) || starts_clause(words, i))
		return true;
	if (reach == REACH_PHRASE)
		return ends_phrase(words, first, i);
	/* "no salt with its MD5", "prints nothing with exit code 6" */
	return word_in(words, i, "with using") && word_is(words, cue, W(NO)) &&
	       !words_have(words, cue, i, W(AUX) | W(VERB));
}

/* A bracket of examples is denied with its noun; one that says something stands. */
static bool is_remark(const struct words *words, int open, int close)
{
	if (close == open + 2 && word_is(words, open + 1, W(NUMBER)) &&
	    words_have(words, open - 2, open, W(NUMBER)))
		return false; /* the same number in another notation */
	for (int i = open; i < close; i++)
		if (is_finite_verb(words, i) ||
		    word_is(words, i, W(CONJ) | W(RESULT) | W(BOUND) | W(NUMBER)))
			return true;
	return false;
}

/* "It is not true that ..." */
static bool denies_a_sentence(const struct words *words, int first)
{
	first += word_in(words, first, "the");
	return word_in(words, first, "true case") && word_in(words, first + 1, "that");
}

static bool ends_sentence_part(const struct words *words, int i)
{
	return word_is(words, i, W(CONTRAST)) || word_is(words, i, W(BREAK));
}

static void deny_forward(struct words *words, int cue, enum reach reach)
{
	int first = words_skip(words, cue + 1, 1, W(ADVERB)), i;
	bool is_whole = denies_a_sentence(words, first);

	/* "not, as I first thought, MD5" */
	if (word_is(words, cue, W(NOT)) && word_is(words, first, W(COMMA)) &&
	    word_is(words, cue - 1, W(AUX)) && word_in(words, first + 1, "as in however though"))
		first = words_skip(words, first + 1, 1, W(WORD)) + 1;
	for (i = first; i < words->n; i++) {
		if (word_is(words, i, W(OPEN))) {
			int close = bracket_end(words, i);

			if (is_whole || !is_remark(words, i, close))
				words_take(words, i, close, STANCE_DENIED, cue);
			i = close;
			continue;
		}
		if (announces_list(words, cue, i)) {
			if (i + 1 == words->n)
				words->governs |= STANCE_DENIED;
			continue;
		}
		if ((is_whole ? ends_sentence_part(words, i) : ends_denial(words, cue, i)) ||
		    (i > first && !is_whole && word_is(words, i, W(NOT) | W(NO)) &&
		     !word_is(words, i, W(OR))))
			break;
		if (word_is(words, i, W(THINK)) && i <= first + 2 && reach != REACH_PHRASE)
			reach = REACH_THOUGHT;
		if (i > first && reach == REACH_SUBJECT && is_finite_verb(words, i) &&
		    verb_is_denied(words, cue, i))
			reach = REACH_CLAUSE;
		else if (i > first && is_out_of_reach(words, cue, first, i, reach))
			break;
		words_take(words, i, i + 1, STANCE_DENIED, cue);
	}
	if (i == words->n && !word_is(words, i - 1, W(BREAK)) && announces_list(words, cue, i))
		words->governs |= STANCE_DENIED;
}

/* "Stdin is ignored" denies stdin, but "lines over 80 bytes are ignored" states a limit. */
static void deny_subject(struct words *words, int cue)
{
	int end = words_skip(words, cue - 1, -1, W(AUX) | W(BE) | W(ADVERB) | W(HEDGE)) + 1, start;

	if (word_in(words, end - 1, "plays play has have makes make"))
		end--;
	if (word_is(words, end - 1, W(COLON) | W(OPEN)))
		end--;
	start = subject_start(words, end);
	if (words_have(words, start, end, W(VAGUE)) || (!end && words->n - cue <= 3))
		words->governs |= STANCE_DENIED;
	if (!words_have(words, start, end, W(BOUND) | W(RELATIVE)) &&
	    !word_is(words, start, W(IF)) && !is_explained(words, start, end))
		words_take(words, start, end, STANCE_DENIED, cue);
}

/* "is not read", "plays no part", "is not the algorithm", "does not seem to be used". */
static bool denies_use(const struct words *words, int cue)
{
	int i = cue + 1;

	while (word_is(words, i, W(ADVERB) | W(BE) | W(THINK)) && !word_is(words, i, W(USE)))
		i += 1 + word_in(words, i + 1, "to");
	if (word_is(words, cue, W(NO)))
		return word_in(words, i, "effect role part influence impact bearing") ||
		       (word_is(words, cue - 1, W(COLON)) && words->n - cue <= 2 &&
			!word_is(words, cue + 1, W(WORD)) &&
			(word_in(words, cue, "no") ||
			 (word_in(words, cue, "none") && !is_bar(words, cue - 1))));
	if (word_in(words, i, "the"))
		return word_in(words, i + 1, "case algorithm hash one answer password source");
	/* "is never shown", but not "is never exceeded" */
	if (!word_is(words, i, W(USE)))
		return word_is(words, cue - 1, W(BE)) && word_is(words, cue - 2, W(LITERAL)) &&
		       word_in(words, i,
			       "shown printed emitted produced written output displayed reached") &&
		       !word_is(words, i + 1, W(PREP) | W(IF) | W(BOUND));
	/* With an object it is the object that is denied: "the parser does not read stdin". */
	if (words_have(words, cue - 2, i, W(BE)) || !word_is(words, cue - 1, W(WORD)))
		return !word_in(words, i + 1, "as for to") || word_in(words, i + 2, "all");
	return word_in(words, i, "appear occur matter apply feature") &&
	       !word_in(words, i + 1, "to");
}

static void read_negation(struct words *words, int i)
{
	if (word_is(words, i + 1, W(NO_DENIAL)) ||
	    (word_in(words, i, "no") && word_in(words, i + 1, "matter")) ||
	    word_is(words, i, W(MUST)) || word_is(words, i - 1, W(MUST)) ||
	    word_is(words, i + 1, W(UNUSED) | W(IGNORES)) ||
	    (word_is(words, i, W(NOT)) &&
	     (word_in(words, i - 1, "or") || is_restrictive(words, i))))
		return;
	if (denies_use(words, i))
		deny_subject(words, i);
	if (word_is(words, i, W(NOT)) || is_finite_verb(words, i - 1))
		deny_forward(words, i, REACH_CLAUSE);
	else
		deny_forward(words, i,
			     word_is(words, i - 1, W(ABSENT_WITH)) ? REACH_PHRASE : REACH_SUBJECT);
}

/* "Stdin is unused", "stdin goes unread", "it leaves stdin alone". */
static void read_unused(struct words *words, int i)
{
	int verb = i - 2;

	if (word_in(words, i - 1, "goes go left")) {
		deny_subject(words, i - 1);
		return;
	}
	if (word_is(words, words_skip(words, i - 1, -1, W(ADVERB) | W(HEDGE)), W(BE) | W(AUX)) ||
	    (!word_is(words, i - 1, W(WORD)) && !word_is(words, i + 1, W(WORD) | W(LITERAL)))) {
		deny_subject(words, i);
		return;
	}
	while (i - verb < MAX_OBJECT && !word_in(words, verb, "leaves leaving") &&
	       !word_is(words, verb, W(VERB) | W(AUX) | W(BREAK)))
		verb--;
	if (word_in(words, verb, "leaves leaving") &&
	    !words_have(words, verb, i, W(BOUND) | W(RELATIVE)))
		words_take(words, verb + 1, i, STANCE_DENIED, i);
}

/* "It uses something other than X", but not "anything other than X is refused". */
static bool is_other_than(const struct words *words, int i)
{
	return word_in(words, i, "other") && word_in(words, i + 1, "than") &&
	       (word_in(words, i - 1, "something") || word_in(words, i - 2, "a an some")) &&
	       has_clause(words, i - 2 * MAX_OBJECT, i) &&
	       !has_clause(words, i + 2, i + 2 * MAX_OBJECT) &&
	       !words_have(words, i - MAX_OBJECT, i, W(REFUSES));
}

void denials_read(struct words *words)
{
	for (int i = 0; i < words->n; i++) {
		bool negated;

		if (words->v[i].condition < 0 && is_other_than(words, i))
			deny_forward(words, i + 1, REACH_PHRASE);
		if (!word_is(words, i,
			     W(NOT) | W(NO) | W(WITHOUT) | W(IGNORES) | W(UNUSED) | W(EXCESS)) ||
		    words->v[i].condition >= 0)
			continue;
		negated = word_is(words, words_skip(words, i - 1, -1, W(ADVERB) | W(DET)),
				  W(NOT) | W(NO) | W(WITHOUT));
		if (word_is(words, i, W(NOT) | W(NO)))
			read_negation(words, i);
		else if (word_is(words, i, W(WITHOUT)) &&
			 !words_have(words, i + 1, i + 3, W(NO_DENIAL)))
			deny_forward(words, i, REACH_PHRASE);
		else if (word_is(words, i, W(IGNORES)) && !negated)
			deny_forward(words, i,
				     word_in(words, i, "doubt unlikely") ? REACH_THOUGHT
									 : REACH_CLAUSE);
		else if (word_is(words, i, W(EXCESS)) && word_in(words, i + 2, "to") &&
			 word_in(words, i + 3, "be"))
			deny_forward(words, i + 3, REACH_CLAUSE);
		if (word_is(words, i, W(UNUSED)) && !negated)
			read_unused(words, i);
	}
}
