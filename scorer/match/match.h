/* match.h: marks replies. Call marker_read for a reply, then marker_mark for each key. */
#ifndef SCORER_MATCH_MATCH_H
#define SCORER_MATCH_MATCH_H

#include "scorer/key/key.h"

/* Stored with each mark. Raise it when a change here can change a mark: runs are then marked
 * again, and their old marks stay. */
#define MARKER_EDITION 1

struct marker;

struct marker *marker_new(void);
void marker_free(struct marker *marker); /* NULL is harmless */

/* Borrows the text, which may hold any bytes, until the next call. */
int marker_read(struct marker *marker, const char *text, size_t len, struct err *err);

/* Findings and their texts live in the arena. A pattern that takes too long is ERR_INPUT, naming
 * its entry. Keys must last until the next marker_read. */
int marker_mark(struct marker *marker, const struct key *key, struct arena *arena,
		struct mark *mark, struct err *err);
int marker_decide(struct marker *marker, const struct key *key, const struct entry *entry,
		  struct arena *arena, struct finding *finding, struct err *err);

/* How the note of a finding starts when other values would pass its rule too. */
#define NOTE_RIVAL "the same rule also passes "

#endif
