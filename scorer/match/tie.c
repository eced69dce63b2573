#include "scorer/match/tie.h"

#include <stdlib.h>

#include "scorer/reply/ascii.h"

#define OWN_NUMBER_REACH 5 /* words after a `near` word */
#define REACH_BYTES 400
#define JOINERS (W(COMMA) | W(AND) | W(OR) | W(CONJ))

static int in_context(struct marker *marker, struct pattern *near, uint32_t index, struct err *err)
{
	struct context *context = &marker->reply.contexts.v[index];

	if (index && context->sought != near) {
		int rc = marker_has(marker, near, context->text, err);

		if (rc == 0)
			rc = in_context(marker, near, context->outer, err);
		if (rc < 0)
			return -1;
		context->sought = near;
		context->has_sought = rc;
	}
	return context->has_sought;
}

/* A cell's own header counts. The heading above the table counts too, unless the word also heads
 * another column, and that has a number in this row. */
int tie_from_above(struct marker *marker, struct pattern *words, const struct hit *hit,
		   struct err *err)
{
	const struct statement *row = &marker->reply.statements.v[hit->statement];
	bool has_number = hit->number.end, taken = false;
	struct span place = has_number ? hit->number : hit->words;

	for (size_t i = 0; i < row->cells; i++) {
		struct range cell = marker->reply.cells.v[row->cell + i];
		bool own = cell.start < place.end && place.start < cell.end;
		int rc = 0;

		if (own || (has_number && marker_number_in(marker, span_of(cell))))
			rc = marker_has(marker, words, marker->reply.cells.v[row->head_cell + i],
					err);
		if (rc < 0 || (rc && own))
			return rc < 0 ? -1 : 2;
		taken = taken || rc;
	}
	return taken ? 0 : in_context(marker, words, row->context, err);
}

static bool is_free_number(struct marker *marker, const struct words *words, int i)
{
	return i >= 0 && i < words->n && words->v[i].condition < 0 &&
	       marker_number_in(marker, span_of(words->v[i].text));
}

/* As "exits" has in "it exits with status 0", and "attempts" in "7 attempts". */
static bool has_own_number(struct marker *marker, const struct words *words, struct span near)
{
	int first = word_at(words, near.start), last = word_at(words, near.end - 1);

	for (int i = last + 1; i < words->n && i <= last + OWN_NUMBER_REACH; i++) {
		if (is_free_number(marker, words, i))
			return true;
		if (words->v[i].condition >= 0 || word_is(words, i, W(COMMA) | W(CONJ)))
			break;
	}
	return is_free_number(marker, words, first - 1) ||
	       (word_is(words, first - 1, W(WORD)) && is_free_number(marker, words, first - 2));
}

/* In "when the counter reaches 6, it exits 0" the 6 is no exit code; nor is it in "0 when the
 * counter reaches 6" under the heading "Exit codes". */
static bool belongs_to_condition(struct marker *marker, const struct words *words,
				 const struct hit *hit)
{
	int condition = words->v[word_at(words, hit->number.start)].condition;
	bool taken = !marker->near.n && is_free_number(marker, words, 0);

	if (condition < 0)
		return false;
	for (size_t i = 0; i < marker->near.n; i++) {
		if (words->v[word_at(words, marker->near.v[i].start)].condition == condition)
			return false;
		taken = taken || has_own_number(marker, words, marker->near.v[i]);
	}
	return taken;
}

/* "A `;` does not begin a comment": each of the words is denied by the hit's own verb. */
static bool predicate_is_denied(const struct marker *marker, const struct words *words,
				const struct hit *hit)
{
	int last = word_at(words, hit->words.end - 1);

	for (size_t i = 0; i < marker->near.n; i++) {
		int at = word_at(words, marker->near.v[i].start), cue = words->v[at].cue;

		if (!(words->v[at].stance & STANCE_DENIED) || cue <= last || cue > last + 3 ||
		    cue >= at || !word_is(words, cue, W(NOT)) ||
		    !words_have(words, last + 1, cue + 1, W(AUX)) ||
		    words_have(words, last, cue, W(BREAK) | W(SUBJECT) | W(OPEN) | JOINERS))
			return false;
	}
	return marker->near.n > 0;
}

bool number_describes(const struct marker *marker, struct span number)
{
	const char *after = marker->reply.forms[FORM_PLAIN].text.data + number.end;

	return (after[0] == '-' && is_letter(after[1])) ||
	       (after[0] && is_listed(after, 2, "st nd rd th"));
}

/* The word before a number, past those that only say that a number comes. */
static int introducer(const struct words *words, int i)
{
	do
		i--;
	while (word_in(words, i, "with code status value of to") ||
	       (i >= 0 && is_one_of(words->text[words->v[i].text.start], "-")));
	return i;
}

static bool has_noun(const struct words *words, int i)
{
	return i + 1 < words->n && words->v[i + 1].classes == W(WORD);
}

bool number_continues(const struct words *words, int i)
{
	return word_is(words, introducer(words, i), JOINERS) && !has_noun(words, i);
}

/* Two for each word between them, and more for what parts clauses. A tie goes to the number that
 * follows the word. */
static int distance(const struct words *words, struct span word, struct span number)
{
	bool follows = word.start <= number.start;
	int left = word_at(words, (follows ? word.end : number.end) - 1);
	int right = word_at(words, follows ? number.start : word.start);

	return left >= right ? 0 : words->v[right].place - words->v[left + 1].place + !follows;
}

/* The nearest number before or after a word that could be said of it, but for one of `value`. */
static int distance_of_others(struct marker *marker, const struct words *words, struct span word,
			      struct value value)
{
	size_t next = marker_number_at(marker, word.end);
	int nearest = TIE_FAR;

	for (size_t i = next > 2 ? next - 2 : 0; i < next + 2 && i < marker->numbers.n; i++) {
		struct span other = span_of(marker->numbers.v[i].text);
		bool is_part = other.start >= word.start && other.end <= word.end;

		if (other.start >= words->v[0].text.start &&
		    other.end <= words->v[words->n - 1].text.end && !is_part &&
		    words->v[word_at(words, other.start)].depth <=
			    words->v[word_at(words, word.start)].depth &&
		    !number_describes(marker, other) &&
		    !value_same(marker->numbers.v[i].value, value) &&
		    distance(words, word, other) < nearest)
			nearest = distance(words, word, other);
	}
	return nearest;
}

/* As 28 does in "1 to 28" and "1..28". */
static bool ends_range(const struct words *words, int at)
{
	int i = at - 1;

	while (i >= 0 && (word_in(words, i, "to through") ||
			  is_one_of(words->text[words->v[i].text.start], ".-")))
		i--;
	return i < at - 1 && word_is(words, i, W(NUMBER));
}

/* For a word that a nearer number has. Across the end of a phrase it says nothing of this one,
 * unless this one has no subject of its own, or no verb: "A exits 65, and B 69". */
static enum closeness share(const struct words *words, struct span word, struct span number)
{
	int at = word_at(words, number.start), own = word_at(words, word.start);
	int before = introducer(words, at), parting = -1;
	bool goes_on = number_continues(words, at);

	for (int i = (own < at ? own : at) + 1; i < (own < at ? at : own); i++)
		if ((word_is(words, i, JOINERS) || words->text[words->v[i].text.start] == ';') &&
		    words->v[i].depth <= words->v[own].depth)
			parting = i;
	goes_on |= parting < 0 ? ends_range(words, at)
			       : word_is(words, own, W(RESULT)) && !has_noun(words, at) &&
					 word_is(words, parting + 1, W(DET)) &&
					 !has_clause(words, parting, at);
	if (own < at && goes_on && words->v[own].condition < 0)
		return CLOSENESS_FOUND;
	if (parting < 0 || words->v[own].condition >= 0 || before < 0 ||
	    word_is(words, before, W(RESULT) | W(BREAK) | W(BOUND) | W(NUMBER) | JOINERS))
		return CLOSENESS_SHARED;
	return CLOSENESS_CLAIMED;
}

static void judge_in_statement(struct marker *marker, const struct words *words, struct hit *hit)
{
	const struct number *number = marker_number_in(marker, hit->number);

	hit->closeness = CLOSENESS_SHARED;
	for (size_t i = 0, judged = 0; number && i < marker->near.n; i++) {
		struct span word = marker->near.v[i];
		enum closeness closeness;
		bool is_nearest;
		int own;

		if (labs((long)word.start - (long)hit->number.start) > REACH_BYTES)
			continue;
		own = distance(words, word, hit->number);
		is_nearest = own <= distance_of_others(marker, words, word, number->value);
		closeness = is_nearest ? CLOSENESS_FOUND : share(words, word, hit->number);
		hit->ties += is_nearest;
		if (!judged++ || closeness > hit->closeness ||
		    (closeness == hit->closeness && own < hit->distance)) {
			hit->closeness = closeness;
			hit->distance = own;
			hit->subject = word;
		}
	}
}

/* Under a heading, a number is the heading's if it opens its item or is what the item comes to. */
static enum closeness closeness_under_heading(const struct words *words, struct span number)
{
	int at = word_at(words, number.start), before = introducer(words, at);

	if (word_is(words, at, W(LITERAL)) && word_is(words, at - 1, W(LITERAL)) &&
	    word_is(words, at + 1, W(LITERAL)) && !word_is(words, at - 1, W(WORD)))
		return CLOSENESS_ABOVE;
	return before < 0 || (!has_noun(words, at) && words->v[at].condition < 0 &&
			      (word_is(words, before, W(RESULT) | W(BREAK) | W(OPEN) | JOINERS) ||
			       word_in(words, before, "give mean yield cause produce")))
		       ? CLOSENESS_FOUND
		       : CLOSENESS_ABOVE;
}

static int judge(struct marker *marker, struct pattern *near, struct hit *hit, bool by_distance,
		 struct err *err)
{
	const struct words *words;
	int above = 0;

	hit->distance = TIE_FAR;
	hit->subject = (struct span){ 0 };
	hit->ties = 0;
	hit->closeness = CLOSENESS_APART;
	if (marker_sight(marker, &marker->near, near, hit->statement, err) < 0 ||
	    ((by_distance || !marker->near.n) &&
	     (above = tie_from_above(marker, near, hit, err)) < 0))
		return -1;
	if (!marker->near.n && !above)
		return 0;
	words = stances_words(&marker->stances, hit->statement);
	if (!words->n)
		return 0;
	if (by_distance && marker->near.n)
		judge_in_statement(marker, words, hit);
	if (above == 2 || (!by_distance && marker->near.n)) {
		hit->closeness = CLOSENESS_FOUND;
		hit->distance = above == 2 ? 0 : hit->distance;
		hit->ties += above == 2;
	} else if (above && hit->closeness < CLOSENESS_FOUND) {
		enum closeness under =
			by_distance ? closeness_under_heading(words, hit->number) : CLOSENESS_ABOVE;

		if (under == CLOSENESS_FOUND || !marker->near.n)
			hit->closeness = under;
	}
	if (hit->number.end && belongs_to_condition(marker, words, hit))
		hit->closeness = CLOSENESS_CONDITION;
	else if (predicate_is_denied(marker, words, hit))
		hit->closeness = CLOSENESS_DENIED;
	return 0;
}

int tie_judge(struct marker *marker, struct pattern *near, struct hit *hit, struct err *err)
{
	return judge(marker, near, hit, true, err);
}

int tie_judge_presence(struct marker *marker, struct pattern *near, struct hit *hit,
		       struct err *err)
{
	return judge(marker, near, hit, false, err);
}
