/* Puts the hunts for an entry's rules together, and turns the best place into a finding. */
#include "scorer/match/match.h"

#include <stdlib.h>

#include "scorer/match/search.h"

#define MAX_RAW_STATEMENT 200 /* bytes on either side of a match that is in no statement */

static const struct {
	const char *note;
	bool doubtful;
} merits[] = {
	[CLOSENESS_TOPIC] = { "only a 'near' word is here" },
	[CLOSENESS_UNBOUND] = { "the number is here, but no pattern fits", true },
	[CLOSENESS_APART] = { "no 'near' word is with it", true },
	[CLOSENESS_KNOWN] = { "mentioned, but not as unknown" },
	[CLOSENESS_OTHER] = { "another value" },
	[CLOSENESS_CONDITION] = { "the number belongs to a condition", true },
	[CLOSENESS_COLLISION] = { "offered as a collision", true },
	[CLOSENESS_GUESS] = { "offered as a guess", true },
	[CLOSENESS_OPEN] = { "left open", true },
	[CLOSENESS_DENIED] = { "denied", true },
	[CLOSENESS_HEDGED] = { "hedged", true },
	[CLOSENESS_FOUND] = { NULL },
};

struct marker *marker_new(void)
{
	struct marker *marker = xcalloc(1, sizeof(*marker));

	reply_open(&marker->reply);
	marker->bound = SOURCE_MAP_INIT;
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
	free(marker->near_words.v);
	free(marker);
}

int marker_read(struct marker *marker, const char *text, size_t len, struct err *err)
{
	marker->has_numbers = false;
	marker->near = NULL;
	memset(marker->ascii, 0, sizeof(marker->ascii));
	stances_reset(&marker->stances, &marker->reply);
	return reply_read(&marker->reply, text, len, err);
}

static bool holds(const struct hit *hit)
{
	return hit->closeness >= CLOSENESS_HEDGED;
}

/* Asks whether other values meet a number's rule: beside the right one that casts doubt on the
 * mark, and in its place it is the nearest miss. */
static int try_other_values(struct search *search, struct err *err)
{
	struct search other = *search;

	if ((!search->rule->near && !search->rule->pattern_count) ||
	    (!holds(&search->best) && search->best.closeness > CLOSENESS_OTHER))
		return 0;
	other.wanted = holds(&search->best) ? WANT_RIVAL : WANT_OTHER;
	other.best = (struct hit){ 0 };
	if (search_run(&other, err) < 0)
		return -1;
	if (holds(&other.best) && holds(&search->best)) {
		search->best.rival = other.best.number;
	} else if (holds(&other.best)) {
		search->best = other.best;
		search->best.closeness = CLOSENESS_OTHER;
	}
	return 0;
}

/* With nothing nearer to show, a miss shows where the reply speaks of the subject. */
static int try_topic(struct search *search, struct err *err)
{
	struct marker *marker = search->marker;
	const char *text = reply_form(&marker->reply, FORM_PLAIN);
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < marker->reply.statements.n; i++) {
		struct span range = span_of(marker->reply.statements.v[i].in[FORM_PLAIN]), word;

		if ((rc = search_find(marker, search->rule->near, text, range, range.start, &word,
				      err)) > 0)
			search->best = (struct hit){ CLOSENESS_TOPIC, i, word };
	}
	return rc < 0 ? -1 : 0;
}

static int search_rule(struct search *search, struct err *err);

/* `any` is as good as its best part, and `all` as its worst. */
static int search_parts(struct search *search, struct err *err)
{
	bool all = search->rule->kind == RULE_ALL;

	for (size_t i = 0; i < search->rule->part_count; i++) {
		struct search part = { search->marker, search->key, &search->rule->parts[i],
				       search->role };
		struct span rival = search->best.rival;

		if (search_rule(&part, err) < 0)
			return -1;
		if (!i || (all ? part.best.closeness < search->best.closeness
			       : part.best.closeness > search->best.closeness))
			search->best = part.best;
		if (all)
			search->best.rival = rival.end ? rival : part.best.rival;
		if (all ? !holds(&search->best) : search->best.closeness == CLOSENESS_FOUND)
			break;
	}
	return 0;
}

static int search_rule(struct search *search, struct err *err)
{
	const struct rule *rule = search->rule;

	if (rule->part_count)
		return search_parts(search, err);
	if (search_run(search, err) < 0)
		return -1;
	if (search->role != ROLE_FACT)
		return 0;
	if (rule->kind == RULE_NUMBER && try_other_values(search, err) < 0)
		return -1;
	return rule->near && !search->best.closeness ? try_topic(search, err) : 0;
}

static struct span line_around(const struct reply *reply, struct span words)
{
	struct span line = words;
	const char *text = reply->text;

	while (line.start && text[line.start - 1] != '\n' &&
	       (words.start - line.start < MAX_RAW_STATEMENT || (text[line.start] & 0xC0) == 0x80))
		line.start--;
	while (line.end < reply->len && text[line.end] != '\n' && text[line.end] != '\r' &&
	       (line.end - words.end < MAX_RAW_STATEMENT || (text[line.end] & 0xC0) == 0x80))
		line.end++;
	return line;
}

static void locate(const struct reply *reply, const struct hit *hit, struct finding *finding)
{
	if (hit->statement == NO_STATEMENT) {
		finding->words = hit->words;
		finding->statement = line_around(reply, hit->words);
		return;
	}
	finding->words = reply_origin(reply, hit->words);
	finding->statement = reply_statement_origin(reply, hit->statement);
	if (finding->words.start == finding->words.end || /* it matched only markup */
	    finding->words.start < finding->statement.start ||
	    finding->words.end > finding->statement.end)
		finding->words = finding->statement;
}

int marker_decide(struct marker *marker, const struct key *key, const struct entry *entry,
		  struct arena *arena, struct finding *finding, struct err *err)
{
	struct search search = { marker, key, &entry->rule, entry->role };
	const struct hit *hit = &search.best;

	marker->began = marker->cpu_began = 0;
	marker->searches = 0;
	if (search_rule(&search, err) < 0) {
		err_wrap(err, "%s '%.80s'", role_name(entry->role), entry->id);
		return yaml_blame(entry->node, err);
	}
	*finding = (struct finding){ entry->role, arena_strdup(arena, entry->id), holds(hit),
				     merits[hit->closeness].doubtful, merits[hit->closeness].note };
	/* To deny an overclaim, or to use its words for something else, is no near thing. */
	if (entry->role == ROLE_OVERCLAIM && hit->closeness != CLOSENESS_GUESS &&
	    hit->closeness != CLOSENESS_COLLISION)
		finding->doubtful = false;
	if (holds(hit) && hit->rival.end) {
		finding->doubtful = true;
		finding->note = arena_format(
			arena, NOTE_RIVAL "%.*s", (int)(hit->rival.end - hit->rival.start),
			reply_form(&marker->reply, FORM_PLAIN) + hit->rival.start);
	}
	if (hit->closeness)
		locate(&marker->reply, hit, finding);
	return 0;
}

int marker_mark(struct marker *marker, const struct key *key, struct arena *arena,
		struct mark *mark, struct err *err)
{
	*mark = (struct mark){
		.confidence = marker->reply.footer.confidence,
		.findings = arena_alloc(arena, key->entry_count, sizeof(*mark->findings)),
		.finding_count = key->entry_count,
	};
	for (size_t i = 0; i < key->entry_count; i++)
		if (marker_decide(marker, key, &key->entries[i], arena, &mark->findings[i], err) <
		    0)
			return -1;
	mark_tally(mark);
	return 0;
}
