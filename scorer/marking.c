#include "scorer/marking.h"

#include "scorer/match/match.h"
#include "scorer/submission/submission.h"

static const struct decider *const deciders[ENTRY_KINDS] = {
	[ENTRY_PROSE] = &prose_decider,
	[ENTRY_CATEGORY] = &category_decider,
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
		struct finding *finding = &mark->findings[i];

		if (entries[i].kind != kind)
			continue;
		*finding = (struct finding){ .role = entries[i].role,
					     .id = arena_strdup(marking->arena, entries[i].id) };
		rc = decider->decide(marking, &entries[i], finding, err);
	}
	if (decider->end)
		decider->end(marking);
	return rc;
}

int mark_answer(const struct key *key, const struct answer *answer, struct arena *arena,
		struct mark *mark, struct err *err)
{
	struct marking marking = { .answer = answer, .key = key, .arena = arena };

	if (marker_read(answer->marker, answer->reply, answer->reply_len, err) < 0)
		return -1;
	*mark = (struct mark){
		.confidence = answer->marker->reply.footer.confidence,
		.findings = arena_alloc(arena, key->entry_count, sizeof(*mark->findings)),
		.finding_count = key->entry_count,
	};
	for (enum entry_kind kind = 0; kind < ENTRY_KINDS; kind++)
		if (key->has_kind[kind] && decide_kind(&marking, kind, key->entries, mark, err) < 0)
			return -1;
	mark->summary = marking.summary;
	mark_tally(mark);
	return 0;
}

int mark_entry(const struct key *key, const struct entry *entry, const struct answer *answer,
	       struct arena *arena, struct finding *finding, struct err *err)
{
	struct marking marking = { .answer = answer, .key = key, .arena = arena };
	struct mark mark = { .findings = finding, .finding_count = 1 };

	if (marker_read(answer->marker, answer->reply, answer->reply_len, err) < 0)
		return -1;
	return decide_kind(&marking, entry->kind, entry, &mark, err);
}
