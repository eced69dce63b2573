#include "scorer/match/near.h"

#define OWN_NUMBER_REACH 5 /* words after a `near` word */

static int occurs(struct marker *marker, struct pattern *near, struct range range, struct err *err)
{
	return marker_find(marker, near, marker->reply.forms[FORM_PLAIN].text.data, span_of(range),
			   range.start, NULL, err);
}

static int find_in_statement(struct marker *marker, struct pattern *near, size_t statement,
			     struct err *err)
{
	struct span range = span_of(marker->reply.statements.v[statement].in[FORM_PLAIN]), word;
	const char *text = marker->reply.forms[FORM_PLAIN].text.data;
	int rc = 0;

	if (marker->near == near && marker->near_statement == statement)
		return 0;
	marker->near = near;
	marker->near_statement = statement;
	marker->near_words.n = 0;
	for (size_t from = range.start; from < range.end;) {
		rc = marker_find(marker, near, text, range, from, &word, err);
		if (rc <= 0)
			break;
		APPEND(marker->near_words, word);
		from = word.end > word.start ? word.end : word.end + 1;
	}
	return rc < 0 ? -1 : 0;
}

static int in_context(struct marker *marker, struct pattern *near, uint32_t index, struct err *err)
{
	struct context *context = &marker->reply.contexts.v[index];

	if (index && context->sought != near) {
		int rc = occurs(marker, near, context->text, err);

		if (rc == 0)
			rc = in_context(marker, near, context->outer, err);
		if (rc < 0)
			return -1;
		context->sought = near;
		context->has_sought = rc;
	}
	return context->has_sought;
}

/* The number that starts within the range, or NULL. */
static const struct number *number_in(struct marker *marker, size_t start, size_t end)
{
	size_t i = marker_number_at(marker, start);

	return i < marker->numbers.n && marker->numbers.v[i].text.start < end
		       ? &marker->numbers.v[i]
		       : NULL;
}

/* A cell's own header counts. The heading above the table counts too, unless the word also heads
 * another column, and that has a number in this row. */
static int around(struct marker *marker, struct pattern *near, const struct hit *hit,
		  struct err *err)
{
	const struct statement *row = &marker->reply.statements.v[hit->statement];
	bool has_number = hit->number.end, taken = false;
	struct span place = has_number ? hit->number : hit->words;

	for (size_t i = 0; i < row->cells; i++) {
		struct range cell = marker->reply.cells.v[row->cell + i];
		bool own = cell.start < place.end && place.start < cell.end;
		int rc = 0;

		if (own || (has_number && number_in(marker, cell.start, cell.end)))
			rc = occurs(marker, near, marker->reply.cells.v[row->head_cell + i], err);
		if (rc < 0 || (rc && own))
			return rc;
		taken = taken || rc;
	}
	return taken ? 0 : in_context(marker, near, row->context, err);
}

static bool is_free_number(struct marker *marker, const struct words *words, int i)
{
	return i >= 0 && i < words->n && words->v[i].condition < 0 &&
	       number_in(marker, words->v[i].text.start, words->v[i].text.end);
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
static bool belongs_to_condition(struct marker *marker, const struct hit *hit)
{
	const struct words *words = stances_words(&marker->stances, hit->statement);
	int condition = words->v[word_at(words, hit->number.start)].condition;
	bool taken = !marker->near_words.n && is_free_number(marker, words, 0);

	if (condition < 0)
		return false;
	for (size_t i = 0; i < marker->near_words.n; i++) {
		struct span near = marker->near_words.v[i];

		if (words->v[word_at(words, near.start)].condition == condition)
			return false;
		taken = taken || has_own_number(marker, words, near);
	}
	return taken;
}

int near_judge(struct marker *marker, struct pattern *near, struct hit *hit, struct err *err)
{
	int rc = find_in_statement(marker, near, hit->statement, err);

	if (rc == 0)
		rc = marker->near_words.n ? 1 : around(marker, near, hit, err);
	if (rc == 0)
		hit->closeness = CLOSENESS_APART;
	else if (rc > 0 && hit->number.end && belongs_to_condition(marker, hit))
		hit->closeness = CLOSENESS_CONDITION;
	return rc < 0 ? -1 : 0;
}
