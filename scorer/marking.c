#include "scorer/marking.h"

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

int mark_kinds(const struct key *key, unsigned kinds, const struct answer *answer,
	       struct arena *arena, struct mark *mark, struct err *err)
{
	struct marking marking = { .answer = answer, .key = key, .arena = arena };

	if (marker_read(answer->marker, key->members.v, answer->reply, answer->reply_len, err) < 0)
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
	mark_tally(mark);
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
	struct marking marking = { .answer = answer, .key = key, .arena = arena };
	struct mark mark = { .findings = finding, .finding_count = 1 };

	*finding = undecided(arena, entry);
	if (marker_read(answer->marker, key->members.v, answer->reply, answer->reply_len, err) < 0)
		return -1;
	return decide_kind(&marking, entry->kind, entry, &mark, err);
}
