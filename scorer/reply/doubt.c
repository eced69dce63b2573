/* What the writer leaves open, hedges or disowns. */
#include "scorer/reply/words.h"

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

/* "It checks whether x is 7" is no open question. */
static void read_whether(struct words *words, int i)
{
	if (!words_have(words, i - 3, i, W(TESTS)) || words_have(words, i - 3, i, W(NOT)))
		words_take(words, i, object_end(words, i + 1), STANCE_OPEN, i);
}

/* "adds 495, which looks like a fee" and "adds 495, presumably for shipping" are sure of the 495.
 */
static bool opens_remark(const struct words *words, int at, int hedge)
{
	return word_is(words, at - 1, W(COMMA) | W(OPEN)) && word_is(words, hedge + 1, W(WORD)) &&
	       (at == hedge
			? word_ends(words, at, "ly") && (word_is(words, at + 1, W(PREP) | W(DET)) ||
							 (word_is(words, at - 1, W(OPEN)) &&
							  word_is(words, at - 2, W(NUMBER))))
			: at + 1 == hedge && word_is(words, at, W(RELATIVE)));
}

/* A hedge colours its part of the sentence, which ends at a semicolon or a "but". */
static int hedge_part(struct words *words, int i)
{
	int from = i, to = i;

	while (from > 0 && !word_is(words, from - 1, W(CONTRAST)) &&
	       words->text[words->v[from - 1].text.start] != ';' && !opens_remark(words, from, i))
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

/* "I tried `hunter2`, and it was rejected." */
static bool was_tried_in_vain(const struct words *words, int i)
{
	return word_is(words, i, W(TRIED)) && word_is(words, i - 1, W(WRITER)) &&
	       (words->classes & (W(NOT) | W(NO) | W(UNABLE)) ||
		word_in(words, words->n - 2, "rejected refused"));
}

/* An "if" does too, in "I did not check if it is MD5". */
static bool asks_whether(const struct words *words, int i)
{
	if (word_is(words, i, W(WHETHER)))
		return words->v[i].condition < 0;
	return word_in(words, i, "if") && word_is(words, i - 1, W(TESTS)) &&
	       words_have(words, i - 3, i, W(NOT)) && words_have(words, i - 5, i, W(WRITER));
}

void doubts_read(struct words *words)
{
	const uint64_t ignorance = W(NOT) | W(NO) | W(UNABLE) | W(UNKNOWN);
	const uint64_t others =
		W(HEDGE) | W(IF) | W(WHETHER) | W(COLLISION) | W(TRIED) | W(QUESTION) | W(PENDING);
	int hedged_to = 0;

	for (int i = 0; i < words->n; i++) {
		if (!word_is(words, i, ignorance | others))
			continue;
		if (i >= hedged_to && is_hedge(words, i))
			hedged_to = hedge_part(words, i);
		if (word_is(words, i, W(COLLISION)) && !words_have(words, i - 3, i, W(NOT) | W(NO)))
			words_take(words, 0, words->n, STANCE_COLLISION, i);
		if (was_tried_in_vain(words, i))
			words_take(words, i, words->n, STANCE_TRIED, i);
		if (word_is(words, i, W(QUESTION)))
			words_take(words, i + 1 == words->n ? 0 : subject_start(words, i), i,
				   STANCE_OPEN, i);
		if (word_is(words, i, W(PENDING)) && words->n - i <= 3 &&
		    !words_have(words, 0, i, W(DET)))
			words->governs |= STANCE_UNKNOWN;
		if (asks_whether(words, i))
			read_whether(words, i);
		if (word_is(words, i, ignorance) && words->v[i].condition < 0)
			ignorance_read(words, i);
	}
}
