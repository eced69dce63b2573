#include "scorer/match/marker.h"

#include <stdlib.h>
#include <time.h>

#include "core/util/clock.h"

/* A negation; and then a retraction, at the start of a statement or where the writer speaks of
 * themselves. Each starts with one of a few letters, which keeps the search quick. */
#define SECOND_THOUGHTS                                                                        \
	"(?<not>[Nn](?:ot\\b|'t\\b|ever\\b|o longer|owhere|OT\\b))|"                           \
	"(?<=\\n)(?:Correction\\b|Scratch that|Wait[,:]|No, |Actually, (?:no|I)\\b|On second " \
	"thought)|"                                                                            \
	"I (?:was (?:wrong|mistaken)|mis(?:read|counted|took)|retract|take (?:that|it) back|"  \
	"made a mistake)|[Mm]y (?:mistake|earlier answer)"

struct marker *marker_new(void)
{
	struct marker *marker = xcalloc(1, sizeof(*marker));
	struct err ignored;

	reply_open(&marker->reply);
	marker->bound = marker->uncoloured = SOURCE_MAP_INIT;
	marker->second_thoughts = pattern_new(SECOND_THOUGHTS, 0, &ignored);
	return marker;
}

void marker_free(struct marker *marker)
{
	if (!marker)
		return;
	reply_close(&marker->reply);
	stances_release(&marker->stances);
	source_map_release(&marker->bound);
	free(marker->numbers.v);
	free(marker->scratch.v);
	free(marker->near.v);
	free(marker->when.v);
	source_map_release(&marker->uncoloured);
	pattern_free(marker->second_thoughts);
	free(marker);
}

static void find_second_thoughts(struct marker *marker)
{
	struct reply *reply = &marker->reply;
	const struct buf *plain = &reply->forms[FORM_PLAIN].text;
	struct span match = { 0 }, group;
	struct err ignored;
	size_t at = 0;

	marker->retraction = 0;
	while (reply->statements.n && pattern_find(marker->second_thoughts, plain->data, plain->len,
						   match.end, &match, &ignored) > 0) {
		while (at + 1 < reply->statements.n &&
		       reply->statements.v[at].in[FORM_PLAIN].end <= match.start)
			at++;
		if (pattern_group(marker->second_thoughts, "not", &group))
			reply->statements.v[at].may_deny = true;
		else
			marker->retraction = at;
	}
}

int marker_read(struct marker *marker, const char *const *members, const char *text, size_t len,
		struct err *err)
{
	marker->has_numbers = false;
	marker->near.pattern = marker->when.pattern = NULL;
	stances_reset(&marker->stances, &marker->reply);
	if (reply_read(&marker->reply, members, text, len, err) < 0)
		return -1;
	find_second_thoughts(marker);
	return 0;
}

void marker_restart_clock(struct marker *marker)
{
	marker->searches = 0;
	marker->began = 0;
	marker->cpu_began = 0;
}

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

int marker_find(struct marker *marker, struct pattern *pattern, const char *text, struct span range,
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

size_t marker_number_at(struct marker *marker, size_t at)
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

const struct number *marker_number_in(struct marker *marker, struct span span)
{
	size_t i = marker_number_at(marker, span.start);

	return i < marker->numbers.n && marker->numbers.v[i].text.start < span.end
		       ? &marker->numbers.v[i]
		       : NULL;
}

int marker_has(struct marker *marker, struct pattern *pattern, struct range range, struct err *err)
{
	return marker_find(marker, pattern, marker->reply.forms[FORM_PLAIN].text.data,
			   span_of(range), range.start, NULL, err);
}

int marker_sight(struct marker *marker, struct sightings *sightings, struct pattern *pattern,
		 size_t statement, struct err *err)
{
	struct span range = span_of(marker->reply.statements.v[statement].in[FORM_PLAIN]), word;
	const char *text = marker->reply.forms[FORM_PLAIN].text.data;
	int rc = 0;

	if (sightings->pattern == pattern && sightings->statement == statement)
		return 0;
	*sightings = (struct sightings){ pattern, statement, sightings->v, 0, sightings->room };
	for (size_t from = range.start; from < range.end;) {
		rc = marker_find(marker, pattern, text, range, from, &word, err);
		if (rc <= 0)
			break;
		word.end += word.end == word.start;
		APPEND(*sightings, word);
		from = word.end;
	}
	return rc < 0 ? -1 : 0;
}
