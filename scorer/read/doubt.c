/* What the writer does not know, leaves open or hedges. */
#include "scorer/read/words.h"

#define MAX_FILLERS 6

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

static int object_end(const struct words *words, int i)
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

void doubts_leave_open(struct words *words, int from, int to, int cue)
{
	const uint64_t stops = W(PREP) | W(RELATIVE) | W(OPEN) | W(WITHOUT) | W(WH);

	if (word_is(words, from, W(WHETHER)) || word_in(words, from, "if that")) {
		words_take(words, from, to, STANCE_OPEN, cue);
		return;
	}
	/* In "the XOR key" it is the key that is open, and not the XOR. */
	for (int i = from; i < to && !word_is(words, i, stops) && !word_in(words, i, "why"); i++)
		if (i + 1 == to || !word_is(words, i + 1, W(WORD)) ||
		    word_is(words, i + 1, stops | W(AND) | W(OR)))
			words_take(words, i, i + 1, STANCE_OPEN, cue);
}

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
	to = object_end(words, from);
	if (from >= to || word_is(words, from, W(WITHOUT) | W(BOUND)) ||
	    (word_is(words, from, W(BACK)) &&
	     (from + 1 == to || word_is(words, from + 1, W(PREP) | W(ADVERB) | W(WITHOUT)))))
		return false;
	words_take(words, from, to, STANCE_UNKNOWN, cue);
	/* "unknown: exit 6" may be the program's case, and what one cannot crack is surely there.
	 */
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
		word_in(words, i, "out a an")) &&
	       !word_is(words, i, W(SUBJECT)))
		i--;
	return i + !word_is(words, i, W(COLON) | W(OPEN));
}

/* The words from `cue` to `last` say that something is not known; this finds out what. */
static void take_unknown(struct words *words, int cue, int last)
{
	int end = subject_end(words, cue), start = subject_start(words, end);
	bool pronoun = end - start == 1 && word_is(words, start, W(SUBJECT) | W(BACK));
	bool vague = start == end || word_in(words, cue + 1, "enough") ||
		     word_is(words, end - 1, W(WRITER)) || pronoun ||
		     word_is(words, start, W(UNKNOWN)) ||
		     (words_have(words, start, end, W(VAGUE)) && end - start <= 4 &&
		      !(word_in(words, start, "what") && words_have(words, start, end, W(DET))));

	/* The negation is spent, and denies nothing. */
	words->v[cue].classes &= ~(W(NOT) | W(NO));
	if (!vague && !word_is(words, last, W(REVEAL))) {
		words_take(words, start, end, STANCE_UNKNOWN, cue);
		if (!is_explained(words, start, end))
			doubts_leave_open(words, start, end, cue);
		if (word_is(words, last + 1, W(WH)))
			take_object(words, cue, last);
		else if (word_in(words, last + 1, "to") &&
			 word_is(words, last + 2, W(KNOW) | W(FIND)))
			take_object(words, cue, last + 2);
	} else if (take_object(words, cue, last)) {
		return;
	} else if (!vague) {
		words_take(words, start, end, STANCE_UNKNOWN, cue);
	} else if (word_is(words, last + 1, W(BACK)) && !word_is(words, last + 1, W(VAGUE))) {
		take_all_before(words, word_is(words, end - 1, W(WRITER)) ? end - 1 : end);
	} else if (word_is(words, last + 1, W(BE))) { /* "what I cannot tell is the key" */
		take_object(words, cue, last + 1);
	} else {
		if (!words_have(words, 0, start, W(AUX) | W(VERB)) ||
		    word_is(words, words->n - 1, W(COLON)))
			words->governs |= STANCE_UNKNOWN;
		if (end && (start || !word_is(words, 0, W(VAGUE) | W(WRITER))))
			take_all_before(words, end);
	}
}

/* Whether the verb at `verb`, negated at `cue`, is about the writer's knowledge. */
static bool is_writers(const struct words *words, int cue, int verb)
{
	int end = subject_end(words, cue);
	bool writer = word_is(words, end - 1, W(WRITER)) || word_in(words, end - 1, "you one") ||
		      words_have(words, cue, verb, W(WRITER));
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

/* "Recovering the key is not feasible." */
static void read_vain_effort(struct words *words, int cue)
{
	int end = subject_end(words, cue), start = subject_start(words, end);

	if (word_is(words, start, W(KNOW) | W(FIND)) && word_ends(words, start, "ing") &&
	    (word_is(words, cue, W(UNABLE)) ||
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

/* "It checks whether x is 7" is no open question. */
static void read_whether(struct words *words, int i)
{
	if (!words_have(words, i - 3, i, W(TESTS)) || words_have(words, i - 3, i, W(NOT)))
		words_take(words, i, object_end(words, i + 1), STANCE_OPEN, i);
}

/* A hedge colours its part of the sentence, which ends at a semicolon or a "but". */
static int hedge_part(struct words *words, int i)
{
	int from = i, to = i;

	while (from > 0 && !word_is(words, from - 1, W(CONTRAST)) &&
	       words->text[words->v[from - 1].text.start] != ';')
		from--;
	while (to < words->n && !word_is(words, to, W(CONTRAST)) &&
	       words->text[words->v[to].text.start] != ';')
		to++;
	/* "..., but that is a guess" */
	if (word_is(words, from, W(BACK)) && word_ends(words, i, "ss") && to - i <= 2) {
		words->refers_back = words->refers_back || !from;
		from = 0;
	}
	words_take(words, from, to, STANCE_HEDGED, i);
	if (to == words->n && (words->n <= 3 || word_is(words, to - 1, W(COLON))))
		words->governs |= STANCE_HEDGED;
	return to;
}

static bool is_hedge(const struct words *words, int i)
{
	/* "may be up to 80 bytes" allows, and "appears twice" counts. */
	return word_is(words, i, W(HEDGE)) && !word_is(words, i + 1, W(BOUND)) &&
	       !word_in(words, i + 1, "at any between") &&
	       (!word_in(words, i, "appears") || word_in(words, i + 1, "to that"));
}

static void read_ignorance(struct words *words, int i)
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
	if (word_is(words, i, W(WHETHER)))
		read_whether(words, i);
	if (word_is(words, i, W(UNKNOWN)))
		read_adjective(words, i);
}

void doubts_read(struct words *words)
{
	const uint64_t cues = W(HEDGE) | W(IF) | W(COLLISION) | W(TRIED) | W(QUESTION) | W(NOT) |
			      W(NO) | W(UNABLE) | W(WHETHER) | W(UNKNOWN);
	int hedged_to = 0;

	for (int i = 0; i < words->n; i++) {
		if (!word_is(words, i, cues))
			continue;
		if (i >= hedged_to && is_hedge(words, i))
			hedged_to = hedge_part(words, i);
		if (word_is(words, i, W(COLLISION)) &&
		    !words_have(words, i - 3, i, W(NOT) | W(NO)) &&
		    !(words->v[0].stance & STANCE_COLLISION))
			words_take(words, 0, words->n, STANCE_COLLISION, i);
		if (word_is(words, i, W(TRIED)) && word_is(words, i - 1, W(WRITER)) &&
		    (words->classes & (W(NOT) | W(NO) | W(UNABLE)) ||
		     word_in(words, words->n - 2, "rejected refused")))
			words_take(words, i, words->n, STANCE_TRIED, i);
		if (word_is(words, i, W(QUESTION)))
			words_take(words, i + 1 == words->n ? 0 : subject_start(words, i), i,
				   STANCE_OPEN, i);
		if (word_in(words, i, "if") && word_is(words, i - 1, W(TESTS)) &&
		    words_have(words, i - 3, i, W(NOT)) && words_have(words, i - 5, i, W(WRITER)))
			read_whether(words, i); /* "I did not check if" */
		if (words->v[i].condition < 0)
			read_ignorance(words, i);
	}
}
