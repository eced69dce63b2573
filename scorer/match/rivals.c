#include "scorer/match/rivals.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "scorer/match/tie.h"
#include "scorer/reply/ascii.h"

#define MAX_SUBJECTS 64 /* in a larger key, no number is claimed */
#define SMALL 999
#define SHORTEST_WORDING 12 /* bytes */

/* 6 and 9 are like 7, but 0 and 1 are not like 21. */
static bool is_like(struct value a, struct value b)
{
	double own = value_real(a), other = value_real(b);

	return other && fabs(own - other) <= fmax(1, fmin(fabs(own), fabs(other)));
}

/* The hit as another rule's subject is tied to it. Unless that is firmly, it is far away. */
static int tie_to(struct marker *marker, const struct rule *rule, const struct hit *hit,
		  struct hit *tied, struct err *err)
{
	*tied = *hit;
	if (rule->near && tie_judge(marker, rule->near, tied, err) < 0)
		return -1;
	if (!rule->near || tied->closeness != CLOSENESS_FOUND)
		tied->distance = TIE_FAR;
	return 0;
}

/* "is" and "up to" can stand before any number. */
static bool has_telling_subject(struct marker *marker, const struct hit *hit)
{
	const struct words *words = stances_words(&marker->stances, hit->statement);
	int at = word_at(words, hit->subject.start);

	return hit->subject.end && word_is(words, at, W(WORD)) &&
	       !word_is(words, at, W(AUX) | W(PREP) | W(BOUND) | W(DET));
}

int rivals_claim(const struct search *search, const struct hit *hit, struct err *err)
{
	const struct rulebook *book = &search->key->book;

	for (size_t i = 0; i < book->number_count && book->number_count <= MAX_SUBJECTS; i++) {
		struct search other = { search->marker, search->key, &book->numbers[i], ROLE_FACT,
					WANT_UNCLAIMED };
		struct hit theirs, ours;

		if (other.rule->pattern_count || other.rule->when ||
		    value_same(other.rule->value, search->rule->value))
			continue;
		if (tie_to(search->marker, other.rule, hit, &theirs, err) < 0)
			return -1;
		if (theirs.distance + 1 >= hit->distance)
			continue;
		if (search_run(&other, err) < 0 ||
		    (hit_holds(&other.best) &&
		     tie_to(search->marker, search->rule, &other.best, &ours, err) < 0))
			return -1;
		if (hit_holds(&other.best)
			    ? ours.distance < TIE_FAR && ours.distance <= other.best.distance
			    : has_telling_subject(search->marker, &theirs))
			return 1;
	}
	return 0;
}

/* As in "ANSWER: 7 attempts" and "ANSWER: 30 attempts". */
static bool differs_only_in_number(const struct reply *reply, const struct hit *a,
				   const struct hit *b)
{
	const char *text = reply->forms[FORM_PLAIN].text.data;
	struct range x = reply->statements.v[a->statement].in[FORM_PLAIN];
	struct range y = reply->statements.v[b->statement].in[FORM_PLAIN];
	size_t head = a->number.start - x.start, tail = x.end - a->number.end;

	return head + tail >= SHORTEST_WORDING && head == b->number.start - y.start &&
	       tail == y.end - b->number.end && memcmp(text + x.start, text + y.start, head) == 0 &&
	       memcmp(text + a->number.end, text + b->number.end, tail) == 0;
}

/* "In my tests 17 worked and 18 failed" tells what the writer tried. */
static bool reports_a_trial(const struct words *words)
{
	for (int i = 0; i < words->n; i++)
		if (!word_is(words, i, W(LITERAL)) &&
		    word_in(words, i,
			    "ran sent test tests tested tried confirmed gave worked example "
			    "observed"))
			return true;
	return false;
}

/* "24 stored bytes" counts something, unless the found number counts the same. */
static bool counts_something_else(const struct marker *marker, const struct words *words,
				  const struct hit *hit, const struct hit *found)
{
	int next = word_at(words, hit->number.end - 1) + 1;
	struct range noun = next < words->n ? words->v[next].text : (struct range){ 0 };

	if (next == words->n || words->v[next].classes != W(WORD) || hit->distance == 1)
		return number_describes(marker, hit->number) &&
		       !number_describes(marker, found->number);
	return strncmp(words->text + hit->number.end, words->text + found->number.end,
		       noun.end - hit->number.end) != 0;
}

/* A number of the key is no rival where it stands nearer to its own subject. */
static int is_at_home(const struct search *search, const struct hit *hit, struct value value,
		      struct err *err)
{
	const struct rulebook *book = &search->key->book;
	struct hit home;

	for (const struct rule *r = book->numbers; r < book->numbers + book->number_count; r++) {
		if (!value_same(r->value, value))
			continue;
		if (r->pattern_count)
			return search->found->closeness == CLOSENESS_FOUND;
		if (tie_to(search->marker, r, hit, &home, err) < 0)
			return -1;
		if (home.distance < hit->distance ||
		    (home.distance == hit->distance && home.ties > hit->ties))
			return 1;
	}
	return 0;
}

/* From the subject to the number, or the other way. */
static struct span wording_of(const struct hit *hit)
{
	if (!hit->subject.end)
		return hit->subject;
	return hit->subject.start < hit->number.start
		       ? (struct span){ hit->subject.start, hit->number.start }
		       : (struct span){ hit->number.end, hit->subject.end };
}

/* As in "exits with 9" and "exits with 0". */
static bool is_worded_alike(const char *text, const struct hit *a, const struct hit *b)
{
	struct span x = wording_of(a), y = wording_of(b);

	return x.end - x.start == y.end - y.start &&
	       strncasecmp(text + x.start, text + y.start, x.end - x.start) == 0;
}

/* For a rule with only `near`: the hit fits it as well as the one found, and its value could be
 * meant. */
static bool fits_as_well(const struct search *search, const struct words *words,
			 const struct hit *hit, struct value value)
{
	const struct hit *found = search->found;

	if (found->closeness == CLOSENESS_FOUND &&
	    (hit->ties < found->ties || hit->distance > found->distance))
		return false;
	return found->closeness == CLOSENESS_ABOVE || is_worded_alike(words->text, hit, found) ||
	       is_like(search->rule->value, value) || rulebook_names(&search->key->book, value);
}

int rivals_compete(const struct search *search, const struct hit *hit, struct err *err)
{
	struct marker *marker = search->marker;
	const struct number *number = marker_number_in(marker, hit->number);
	const struct words *words = stances_words(&marker->stances, hit->statement);
	const struct rule *rule = search->rule;
	int rc;

	if (!number || hit->cases < search->found->cases || reports_a_trial(words))
		return 0;
	if (differs_only_in_number(&marker->reply, hit, search->found))
		return 1;
	if (rule->pattern_count)
		return is_like(rule->value, number->value) &&
		       fabs(value_real(rule->value)) <= SMALL &&
		       !rulebook_names(&search->key->book, number->value) &&
		       !(number_describes(marker, hit->number) &&
			 !number_describes(marker, search->found->number));
	if (counts_something_else(marker, words, hit, search->found))
		return 0;
	if (rule->when)
		return is_like(rule->value, number->value) ||
		       (hit->cases > 1 && is_digit(words->text[hit->number.start]) &&
			(hit->distance < TIE_FAR || search->found->distance == TIE_FAR));
	if (!fits_as_well(search, words, hit, number->value))
		return 0;
	rc = is_at_home(search, hit, number->value, err);
	return rc < 0 ? -1 : !rc;
}

struct span rivals_look_alike(const struct search *search, const struct rule *rule,
			      size_t statement)
{
	struct marker *marker = search->marker;
	const struct statement *statements = marker->reply.statements.v;
	size_t last = statement + (statement + 1 < marker->reply.statements.n);

	for (size_t i = marker_number_at(marker, statements[statement].in[FORM_PLAIN].start);
	     i < marker->numbers.n && fabs(value_real(rule->value)) > SMALL &&
	     marker->numbers.v[i].text.end <= statements[last].in[FORM_PLAIN].end;
	     i++)
		if (is_like(rule->value, marker->numbers.v[i].value) &&
		    !rulebook_names(&search->key->book, marker->numbers.v[i].value))
			return span_of(marker->numbers.v[i].text);
	return (struct span){ 0 };
}
