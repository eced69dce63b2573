/* Puts the searches for an entry's rules together, and turns the best hit into a finding. */
#include "scorer/match/match.h"

#include "core/util/text.h"
#include "scorer/match/search.h"
#include <string.h>

#define MAX_RAW_STATEMENT 200 /* bytes on either side of a match that is in no statement */

/* What a finding says when its best hit is this close. */
static const struct {
	const char *note;
	bool doubtful;
} outcomes[] = {
	[CLOSENESS_UNBOUND] = { "the reply has the number, but not in the key's wording", true },
	[CLOSENESS_APART] = { "the reply has this, but does not say it of the fact's subject",
			      true },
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

		rc = marker_find(marker, search->rule->near, text, range, range.start, &word, err);
		if (rc > 0)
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
		struct search part = { .marker = search->marker,
				       .key = search->key,
				       .rule = &search->rule->parts[i],
				       .role = search->role };
		struct span rival = search->best.rival;

		if (search_rule(&part, err) < 0)
			return -1;
		if (i == 0 || (all && part.best.closeness < search->best.closeness) ||
		    (!all && part.best.closeness > search->best.closeness))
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

static void describe(struct marking *marking, const struct hit *hit, struct finding *finding)
{
	struct reply *reply = &marking->answer->marker->reply;
	const char *plain = reply_form(reply, FORM_PLAIN);

	finding->decision = holds(hit) ? DECISION_FOUND : DECISION_MISSED;
	finding->doubtful = outcomes[hit->closeness].doubtful;
	finding->note = outcomes[hit->closeness].note;
	/* To deny an overclaim, or to use its words for something else, is no near thing. */
	if (finding->role == ROLE_OVERCLAIM && hit->closeness != CLOSENESS_GUESS &&
	    hit->closeness != CLOSENESS_COLLISION)
		finding->doubtful = false;
	if (hit->closeness == CLOSENESS_TOPIC)
		finding->note = arena_format(
			marking->arena, "the reply mentions \"%.*s\" but does not state the fact",
			(int)(hit->words.end - hit->words.start), plain + hit->words.start);
	if (holds(hit) && hit->rival.end) {
		finding->doubtful = true;
		finding->note = arena_format(marking->arena, NOTE_RIVAL "%.*s",
					     (int)(hit->rival.end - hit->rival.start),
					     plain + hit->rival.start);
	}
	if (hit->closeness != CLOSENESS_NONE)
		locate(reply, hit, finding);
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct answer *answer = marking->answer;
	struct search search = { .marker = answer->marker,
				 .key = marking->key,
				 .rule = &entry->rule,
				 .role = entry->role };

	marker_restart_clock(search.marker);
	if (search_rule(&search, err) == 0) {
		describe(marking, &search.best, finding);
	} else if (answer->run) {
		/* The key may be frozen, and one reply must not keep the others from
		 * being marked. */
		finding->doubtful = true;
		finding->note =
			"the key's pattern was too slow on this reply, so a person must decide";
	} else {
		err_wrap(err, "%s '%.80s'", role_name(entry->role), entry->id);
		return yaml_blame(entry->node, err);
	}
	if (entry->role == ROLE_FACT && !is_found(finding) && !finding->doubtful &&
	    text_find(answer->reply, answer->reply_len, "[masked]", strlen("[masked]"))) {
		finding->doubtful = true;
		finding->note = "a part of the reply was masked as a secret";
	}
	return 0;
}

const struct decider prose_decider = { .decide = decide };
