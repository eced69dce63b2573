/* Finds the places in a reply that may meet a rule, and keeps the best. */
#include "scorer/match/search.h"

#include <string.h>

#include "core/util/text.h"
#include "scorer/match/misgiving.h"
#include "scorer/match/rivals.h"
#include "scorer/match/tie.h"
#include "scorer/match/when.h"

#define RAW_WINDOW_BYTES 16384
#define DENIAL_REACH 4 /* words */

/* A later hit of a fact may fit its subject or its case better, or deny it. */
static bool is_over(const struct search *search)
{
	return search->best.closeness == CLOSENESS_FOUND &&
	       (search->role != ROLE_FACT || search->wanted == WANT_OTHER ||
		(search->wanted == WANT_RIVAL && !search->rule->when));
}

/* Once a fact is found as well as it can be, only a statement with a "not" can change the mark. */
static bool is_settled(const struct search *search)
{
	return search->best.closeness == CLOSENESS_FOUND && !search->best.ties &&
	       !search->rule->when;
}

static bool can_skip(const struct search *search, size_t statement, enum form form)
{
	return is_settled(search) &&
	       (form != FORM_PLAIN || !search->marker->reply.statements.v[statement].may_deny);
}

static void keep(struct search *search, struct hit hit)
{
	const struct hit *best = &search->best;
	const int gains[] = { (int)hit.closeness - (int)best->closeness, hit.cases - best->cases,
			      hit.ties - best->ties, best->distance - hit.distance };
	size_t i = 0;

	while (i + 1 < COUNT(gains) && !gains[i])
		i++;
	if (hit.closeness && gains[i] > 0)
		search->best = hit;
}

static enum closeness closeness_of_unknown(struct stances *stances, unsigned stance,
					   struct hit *hit)
{
	if (stance & STANCE_UNKNOWN || stance_disowned(stances, hit->statement))
		return CLOSENESS_FOUND;
	hit->doubt = "it is mentioned in passing, among other unknowns";
	return stance & STANCE_ASIDE ? CLOSENESS_UNSURE : CLOSENESS_KNOWN;
}

static enum closeness closeness_of_stance(const struct search *search, struct hit *hit)
{
	struct stances *stances = &search->marker->stances;
	unsigned stance = stance_toward(stances, hit->statement, hit->words);
	bool overclaim = search->role == ROLE_OVERCLAIM;

	if (search->rule->kind == RULE_ABOUT)
		return closeness_of_unknown(stances, stance, hit);
	if (search->role == ROLE_UNKNOWN)
		return CLOSENESS_FOUND;
	if (stance & (STANCE_DENIED | STANCE_OPEN))
		return stance & STANCE_OPEN ? CLOSENESS_OPEN : CLOSENESS_DENIED;
	if (overclaim && stance & STANCE_COLLISION)
		return CLOSENESS_COLLISION;
	if (overclaim && (stance & (STANCE_HEDGED | STANCE_UNKNOWN | STANCE_ASIDE | STANCE_TRIED) ||
			  stance_disowned(stances, hit->statement)))
		return CLOSENESS_GUESS;
	return stance & STANCE_HEDGED ? CLOSENESS_HEDGED : CLOSENESS_FOUND;
}

static void lower(struct hit *hit, enum closeness closeness)
{
	if (closeness < hit->closeness)
		hit->closeness = closeness;
}

/* Whether the hit is said of the rule's subject, and of its case. */
static int weigh_company(const struct search *search, struct hit *hit, struct err *err)
{
	const struct rule *rule = search->rule;
	bool by_distance = rule->near && hit->number.end && !rule->pattern_count;
	int rc = 0;

	hit->closeness = CLOSENESS_FOUND;
	if (rule->near)
		rc = (by_distance ? tie_judge : tie_judge_presence)(search->marker, rule->near, hit,
								    err);
	if (rc == 0 && hit_holds(hit) && rule->when) {
		rc = when_judge(search->marker, rule, hit, err);
		lower(hit, hit->cases ? CLOSENESS_FOUND : CLOSENESS_CASE);
	} else if (rc == 0 && hit_holds(hit) && by_distance && search->wanted == WANT_SAME) {
		rc = rivals_claim(search, hit, err);
		lower(hit, rc ? CLOSENESS_CLAIMED : CLOSENESS_FOUND);
	}
	return rc < 0 ? -1 : 0;
}

/* By a "not" close to it, and not in a table's row, which would tell of one case. */
static bool is_denied_outright(const struct search *search, const struct hit *hit)
{
	const struct words *words = stances_words(&search->marker->stances, hit->statement);
	int first = word_at(words, hit->words.start), last = word_at(words, hit->words.end - 1);

	return !search->marker->reply.statements.v[hit->statement].cells &&
	       words_have(words, first - DENIAL_REACH, last + DENIAL_REACH, W(NOT));
}

static int weigh(struct search *search, struct hit hit, struct err *err)
{
	int rc = weigh_company(search, &hit, err);

	if (rc == 0 && hit_holds(&hit))
		lower(&hit, closeness_of_stance(search, &hit));
	if (rc == 0 && hit.closeness > CLOSENESS_UNSURE) {
		rc = misgiving_about(search, &hit, err);
		lower(&hit, hit.doubt ? CLOSENESS_UNSURE : CLOSENESS_FOUND);
	}
	if (rc == 0 && search->wanted == WANT_RIVAL) {
		rc = hit.closeness == CLOSENESS_FOUND ? rivals_compete(search, &hit, err) : 0;
		lower(&hit, rc ? CLOSENESS_FOUND : CLOSENESS_NONE);
	}
	search->denied |= hit.closeness == CLOSENESS_DENIED && is_denied_outright(search, &hit);
	keep(search, hit);
	return rc < 0 ? -1 : 0;
}

static bool is_wanted(const struct search *search, struct value value)
{
	return value_same(value, search->rule->value) == (search->wanted < WANT_RIVAL);
}

/* Copies a statement's text into marker->bound, with a sign for each number that is wanted. */
static void bind(struct search *search, const char *text, struct range range)
{
	struct marker *marker = search->marker;
	size_t at = range.start;

	marker->scratch.n = 0;
	numbers_find(&marker->scratch, text, range);
	source_map_clear(&marker->bound);
	for (size_t i = 0; i < marker->scratch.n; i++) {
		struct range number = marker->scratch.v[i].text;

		if (number.start < at || number.end > range.end ||
		    !is_wanted(search, marker->scratch.v[i].value))
			continue;
		source_map_copy(&marker->bound, text, at, number.start);
		source_map_put(&marker->bound, RULE_NUMBER_SIGN, number.start, number.end);
		at = number.end;
	}
	source_map_copy(&marker->bound, text, at, range.end);
}

/* Carries a match in marker->bound back to the plain form. */
static void unbind(const struct marker *marker, enum form form, struct span match, struct hit *hit)
{
	const char *text = marker->bound.text.data;
	size_t len = strlen(RULE_NUMBER_SIGN);
	const char *sign =
		text_find(text + match.start, match.end - match.start, RULE_NUMBER_SIGN, len);

	hit->words =
		reply_plain_span(&marker->reply, form, source_map_origin(&marker->bound, match));
	if (sign) {
		match = (struct span){ (size_t)(sign - text), (size_t)(sign - text) + len };
		hit->number = reply_plain_span(&marker->reply, form,
					       source_map_origin(&marker->bound, match));
	}
}

/* Weighs each match in one form of the statement of `hit`. One that binds reads marker->bound. */
static int try_statement(struct search *search, const struct rule_pattern *sought, enum form form,
			 struct hit hit, struct err *err)
{
	struct marker *marker = search->marker;
	const char *text =
		sought->binds ? marker->bound.text.data : marker->reply.forms[form].text.data;
	struct span range = span_of(marker->reply.statements.v[hit.statement].in[form]), match;

	if (sought->binds)
		range = (struct span){ 0, marker->bound.text.len };
	for (size_t from = range.start; from < range.end && !is_over(search);) {
		int rc = marker_find(marker, sought->pattern, text, range, from, &match, err);

		if (rc <= 0)
			return rc;
		hit.source = sought->source;
		if (sought->binds)
			unbind(marker, form, match, &hit);
		else
			hit.words = reply_plain_span(&marker->reply, form, match);
		if (weigh(search, hit, err) < 0)
			return -1;
		/* A greedy match can hide a better one that starts inside it. */
		from = match.start + strcspn(text + match.start, " \n") + 1;
		if (match.end > match.start && match.end < from)
			from = match.end;
	}
	return 0;
}

/* To a pattern for a product, the stars of bold type would be signs. */
static bool suits(const struct rule_pattern *sought, enum form form)
{
	return form != FORM_WRITTEN || !sought->binds || !strstr(sought->source, "\\*") ||
	       strstr(sought->source, "\\*\\*");
}

static int try_form(struct search *search, const struct rule_pattern *sought, enum form form,
		    struct err *err)
{
	struct reply *reply = &search->marker->reply;

	if (is_settled(search) && form != FORM_PLAIN)
		return 0;
	reply_form(reply, form);
	for (size_t i = 0; i < reply->statements.n && !is_over(search); i++) {
		struct range text = reply->statements.v[i].in[form];

		if (text.start < text.end && !can_skip(search, i, form) &&
		    try_statement(search, sought, form, (struct hit){ .statement = i }, err) < 0)
			return -1;
	}
	return 0;
}

static int blame(const struct rule_pattern *sought, struct err *err)
{
	return err_wrap(err, "pattern '%.200s'", sought->source);
}

static int search_patterns(struct search *search, struct err *err)
{
	const struct rule *rule = search->rule;

	for (enum form form = 0; form < FORM_COUNT; form++)
		for (size_t i = 0; i < rule->pattern_count && !is_over(search); i++)
			if (try_form(search, &rule->patterns[i], form, err) < 0)
				return blame(&rule->patterns[i], err);
	return 0;
}

/* Tries the rule's patterns on a statement that holds its number. */
static int try_patterns(struct search *search, struct hit hit, struct err *err)
{
	struct reply *reply = &search->marker->reply;
	const struct rule *rule = search->rule;
	enum form forms = search->wanted == WANT_SAME ? FORM_COUNT : FORM_PLAIN + 1;

	keep(search, (struct hit){ CLOSENESS_UNBOUND, hit.statement, hit.words });
	for (enum form form = 0;
	     form < forms && !is_over(search) && !can_skip(search, hit.statement, form); form++) {
		const char *text = reply_form(reply, form);

		bind(search, text, reply->statements.v[hit.statement].in[form]);
		for (size_t i = 0; i < rule->pattern_count && !is_over(search); i++) {
			const struct rule_pattern *sought = &rule->patterns[i];

			if (suits(sought, form) &&
			    try_statement(search, sought, form, hit, err) < 0)
				return blame(sought, err);
		}
	}
	return 0;
}

static int search_number(struct search *search, struct err *err)
{
	struct marker *marker = search->marker;
	const struct statement *statements = marker->reply.statements.v;
	size_t statement = 0, tried = NO_STATEMENT;

	for (size_t i = marker_number_at(marker, 0); i < marker->numbers.n && !is_over(search);
	     i++) {
		struct span number = span_of(marker->numbers.v[i].text);
		struct hit hit = { .words = number, .number = number };
		int rc;

		if (!is_wanted(search, marker->numbers.v[i].value))
			continue;
		while (statement < marker->reply.statements.n &&
		       statements[statement].in[FORM_PLAIN].end <= number.start)
			statement++;
		if (statement == marker->reply.statements.n)
			break;
		if (statements[statement].in[FORM_PLAIN].start > number.start || statement == tried)
			continue; /* a heading's own number, say */
		hit.statement = statement;
		if (search->rule->pattern_count) {
			tried = statement;
			rc = try_patterns(search, hit, err);
		} else {
			rc = weigh(search, hit, err);
		}
		if (rc < 0)
			return -1;
	}
	return 0;
}

/* Searches text that is not read as statements. A long one goes in overlapping windows, since one
 * search of it all could take quadratic time. */
static int find_raw(struct search *search, const char *text, size_t len, struct span *match,
		    struct err *err)
{
	for (size_t i = 0; i < search->rule->pattern_count; i++) {
		const struct rule_pattern *sought = &search->rule->patterns[i];
		size_t step = len > 4 * RAW_WINDOW_BYTES ? RAW_WINDOW_BYTES / 2 : len + 1;

		for (size_t from = 0; from <= len; from += step) {
			struct span window = { 0, from + 2 * step < len ? from + 2 * step : len };
			int rc = marker_find(search->marker, sought->pattern, text, window, from,
					     match, err);

			if (rc < 0)
				return blame(sought, err);
			if (rc && (match->end < window.end || window.end == len))
				return 1;
		}
	}
	return 0;
}

static int try_footer_item(struct search *search, const cJSON *item, struct err *err)
{
	const struct reply *reply = &search->marker->reply;
	struct span words = reply->footer.span, match;
	const char *text = cJSON_GetStringValue(item), *place;
	int rc = text ? find_raw(search, text, strlen(text), &match, err) : 0;

	if (rc <= 0)
		return rc;
	place = text_find(reply->text + words.start, words.end - words.start, text, strlen(text));
	if (place) /* an item with escapes is not there as it reads */
		words = (struct span){ (size_t)(place - reply->text) + match.start,
				       (size_t)(place - reply->text) + match.end };
	keep(search, (struct hit){ CLOSENESS_FOUND, NO_STATEMENT, words });
	return 0;
}

static int search_footer(struct search *search, struct err *err)
{
	const cJSON *unknowns = search->marker->reply.footer.unknowns, *item;

	if (!cJSON_IsArray(unknowns))
		return try_footer_item(search, unknowns, err);
	cJSON_ArrayForEach (item, unknowns)
		if (!is_over(search) && try_footer_item(search, item, err) < 0)
			return -1;
	return 0;
}

int search_run(struct search *search, struct err *err)
{
	const struct reply *reply = &search->marker->reply;
	struct span match;
	int rc;

	switch (search->rule->kind) {
	case RULE_NUMBER:
		return search_number(search, err);
	case RULE_ANYWHERE:
		rc = find_raw(search, reply->text, reply->len, &match, err);
		if (rc > 0)
			keep(search, (struct hit){ CLOSENESS_FOUND, NO_STATEMENT, match });
		return rc < 0 ? -1 : 0;
	case RULE_ABOUT:
		return search_patterns(search, err) < 0 ? -1 : search_footer(search, err);
	case RULE_FOOTER:
		return search_footer(search, err);
	default:
		return search_patterns(search, err);
	}
}
