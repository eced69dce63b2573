/* marking.h: from an answer and a key to a mark. Each entry of the key goes to the decider for
 * its kind (decider.h), and the grade follows from the findings. Nothing is stored here. */
#ifndef SCORER_MARKING_H
#define SCORER_MARKING_H

#include "scorer/decider.h"
#include "scorer/match/marker.h"

/* Stored with each mark. Raise it when a change to the scorer can change a mark: runs are then
 * marked again, and their old marks stay. */
#define MARKER_EDITION 3

/* The findings and their texts live in the arena. The grade is GRADE_NONE if an entry
 * is pending. */
int mark_answer(const struct key *key, const struct answer *answer, struct arena *arena,
		struct mark *mark, struct err *err);

/* Decides only the entries of some kinds, given as KIND_BIT. The rest stay pending. */
int mark_kinds(const struct key *key, unsigned kinds, const struct answer *answer,
	       struct arena *arena, struct mark *mark, struct err *err);

/* Decides one entry only. */
int mark_entry(const struct key *key, const struct entry *entry, const struct answer *answer,
	       struct arena *arena, struct finding *finding, struct err *err);

/* A reply with no run behind it, which may hold any bytes. */
struct answer answer_of_reply(struct marker *marker, const char *reply, size_t len);

/* Whether any of the key's entries needs a sandbox. */
bool marking_runs_programs(const struct key *key);

#endif
