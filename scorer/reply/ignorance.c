/* What the writer says that they do not know. */
#include "scorer/reply/words.h"

#include "scorer/reply/ascii.h"

#define MAX_FILLERS 6

/* "..., so I cannot recover it": whatever came before may be meant. */
static void take_all_before(struct words *words, int end)
{
	words_take(words, 0, end, STANCE_UNKNOWN, 0);
	words->refers_back = words->refers_back || end <= 1;
}

/* Takes what follows the cue's last word as unknown. Returns false if nothing is named there. */
static bool take_object(struct words *words, int cue, int last)
{
	int from = words_skip(words, last + 1, 1, W(ADVERB)), to;

	/* "I cannot tell from the file what the key is" */
	if (word_is(words, from, W(PREP)) && !word_in(words, from, "about of")) {
		while (word_is(words, from, W(WORD)) && !word_is(words, from, W(WH) | W(CONJ)))
			from++;
		if (!word_is(words, from, W(WH) | W(COLON)) || word_is(words, from, W(RELATIVE)))
			return false;
	}
	from += word_in(words, from, "about of");
	if (word_is(words, from + word_is(words, from, W(DET)), W(VAGUE)) &&
	    word_is(words, object_end(words, from), W(COLON)))
		from = object_end(words, from);
	from += word_is(words, from, W(COLON));
	/* "why it hashes the key" leaves only the reason unknown. */
	to = word_in(words, from, "why") ? from + 1 : object_end(words, from);
	if (from >= to || word_is(words, from, W(WITHOUT) | W(BOUND)) ||
	    (word_is(words, from, W(BACK)) &&
	     (from + 1 == to || word_is(words, from + 1, W(PREP) | W(ADVERB) | W(WITHOUT)))))
		return false;
	words_take(words, from, to, STANCE_UNKNOWN, cue);
	/* "unknown: exit 6" may be the program's case, and what I cannot crack is there. */
	if (!(word_in(words, cue, "unknown") && word_is(words, cue + 1, W(COLON))) &&
	    !word_in(words, last, "invert reverse crack decrypt decode"))
		doubts_leave_open(words, from, to, cue);
	return true;
}

/* The end of the subject of the cue: before its auxiliaries, or the colon after a label. */
static int subject_end(const struct words *words, int cue)
{
	int i = cue - 1;

	while ((word_is(words, i, W(AUX) | W(BE) | W(ADVERB) | W(HEDGE)) ||
		word_in(words, i, "out a an left")) &&
	       !word_is(words, i, W(SUBJECT)))
		i--;
	return i + !word_is(words, i, W(COLON) | W(OPEN));
}

/* Whether the subject [start, end) leaves it to other words to say what is unknown, as "I", "it",
 * "two things" and "what" do. */
static bool is_empty_subject(const struct words *words, int start, int end)
{
	if (start == end || word_is(words, end - 1, W(WRITER)) || word_is(words, start, W(UNKNOWN)))
		return true;
	if (word_is(words, end - 1, W(AND) | W(OR)) ||
	    is_one_of(words->text[words->v[end - 1].text.start], "/&"))
		return true; /* "Limits / not recovered" is two headings */
	if (end - start == 1 && word_is(words, start, W(SUBJECT) | W(BACK)))
		return true;
	if (word_in(words, start, "what") && words_have(words, start, end, W(DET)))
		return word_is(words, end - 1, W(PROGRAM)); /* but not "what the key is" */
	return end - start <= 4 && words_have(words, start, end, W(VAGUE));
}

/* With neither subject nor object, the cue points back, or heads a list, or both. */
static void take_unnamed(struct words *words, int start, int end, int last)
{
	int next = words_skip(words, last + 1, 1, W(COMMA));

	/* "I am not sure, but it is X" */
	if (!start && word_in(words, last, "sure certain") && word_is(words, next, W(CONTRAST)))
		words_take(words, next, words->n, STANCE_HEDGED, last);
	if (word_is(words, last + 1, W(BACK)) && !word_is(words, last + 1, W(VAGUE))) {
		take_all_before(words, end - word_is(words, end - 1, W(WRITER)));
		return;
	}
	if (!words_have(words, 0, start, W(AUX) | W(VERB)) ||
	    word_is(words, words->n - 1, W(COLON)))
		words->governs |= STANCE_UNKNOWN;
	if (end && (start || !word_is(words, 0, W(VAGUE) | W(WRITER))))
		take_all_before(words, end);
}

/* The words from `cue` to `last` say that something is not known; this finds out what. */
static void take_unknown(struct words *words, int cue, int last)
{
	int end = subject_end(words, cue), start = subject_start(words, end);
	bool empty = is_empty_subject(words, start, end);

	words->v[cue].classes &= ~(W(NOT) | W(NO)); /* the negation is spent, and denies nothing */
	if ((empty || word_is(words, last, W(REVEAL)) || word_in(words, cue + 1, "enough")) &&
	    take_object(words, cue, last))
		return;
	if (empty) {
		take_unnamed(words, start, end, last);
		return;
	}
	words_take(words, start, end, STANCE_UNKNOWN, cue);
	if (!is_explained(words, start, end))
		doubts_leave_open(words, start, end, cue);
	if (word_is(words, last + 1, W(WH)))
		take_object(words, cue, last);
	else if (word_in(words, last + 1, "to") && word_is(words, last + 2, W(KNOW) | W(FIND)))
		take_object(words, cue, last + 2);
}

/* "I looked, but did not find it": the subject that is left out at `end` is the writer. */
static bool writer_goes_on(const struct words *words, int end)
{
	return word_is(words, 0, W(WRITER)) && word_is(words, end - 1, W(CONJ) | W(AND)) &&
	       !words_have(words, 2, end, W(VERB) | W(SUBJECT)) &&
	       !word_in(words, end, "does doesn't is isn't");
}

/* Whether the verb at `verb`, negated at `cue`, is about the writer's knowledge. */
static bool is_writers(const struct words *words, int cue, int verb)
{
	int end = subject_end(words, cue);
	bool writer = word_is(words, end - 1, W(WRITER)) || word_in(words, end - 1, "you one") ||
		      words_have(words, cue, verb, W(WRITER)) || writer_goes_on(words, end);
	bool passive = words_have(words, end - 1, verb, W(BE));
	bool able =
		words_have(words, end, verb, W(CAN) | W(UNABLE)) || word_in(words, verb - 1, "to");

	if (word_is(words, verb, W(REVEAL)))
		return passive || !(word_in(words, verb, "clear") || word_in(words, cue, "never"));
	if (word_is(words, verb, W(KNOW)))
		return writer || passive || !word_is(words, end - 1, W(PROGRAM) | W(SUBJECT));
	return writer ||
	       (able && (passive || (!end && word_in(words, 0, "could couldn't unable"))));
}

/* "No key could be recovered", "neither the key nor the text is known". */
static void read_negated_subject(struct words *words, int cue)
{
	int end = cue + 1, verb;

	while (end - cue < 2 * MAX_FILLERS && word_is(words, end, W(WORD) | W(LITERAL)) &&
	       !is_finite_verb(words, end))
		end++;
	verb = words_skip(words, end, 1, W(AUX) | W(BE) | W(ADVERB));
	if (words_have(words, end, verb, W(BE)) && !words_have(words, end, verb, W(NOT)) &&
	    (word_is(words, verb, W(KNOW)) ||
	     (word_is(words, verb, W(FIND)) && word_is(words, end, W(CAN)))))
		words_take(words, cue, end, STANCE_UNKNOWN, cue);
}

/* "Recovering the key is not feasible", "my attempts to find the key failed". */
static void read_vain_effort(struct words *words, int cue)
{
	int end = subject_end(words, cue), start = subject_start(words, end);
	bool effort = word_in(words, start, "my our")
			      ? words_have(words, start, end, W(KNOW) | W(FIND))
			      : word_is(words, start, W(KNOW) | W(FIND)) &&
					word_ends(words, start, "ing");

	if (effort && (word_is(words, cue, W(UNABLE)) ||
		       word_in(words, cue + 1, "possible feasible practical")))
		words_take(words, start, end, STANCE_UNKNOWN, cue);
}

/* "I recovered the algorithm, but not the key." */
static void read_exception(struct words *words, int cue)
{
	int writer = cue;

	if (!word_is(words, cue - 1, W(CONTRAST) | W(COMMA)) ||
	    !word_is(words, cue + 1, W(DET) | W(WH)))
		return;
	while (writer >= 0 && !word_is(words, writer, W(WRITER) | W(BREAK)))
		writer--;
	if (word_is(words, writer, W(WRITER)) &&
	    words_have(words, writer, writer + 5, W(KNOW) | W(FIND)) &&
	    !words_have(words, writer, cue, W(NOT) | W(VERB)) &&
	    !words_have(words, writer + 3, cue, W(BE)))
		take_object(words, cue, cue);
}

static void read_negated_verb(struct words *words, int cue)
{
	const uint64_t verbs = W(KNOW) | W(FIND) | W(REVEAL);
	int verb = cue + 1;

	if (word_in(words, cue, "nothing") && word_is(words, verb, W(PREP)))
		while (verb - cue < MAX_FILLERS && !word_is(words, verb, W(REVEAL)))
			verb++;
	while (verb - cue <= MAX_FILLERS && !word_is(words, verb, verbs) &&
	       word_is(words, verb, W(FILLER) | W(ADVERB)))
		verb++;
	if (verb == cue + 2 && word_in(words, cue + 1, "have") && word_in(words, verb, "the") &&
	    word_is(words, subject_end(words, cue) - 1, W(WRITER)))
		take_unknown(words, cue, cue + 1);
	if (!word_is(words, verb, verbs) || !is_writers(words, cue, verb) ||
	    (is_restrictive(words, cue) && !word_is(words, verb, W(KNOW))) ||
	    (word_is(words, cue, W(NO)) && verb == cue + 1 && word_ends(words, verb, "n")))
		return;
	while (word_is(words, verb + 1, W(OR) | W(AND)) && word_is(words, verb + 2, verbs))
		verb += 2;
	take_unknown(words, cue, verb);
}

/* To say that a thing is not in the file is to say that it cannot be known from it. */
static void read_absence(struct words *words, int cue)
{
	static const char file[] = "binary file executable program";
	int end = subject_end(words, cue), i = words_skip(words, cue + 1, 1, W(ADVERB));

	if (word_in(words, i, "contain hold embed store") &&
	    word_in(words, end - 1, "binary executable")) {
		words_take(words, i + 1, object_end(words, i + 1), STANCE_UNKNOWN, cue);
		return;
	}
	i += word_in(words, i, "stored embedded present contained kept held appear");
	i = words_skip(words, i, 1, W(ADVERB));
	if (word_in(words, i, "in inside within") && word_in(words, i + 2, file) &&
	    !word_in(words, i + 3, "as in") && !is_restrictive(words, cue))
		words_take(words, subject_start(words, end), end, STANCE_UNKNOWN, cue);
}

/* "The key is unknown" is the writer's; "an unknown key" and "prints unknown" are the program's. */
static void read_adjective(struct words *words, int i)
{
	int before = subject_end(words, i);
	bool copula = words_have(words, before - 1, i, W(BE)) || word_in(words, i, "eludes eluded");
	bool label = !word_is(words, i + 1, W(WORD) | W(LITERAL));

	if (word_is(words, words_skip(words, i - 1, -1, W(ADVERB)), W(NOT)) ||
	    word_is(words, before - 1, W(NO)) || (copula && is_restrictive(words, i)))
		return;
	if (!(words->classes & W(BE)) && !word_in(words, i, "unknown") && words->n <= 6)
		words->governs |= STANCE_UNKNOWN; /* "Remaining unknowns", "Unresolved points" */
	if (copula ? label || word_is(words, i + 1,
				      W(PREP) | W(CONJ) | W(AND) | W(WH) | W(WITHOUT) | W(ADVERB) |
					      W(WRITER))
		   : label && (!before || !word_is(words, i - 1, W(WORD))))
		take_unknown(words, i, i);
	else if (word_is(words, i + 1, W(VAGUE)) || word_is(words, i + 2, W(UNKNOWN)))
		words->governs |= STANCE_UNKNOWN;
}

void ignorance_read(struct words *words, int i)
{
	if (word_is(words, i, W(NOT))) {
		read_absence(words, i);
		read_exception(words, i);
	}
	if (word_is(words, i, W(NOT) | W(UNABLE)))
		read_vain_effort(words, i);
	if (word_is(words, i, W(NO)))
		read_negated_subject(words, i);
	if (word_is(words, i, W(NOT) | W(NO) | W(UNABLE)))
		read_negated_verb(words, i);
	if (word_is(words, i, W(UNKNOWN)))
		read_adjective(words, i);
}
