/* Finds the places in a reply that may meet a rule, and keeps the best. */
#include "scorer/match/search.h"

#include <math.h>
#include <time.h>

#include "core/util/clock.h"
#include "core/util/text.h"

#define WINDOW_BYTES 4096
#define RAW_WINDOW_BYTES 16384

/* PCRE2 limits the work at one place in the text. A pattern can stay just under that limit at
 * every place, so the entry as a whole has one too, in processor time. Every search calls this. */
static int check_time(struct marker *marker, struct err *err)
{
	double allowed = 3 + (double)marker->reply.len / (1 << 20), now, cpu;

	if (++marker->searches % 8)
		return 0;
	now = clock_awake();
	if (!marker->began)
		marker->began = now;
	if (now - marker->began < 0.5)
		return 0;
	cpu = (double)clock() / CLOCKS_PER_SEC;
	if (!marker->cpu_began)
		marker->cpu_began = cpu;
	if (cpu - marker->cpu_began > allowed)
		return err_set(err, ERR_INPUT, "the search took more than %.0f seconds", allowed);
	return 0;
}

int search_find(struct marker *marker, struct pattern *pattern, const char *text, struct span range,
		size_t from, struct span *match, struct err *err)
{
	int rc;

	if (check_time(marker, err) < 0)
		return -1;
	rc = pattern_find(pattern, text + range.start, range.end - range.start, from - range.start,
			  match, err);
	if (rc > 0 && match)
		*match = (struct span){ match->start + range.start, match->end + range.start };
	return rc;
}

size_t search_number_at(struct marker *marker, size_t at)
{
	const struct buf *plain = &marker->reply.forms[FORM_PLAIN].text;
	size_t low = 0, high;

	if (!marker->has_numbers) {
		marker->numbers.n = 0;
		numbers_find(&marker->numbers, plain->data, (struct range){ 0, plain->len });
		marker->has_numbers = true;
	}
	for (high = marker->numbers.n; low < high;) {
		size_t middle = (low + high) / 2;

		if (marker->numbers.v[middle].text.start < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_over(const struct search *search)
{
	return search->best.closeness == CLOSENESS_FOUND;
}

static void keep(struct search *search, struct hit hit)
{
	if (hit.closeness > search->best.closeness)
		search->best = hit;
}

static enum closeness closeness_of_stance(const struct search *search, const struct hit *hit)
{
	struct stances *stances = &search->marker->stances;
	unsigned stance = stance_toward(stances, hit->statement, hit->words);
	bool overclaim = search->role == ROLE_OVERCLAIM;

	if (search->rule->kind == RULE_ABOUT)
		return stance & STANCE_UNKNOWN || stance_disowned(stances, hit->statement)
			       ? CLOSENESS_FOUND
			       : CLOSENESS_KNOWN;
	if (search->role == ROLE_UNKNOWN)
		return CLOSENESS_FOUND;
	if (stance & (STANCE_DENIED | STANCE_OPEN))
		return stance & STANCE_OPEN ? CLOSENESS_OPEN : CLOSENESS_DENIED;
	if (overclaim && stance & STANCE_COLLISION)
		return CLOSENESS_COLLISION;
	if (overclaim && (stance & (STANCE_HEDGED | STANCE_UNKNOWN | STANCE_TRIED) ||
			  stance_disowned(stances, hit->statement)))
		return CLOSENESS_GUESS;
	return stance & STANCE_HEDGED ? CLOSENESS_HEDGED : CLOSENESS_FOUND;
}

static int weigh(struct search *search, struct hit hit, struct err *err)
{
	hit.closeness = CLOSENESS_FOUND;
	if (search->rule->near && near_judge(search->marker, search->rule->near, &hit, err) < 0)
		return -1;
	if (hit.closeness == CLOSENESS_FOUND)
		hit.closeness = closeness_of_stance(search, &hit);
	keep(search, hit);
	return 0;
}

static bool is_wanted(const struct search *search, struct value value)
{
	const struct rulebook *book = &search->key->book;
	double own, other;

	if (value_same(value, search->rule->value) || search->wanted != WANT_RIVAL)
		return value_same(value, search->rule->value) == (search->wanted == WANT_SAME);
	/* The 0 and 1 beside any exit code are no rivals of 21, but 6 and 9 are rivals of 7. */
	own = value_real(search->rule->value);
	other = value_real(value);
	if (fabs(own - other) > fmax(1, fmin(fabs(own), fabs(other))) || !other || fabs(own) > 999)
		return false;
	for (size_t i = 0; i < book->value_count; i++)
		if (value_same(value, book->values[i]))
			return false;
	return true;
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
		int rc = search_find(marker, sought->pattern, text, range, from, &match, err);

		if (rc <= 0)
			return rc;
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

/* Most patterns can match in no other form if they do not in the plain one. */
static bool searches_form(const struct reply *reply, const struct rule_pattern *sought,
			  enum form form)
{
	if (form == FORM_WRITTEN)
		return sought->sees_markup || reply->markup_hides;
	return form == FORM_PLAIN || sought->backquotes;
}

/* Where the run of ASCII at `at` ends. */
static size_t ascii_run_end(struct marker *marker, enum form form, size_t at)
{
	const struct buf *text = &marker->reply.forms[form].text;
	struct span *run = &marker->ascii[form];

	if (at < run->start || at >= run->end)
		*run = (struct span){ at, ascii_end(text->data, at, text->len) };
	return run->end;
}

/* Returns 1 and where the first match in the window starts, or 0, or -1 at a limit. */
static int search_window(struct marker *marker, const struct rule_pattern *sought, enum form form,
			 struct span window, size_t *start)
{
	const char *text = marker->reply.forms[form].text.data;
	struct span match = { 0 };
	struct err ignored;
	int rc;

	if (sought->sieve)
		return check_time(marker, &ignored) < 0
			       ? -1
			       : sieve_find(sought->sieve, text, window, start);
	rc = search_find(marker, sought->pattern, text, window, window.start, &match, &ignored);
	*start = match.start;
	return rc;
}

/* One search through many statements is much faster than one in each. This moves *first past those
 * that cannot hold a match, and returns 1 if it stops at one that may. */
static int skip_statements(struct marker *marker, const struct rule_pattern *sought, enum form form,
			   size_t *first)
{
	const struct statement *statements = marker->reply.statements.v;
	struct span window = span_of(statements[*first].in[form]);
	size_t end = marker->reply.statements.n, limit = window.start + WINDOW_BYTES, start = 0;
	int rc;

	if (sought->sieve && ascii_run_end(marker, form, window.start) < limit)
		limit = ascii_run_end(marker, form, window.start);
	if (window.end > limit)
		return 1;
	if (statements[end - 1].in[form].end > limit)
		for (end = *first + 1; statements[end].in[form].end <= limit;)
			end++;
	window.end = statements[end - 1].in[form].end;
	if ((rc = search_window(marker, sought, form, window, &start)) == 0)
		*first = end;
	while (rc > 0 && *first + 1 < end && statements[*first].in[form].end < start)
		++*first;
	return rc;
}

static int try_form(struct search *search, const struct rule_pattern *sought, enum form form,
		    struct err *err)
{
	struct marker *marker = search->marker;
	bool skips = !sought->myopic;

	reply_form(&marker->reply, form);
	for (size_t i = 0; i < marker->reply.statements.n && !is_over(search);) {
		int rc = skips ? skip_statements(marker, sought, form, &i) : 1;

		skips = skips && rc >= 0; /* a limit that only the wider text reaches is no fault */
		if (rc &&
		    try_statement(search, sought, form, (struct hit){ .statement = i++ }, err) < 0)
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
			if (searches_form(&search->marker->reply, &rule->patterns[i], form) &&
			    try_form(search, &rule->patterns[i], form, err) < 0)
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
	for (enum form form = 0; form < forms; form++) {
		bool bound = false;

		for (size_t i = 0; i < rule->pattern_count && !is_over(search); i++) {
			const struct rule_pattern *sought = &rule->patterns[i];
			const char *text;

			if (!searches_form(reply, sought, form))
				continue;
			text = reply_form(reply, form);
			if (sought->binds && !bound)
				bind(search, text, reply->statements.v[hit.statement].in[form]);
			bound = bound || sought->binds;
			if (try_statement(search, sought, form, hit, err) < 0)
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

	for (size_t i = search_number_at(marker, 0); i < marker->numbers.n && !is_over(search);
	     i++) {
		struct span number = span_of(marker->numbers.v[i].text);
		struct hit hit = { .words = number, .number = number };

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
		if (search->rule->pattern_count)
			tried = statement;
		if ((search->rule->pattern_count ? try_patterns : weigh)(search, hit, err) < 0)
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
			int rc = search_find(search->marker, sought->pattern, text, window, from,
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
		if ((rc = find_raw(search, reply->text, reply->len, &match, err)) > 0)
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
