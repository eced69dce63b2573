/* Puts the searches for an entry's rules together, and turns the best hit into a finding. */
#include "scorer/match/match.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "scorer/match/rivals.h"
#include "scorer/match/search.h"
#include "scorer/reply/ascii.h"

#define MAX_RAW_STATEMENT 200 /* bytes on either side of a match that is in no statement */

/* What a finding says when its best hit is this close. */
static const struct {
	const char *note;
	bool doubtful;
} outcomes[] = {
	[CLOSENESS_PARTLY] = { "the reply has some of the key's words, but not its wording", true },
	[CLOSENESS_UNBOUND] = { "the reply has the number, but not in the key's wording", true },
	[CLOSENESS_APART] = { "the reply has this, but does not say it of the fact's subject",
			      true },
	[CLOSENESS_KNOWN] = { "mentioned, but not as unknown" },
	[CLOSENESS_OTHER] = { "another value" },
	[CLOSENESS_CLAIMED] = { "the number is said of something else", true },
	[CLOSENESS_CASE] = { "the reply has this, but not for the fact's case", true },
	[CLOSENESS_CONDITION] = { "the number belongs to a condition", true },
	[CLOSENESS_COLLISION] = { "offered as a collision", true },
	[CLOSENESS_GUESS] = { "offered as a guess", true },
	[CLOSENESS_OPEN] = { "left open", true },
	[CLOSENESS_DENIED] = { "denied", true },
	[CLOSENESS_HEDGED] = { "hedged", true },
	[CLOSENESS_UNSURE] = { NULL, true },
	[CLOSENESS_FOUND] = { NULL },
};

/* Asks whether other values meet a number's rule. Beside the right one that casts doubt on the
 * mark, or overturns it if the right one is only loosely placed. In its place it is the nearest
 * miss. */
static int try_other_values(struct search *search, struct err *err)
{
	struct hit *best = &search->best;
	struct search other = *search;

	if ((!search->rule->near && !search->rule->pattern_count) ||
	    (!hit_holds(best) && best->closeness > CLOSENESS_CASE))
		return 0;
	other.wanted = hit_holds(best) ? WANT_RIVAL : WANT_OTHER;
	other.found = best;
	other.best = (struct hit){ 0 };
	if (search_run(&other, err) < 0)
		return -1;
	if (!hit_holds(&other.best))
		return 0;
	if (hit_holds(best)) {
		best->rival = other.best.number;
		if (best->closeness == CLOSENESS_ABOVE && !search->rule->pattern_count)
			best->closeness = CLOSENESS_CLAIMED;
		else if (other.best.cases > 2 * best->cases)
			best->closeness = CLOSENESS_CASE;
	} else if (best->closeness < CLOSENESS_OTHER) {
		*best = other.best;
		best->closeness = CLOSENESS_OTHER;
	}
	return 0;
}

/* A pattern with a gap in it stands for a thought, which has other wordings than the key's. */
static void try_words_of(struct search *search, const char *source)
{
	const struct reply *reply = &search->marker->reply;
	const char *text = reply->forms[FORM_PLAIN].text.data;

	if (!strstr(source, ".{") && !strstr(source, ".*") && !strstr(source, ".+"))
		return;
	for (size_t len; *source && !search->best.closeness; source += len ? len : 1) {
		const char *at = text;
		char word[32];

		source += *source == '\\' && source[1] ? 2 : 0;
		for (len = 0; is_letter(source[len]) && len < sizeof(word) - 1; len++)
			word[len] = source[len];
		word[len] = '\0';
		while (len >= 3 && (at = strcasestr(at, word)) && at > text && is_alnum(at[-1]))
			at++;
		if (len >= 3 && at && !is_listed(word, len, "the and not are for its"))
			search->best =
				(struct hit){ CLOSENESS_PARTLY,
					      reply_statement_at(reply, (size_t)(at - text)),
					      { (size_t)(at - text), (size_t)(at - text) + len } };
		if (!*source)
			break;
	}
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

/* The parts of `any` are one fact in different words. Where only its name was found, a number
 * beside that should be its own. */
static void check_other_parts(struct search *search, const struct hit *hits)
{
	struct hit *best = &search->best;

	for (size_t i = 0; i < search->rule->part_count && !best->rival.end; i++)
		if (!hit_holds(&hits[i]) && search->rule->parts[i].kind == RULE_NUMBER &&
		    !best->number.end && best->statement != NO_STATEMENT)
			best->rival =
				rivals_look_alike(search, &search->rule->parts[i], best->statement);
}

static bool is_better(const struct hit *a, const struct hit *b)
{
	return a->closeness > b->closeness ||
	       (a->closeness == b->closeness && b->rival.end && !a->rival.end);
}

/* `any` is as good as its best part, and `all` as its worst. */
static int search_parts(struct search *search, struct err *err)
{
	struct hit *hits = xcalloc(search->rule->part_count, sizeof(*hits));
	bool all = search->rule->kind == RULE_ALL;
	struct span rival = { 0 };
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < search->rule->part_count; i++) {
		struct search part = { search->marker, search->key, &search->rule->parts[i],
				       search->role };

		rc = search_rule(&part, err);
		hits[i] = part.best;
		search->denied |= part.denied;
		if (i == 0 ||
		    (all ? is_better(&search->best, &hits[i]) : is_better(&hits[i], &search->best)))
			search->best = hits[i];
		rival = rival.end ? rival : hits[i].rival;
		if (all && !hit_holds(&search->best))
			break;
	}
	if (all)
		search->best.rival = rival;
	else if (rc == 0 && search->role == ROLE_FACT && hit_holds(&search->best))
		check_other_parts(search, hits);
	free(hits);
	return rc;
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
	for (size_t i = 0; rule->kind == RULE_MATCH && i < rule->pattern_count; i++)
		try_words_of(search, rule->patterns[i].source);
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

	finding->decision = hit_holds(hit) ? DECISION_FOUND : DECISION_MISSED;
	finding->doubtful = outcomes[hit->closeness].doubtful;
	finding->note =
		hit->closeness == CLOSENESS_UNSURE ? hit->doubt : outcomes[hit->closeness].note;
	/* To deny an overclaim, or to use its words for something else, is no near thing. */
	if (finding->role == ROLE_OVERCLAIM && hit->closeness != CLOSENESS_GUESS &&
	    hit->closeness != CLOSENESS_COLLISION && hit->closeness != CLOSENESS_UNSURE)
		finding->doubtful = false;
	if (hit->closeness == CLOSENESS_TOPIC)
		finding->note = arena_format(
			marking->arena, "the reply mentions \"%.*s\" but does not state the fact",
			(int)(hit->words.end - hit->words.start), plain + hit->words.start);
	if (hit_holds(hit) && hit->rival.end) {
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
		if (search.denied && entry->role == ROLE_FACT &&
		    search.best.closeness > CLOSENESS_UNSURE) {
			search.best.closeness = CLOSENESS_UNSURE;
			search.best.doubt = "the reply also denies it";
		}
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
