#include "scorer/match/misgiving.h"

#include <string.h>
#include <strings.h>

#include "core/util/text.h"
#include "scorer/reply/ascii.h"

#define SIBLING_REACH 8

/* A hit, with the words of its statement. */
struct place {
	const struct search *search;
	const struct hit *hit;
	const struct words *words;
	int first, last;
};

static bool is_bare_number(const struct place *p)
{
	return p->search->rule->kind == RULE_NUMBER && !p->search->rule->pattern_count;
}

/* What a pattern rules out, by (?!...), it does not say. */
static bool pattern_negates(const char *source)
{
	for (int ruled_out = 0; source && *source; source++) {
		if (ruled_out ? *source == '(' : text_starts(source, "(?!"))
			ruled_out++;
		ruled_out -= ruled_out && *source == ')';
		for (const char *const *sign = LIST("no", "n't", "n.t", "never", "unable",
						    "without", "instead", "rather");
		     !ruled_out && *sign; sign++)
			if (strncasecmp(source, *sign, strlen(*sign)) == 0)
				return true;
	}
	return false;
}

static bool spans_a_negation(const struct place *p)
{
	for (int i = p->first + 1; i < p->last; i++)
		if (word_is(p->words, i, W(NOT) | W(WITHOUT)) &&
		    !words_have(p->words, i, p->last,
				W(BREAK) | W(COMMA) | W(CLOSE) | W(CONJ) | W(BOUND) | W(AND)))
			return !pattern_negates(p->hit->source);
	return false;
}

/* "It passes only if it is not a multiple of 13." A plain "if not" mostly tells of a refusal. */
static bool is_reversed(const struct place *p)
{
	int condition = p->words->v[p->first].condition;

	return condition >= 0 && words_have(p->words, condition, p->first, W(NOT)) &&
	       words_have(p->words, p->first - 3, p->first, W(NOT)) &&
	       (word_in(p->words, condition - 1, "only") ||
		word_in(p->words, condition - 1, "passes accepted valid succeeds accepts"));
}

static bool counts_something(const struct place *p)
{
	return p->hit->number.end && p->last + 1 < p->words->n &&
	       p->words->v[p->last + 1].classes == W(WORD);
}

/* As 24 in "it XORs 24 stored bytes with 7", if the subject is the XOR. */
static bool counts_something_else(const struct place *p)
{
	return p->hit->closeness == CLOSENESS_SHARED && counts_something(p) &&
	       (word_ends(p->words, p->last + 1, "s") || word_ends(p->words, p->last + 2, "s"));
}

/* "X is not the namespace", but not "X is not exceeded". */
static bool is_said_in_the_negative(const struct place *p)
{
	int verb = words_skip(p->words, p->last + 1 + counts_something(p), 1,
			      W(LITERAL) | W(COMMA) | W(RELATIVE));
	int cue = verb + !word_is(p->words, verb, W(NOT));

	return p->words->v[p->last].condition < 0 && word_is(p->words, verb, W(AUX)) &&
	       word_is(p->words, cue, W(NOT)) && !word_is(p->words, cue + 1, W(NO_DENIAL)) &&
	       !words_have(p->words, cue, cue + 3, W(BOUND) | W(KNOW) | W(REVEAL)) &&
	       !word_in(p->words, cue + 1, "exceeded");
}

static bool is_in_list_of_strings(const struct place *p)
{
	for (int i = 0; i < p->first && i < 4; i++)
		if (word_in(p->words, i, "strings keywords symbols imports literals") &&
		    !word_is(p->words, i, W(LITERAL)))
			return p->search->rule->kind == RULE_MATCH && p->last > p->first + 1;
	return false;
}

static bool is_part_of_quantity(const struct place *p)
{
	const char *start = p->words->text + p->hit->number.start;
	const char *end = p->words->text + p->hit->number.end;

	return is_bare_number(p) &&
	       ((p->hit->number.start > 1 && start[-1] == '^' && is_digit(start[-2])) ||
		(end[0] == '^' && is_digit(end[1]) && end - start <= 2) ||
		word_in(p->words, p->last + 1, "hundred thousand million billion trillion"));
}

static bool is_position(const struct place *p)
{
	return is_bare_number(p) && p->search->rule->near && p->hit->distance > 0 &&
	       word_in(p->words, p->first - 1,
		       "offset byte index position column row line step rule slot") &&
	       !word_is(p->words, p->first - 1, W(LITERAL));
}

static bool is_hex(const struct place *p, const struct number *number)
{
	return strncasecmp(p->words->text + number->text.start, "0x", 2) == 0;
}

/* "0xBEEF, which is 48,211 in decimal" and "48,211 (0xBEEF)". */
static bool restates_wrongly(const struct place *p, const struct number *a, const struct number *b)
{
	int from = word_at(p->words, a->text.start), to = word_at(p->words, b->text.start);
	bool says_same = false;

	if (a->text.start < p->words->v[0].text.start ||
	    b->text.end > p->words->v[p->words->n - 1].text.end || is_hex(p, a) == is_hex(p, b) ||
	    value_same(a->value, b->value) || a->value.negative || b->value.negative)
		return false;
	for (int i = from + 1; i < to; i++) {
		says_same |= word_in(p->words, i, "decimal hex which i.e") ||
			     (word_is(p->words, i, W(OPEN)) && word_is(p->words, to + 1, W(CLOSE)));
		if (word_is(p->words, i, W(WORD)) &&
		    !word_in(p->words, i, "decimal hex which that is or in i.e"))
			return false;
	}
	return says_same ||
	       word_in(p->words, to + 1 + word_in(p->words, to + 1, "in"), "decimal hex");
}

static bool disagrees_with_itself(const struct place *p)
{
	struct marker *marker = p->search->marker;
	const struct number *own = marker_number_in(marker, p->hit->number);

	return own && ((own > marker->numbers.v && restates_wrongly(p, own - 1, own)) ||
		       (own + 1 < marker->numbers.v + marker->numbers.n &&
			restates_wrongly(p, own, own + 1)));
}

/* "If the file is absent, the error message is ..." quotes the program. */
static bool tells_of_a_case(const struct place *p)
{
	return word_in(p->words, p->first - 1, "error usage failure warning") ||
	       (words_have(p->words, 0, p->words->n, W(IF)) &&
		word_is(p->words, p->last, W(LITERAL)));
}

/* Under a heading of two subjects, each item may be about one of them. */
static int sibling_has_subject(const struct search *search, const struct hit *hit, struct err *err)
{
	const struct reply *reply = &search->marker->reply;
	const struct statement *own = &reply->statements.v[hit->statement];
	int rc = 0;

	for (size_t i = hit->statement > SIBLING_REACH ? hit->statement - SIBLING_REACH : 0;
	     rc == 0 && i < reply->statements.n && i <= hit->statement + SIBLING_REACH; i++)
		if (reply->statements.v[i].context == own->context && own->opens &&
		    reply->statements.v[i].opens && !own->cells)
			rc = marker_has(search->marker, search->rule->near,
					reply->statements.v[i].in[FORM_PLAIN], err);
	return rc;
}

int misgiving_about(const struct search *search, struct hit *hit, struct err *err)
{
	static const struct {
		enum role role;
		bool (*applies)(const struct place *);
		const char *doubt;
	} reasons[] = {
		{ ROLE_FACT, spans_a_negation, "there is a negation among the words" },
		{ ROLE_FACT, is_said_in_the_negative, "what is said of it is negative" },
		{ ROLE_FACT, is_reversed, "the condition is reversed" },
		{ ROLE_FACT, is_in_list_of_strings, "it stands in a list of strings" },
		{ ROLE_FACT, is_part_of_quantity, "the number is part of a larger one" },
		{ ROLE_FACT, counts_something_else, "another number is nearer to the subject" },
		{ ROLE_FACT, is_position, "the number may be a position" },
		{ ROLE_FACT, disagrees_with_itself, "its hex and its decimal differ" },
		{ ROLE_OVERCLAIM, tells_of_a_case, "these may be the program's own words" },
	};
	struct marker *marker = search->marker;
	struct place place = { search, hit, stances_words(&marker->stances, hit->statement) };
	int rc = 0;

	hit->doubt = NULL;
	if (!place.words->n || search->role == ROLE_UNKNOWN)
		return 0;
	place.first = word_at(place.words, hit->words.start);
	place.last = word_at(place.words, hit->words.end - (hit->words.end > hit->words.start));
	for (size_t i = 0; !hit->doubt && i < COUNT(reasons); i++)
		if (reasons[i].role == search->role && reasons[i].applies(&place))
			hit->doubt = reasons[i].doubt;
	if (hit->statement < marker->retraction)
		hit->doubt = "the writer later takes something back";
	if (!hit->doubt && hit->closeness == CLOSENESS_ABOVE && !hit->number.end)
		rc = sibling_has_subject(search, hit, err);
	if (rc > 0)
		hit->doubt = "only the heading ties it to the fact's subject";
	return rc < 0 ? -1 : 0;
}
