#include "scorer/match/when.h"

#include "scorer/match/tie.h"

#define MAX_NUMBERS_BETWEEN 12
#define NEGATION_REACH 4
#define JOINERS (W(AND) | W(OR) | W(CONJ))

/* Sets *peer to the word of the next value of the subject, going by `step`, or to -1. */
static int find_peer(struct marker *marker, struct pattern *near, const struct hit *hit, int step,
		     int *peer, struct err *err)
{
	struct range statement = marker->reply.statements.v[hit->statement].in[FORM_PLAIN];
	size_t own = marker_number_at(marker, hit->number.start), i = own;

	*peer = -1;
	for (int tried = 0; near && hit->number.end && tried < MAX_NUMBERS_BETWEEN; tried++) {
		struct hit other = { .statement = hit->statement };

		i += (size_t)step;
		if (i >= marker->numbers.n || marker->numbers.v[i].text.start < statement.start ||
		    marker->numbers.v[i].text.end > statement.end)
			break;
		other.words = other.number = span_of(marker->numbers.v[i].text);
		if (value_same(marker->numbers.v[i].value, marker->numbers.v[own].value) ||
		    number_describes(marker, other.number))
			continue;
		if (tie_judge(marker, near, &other, err) < 0)
			return -1;
		if (other.closeness == CLOSENESS_FOUND) {
			*peer = word_at(stances_words(&marker->stances, hit->statement),
					other.number.start);
			break;
		}
	}
	return 0;
}

static int parting_strength(const struct words *words, int i)
{
	if (words->text[words->v[i].text.start] == ';')
		return 4;
	if (word_is(words, i, W(COMMA)))
		return word_is(words, i + 1, JOINERS) ? 3 : 2;
	return word_is(words, i, JOINERS) ? 1 : 0;
}

/* The first word of the right value's part: at the strongest parting between the two. Of equals it
 * is the last if the case follows the value ("69 if busy, 70 if gone"), and else the first. */
static int parting(const struct words *words, int left, int right)
{
	bool case_follows = left == 0 || (number_continues(words, right) &&
					  !word_in(words, right - 1, "otherwise else"));
	int best = case_follows ? right : left + 1, most = 0;

	for (int i = left + 1; i < right; i++) {
		int strength = parting_strength(words, i);

		if (strength > most || (strength && strength == most && case_follows)) {
			most = strength;
			best = i;
		}
	}
	return best;
}

/* "0 if nothing was held" is not the case of "held". */
static bool is_reversed(const struct words *words, int from, int at)
{
	for (int i = at - 1; i >= from && at - i <= NEGATION_REACH; i--) {
		if (word_is(words, i, W(NOT) | W(NO)) || word_in(words, i, "unless"))
			return words->v[i].condition >= 0 || at - i == 1;
		if (word_is(words, i, JOINERS | W(COMMA) | W(BREAK) | W(OPEN) | W(RESULT)))
			break;
	}
	return false;
}

static int named_in_neighbour(struct marker *marker, const struct rule *rule, size_t index,
			      struct err *err)
{
	struct range text = marker->reply.statements.v[index].in[FORM_PLAIN];
	int rc = marker_has(marker, rule->when, text, err);

	if (rc <= 0 || !rule->near)
		return rc;
	rc = marker_has(marker, rule->near, text, err);
	return rc < 0 ? -1 : !rc || !marker_number_in(marker, span_of(text));
}

static int named_around(struct marker *marker, const struct rule *rule, const struct hit *hit,
			struct err *err)
{
	const struct statement *statements = marker->reply.statements.v;
	size_t index = hit->statement;
	int rc = tie_from_above(marker, rule->when, hit, err);

	if (rc == 0 && index && !statements[index].opens)
		rc = named_in_neighbour(marker, rule, index - 1, err);
	if (rc == 0 && index + 1 < marker->reply.statements.n && !statements[index + 1].opens)
		rc = named_in_neighbour(marker, rule, index + 1, err);
	return rc;
}

int when_judge(struct marker *marker, const struct rule *rule, struct hit *hit, struct err *err)
{
	const struct words *words;
	int before, after, at, from, to, rc;

	if (find_peer(marker, rule->near, hit, -1, &before, err) < 0 ||
	    find_peer(marker, rule->near, hit, 1, &after, err) < 0 ||
	    marker_sight(marker, &marker->when, rule->when, hit->statement, err) < 0)
		return -1;
	words = stances_words(&marker->stances, hit->statement);
	at = word_at(words, hit->number.start);
	from = before < 0 ? 0 : parting(words, before, at);
	to = after < 0 ? words->n : parting(words, at, after);
	hit->cases = 0;
	for (size_t i = 0; words->n && i < marker->when.n; i++) {
		int word = word_at(words, marker->when.v[i].start);

		if (word >= from && word < to && !is_reversed(words, from, word))
			hit->cases += 2;
	}
	rc = marker->when.n ? 0 : named_around(marker, rule, hit, err);
	hit->cases += rc > 0;
	return rc < 0 ? -1 : 0;
}
