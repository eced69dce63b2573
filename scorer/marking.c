#include "scorer/marking.h"

#include <string.h>

#include "core/store/db.h"
#include "scorer/facts/facts.h"
#include "scorer/match/match.h"
#include "scorer/submission/submission.h"

static const struct decider *const deciders[ENTRY_KINDS] = {
	[ENTRY_PROSE] = &prose_decider, [ENTRY_FIELD] = &field_decider,
	[ENTRY_JUDGE] = &judge_decider, [ENTRY_CALL] = &call_decider,
	[ENTRY_FILE] = &file_decider,   [ENTRY_RUN] = &run_decider,
	[ENTRY_REGEX] = &regex_decider, [ENTRY_CATEGORY] = &category_decider,
};

struct answer answer_of_reply(struct marker *marker, const char *reply, size_t len)
{
	return (struct answer){ .reply = reply, .reply_len = len, .marker = marker };
}

bool marking_runs_programs(const struct key *key)
{
	for (enum entry_kind kind = 0; kind < ENTRY_KINDS; kind++)
		if (key->has_kind[kind] && deciders[kind]->runs_programs)
			return true;
	return false;
}

/* Decides those of the entries that are of one kind. The mark has a finding for each entry. */
static int decide_kind(struct marking *marking, enum entry_kind kind, const struct entry *entries,
		       struct mark *mark, struct err *err)
{
	const struct decider *decider = deciders[kind];
	int rc = decider->begin ? decider->begin(marking, err) : 0;

	for (size_t i = 0; rc == 0 && i < mark->finding_count; i++) {
		if (entries[i].kind != kind)
			continue;
		mark->findings[i].decision = DECISION_MISSED;
		rc = decider->decide(marking, &entries[i], &mark->findings[i], err);
	}
	if (decider->end)
		decider->end(marking);
	return rc;
}

static struct finding undecided(struct arena *arena, const struct entry *entry)
{
	return (struct finding){ .role = entry->role,
				 .id = arena_strdup(arena, entry->id),
				 .kind = entry->kind,
				 .weight = entry->weight,
				 .decision = DECISION_PENDING };
}

/* The length of the terminal's escape sequence that starts the text. */
static size_t escape_length(const char *text, size_t len)
{
	size_t at = 2;

	if (len > 2 && text[1] == '[') {
		while (at < len && text[at] >= ' ' && text[at] < '@')
			at++;
	} else if (len > 2 && text[1] == ']') {
		while (at + 1 < len && !strchr("\a\n", text[at]) && text[at - 1] != '\033')
			at++;
	} else if (len < 3 || text[1] != '(') {
		return 1;
	}
	return at < len ? at + 1 : len;
}

/* Gives the marker the reply, without a terminal's colours. `plain` is the answer with that text.
 */
static int read_reply(const struct key *key, const struct answer *answer, struct answer *plain,
		      struct err *err)
{
	struct source_map *map = &answer->marker->uncoloured;
	const char *text = answer->reply, *escape;
	size_t at = 0, len = answer->reply_len;

	*plain = *answer;
	source_map_clear(map);
	while (len <= REPLY_MAX_BYTES && at < len &&
	       (escape = memchr(text + at, '\033', len - at))) {
		source_map_copy(map, text, at, (size_t)(escape - text));
		at = (size_t)(escape - text);
		at += escape_length(escape, len - at);
	}
	if (at) {
		source_map_copy(map, text, at, len);
		plain->reply = map->text.data;
		plain->reply_len = map->text.len;
	}
	return marker_read(answer->marker, key->members.v, plain->reply, plain->reply_len, err);
}

static void restore_places(const struct marker *marker, struct mark *mark)
{
	for (struct finding *f = mark->findings; f < mark->findings + mark->finding_count; f++)
		if (marker->uncoloured.count && f->statement.end) {
			f->words = source_map_origin(&marker->uncoloured, f->words);
			f->statement = source_map_origin(&marker->uncoloured, f->statement);
		}
}

/* With no footer to tell, the last message is the answer, though it may only say "Done." */
static int doubt_closing_remark(const struct key *key, const struct answer *answer,
				struct arena *arena, struct mark *mark, struct err *err)
{
	struct rows rows =
		db_query(answer->db, "marks/text_before_last", ARGS(DB_INT("run", answer->run)));
	const char *text = rows_next(&rows) ? rows_text(&rows, "text") : NULL;
	struct answer earlier = answer_of_reply(answer->marker, text, text ? strlen(text) : 0);
	struct mark other = { 0 };
	struct err too_slow;

	if (text && mark_kinds(key, KIND_BIT(ENTRY_PROSE), &earlier, arena, &other, &too_slow) < 0)
		other.finding_count = 0;
	for (size_t i = 0; i < other.finding_count; i++) {
		struct finding *finding = &mark->findings[i];

		if (is_found(&other.findings[i]) && finding->decision == DECISION_MISSED &&
		    finding->role == ROLE_FACT) {
			finding->doubtful = true;
			finding->note =
				"it is in the message before the last, which is not the answer";
		}
	}
	mark_tally(mark);
	return rows_end(&rows, err);
}

int mark_kinds(const struct key *key, unsigned kinds, const struct answer *answer,
	       struct arena *arena, struct mark *mark, struct err *err)
{
	struct answer plain;
	struct marking marking = { .answer = &plain, .key = key, .arena = arena };

	if (read_reply(key, answer, &plain, err) < 0)
		return -1;
	*mark = (struct mark){
		.confidence = answer->marker->reply.footer.confidence,
		.findings = arena_alloc(arena, key->entry_count, sizeof(*mark->findings)),
		.finding_count = key->entry_count,
		.reading = answer->last_reading,
	};
	for (size_t i = 0; i < key->entry_count; i++)
		mark->findings[i] = undecided(arena, &key->entries[i]);
	for (enum entry_kind kind = 0; kind < ENTRY_KINDS; kind++) {
		/* While the mark waits, what later entries showed would be lost. */
		if (!key->has_kind[kind] || !(kinds & KIND_BIT(kind)) ||
		    (answer->db && mark_pending(mark)))
			continue;
		if (decide_kind(&marking, kind, key->entries, mark, err) < 0)
			return -1;
	}
	mark->summary = marking.summary;
	restore_places(answer->marker, mark);
	mark_tally(mark);
	if (answer->db && key->has_kind[ENTRY_PROSE] && mark->facts_found < mark->facts &&
	    !answer->marker->reply.footer.span.end)
		return doubt_closing_remark(key, answer, arena, mark, err);
	return 0;
}

int mark_answer(const struct key *key, const struct answer *answer, struct arena *arena,
		struct mark *mark, struct err *err)
{
	return mark_kinds(key, ~0U, answer, arena, mark, err);
}

int mark_entry(const struct key *key, const struct entry *entry, const struct answer *answer,
	       struct arena *arena, struct finding *finding, struct err *err)
{
	struct answer plain;
	struct marking marking = { .answer = &plain, .key = key, .arena = arena };
	struct mark mark = { .findings = finding, .finding_count = 1 };

	*finding = undecided(arena, entry);
	if (read_reply(key, answer, &plain, err) < 0 ||
	    decide_kind(&marking, entry->kind, entry, &mark, err) < 0)
		return -1;
	restore_places(answer->marker, &mark);
	return 0;
}
