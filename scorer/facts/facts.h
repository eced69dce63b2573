/* facts.h: the deciders for what is not prose. docs/facts.md has their rules. */
#ifndef SCORER_FACTS_FACTS_H
#define SCORER_FACTS_FACTS_H

#include "scorer/decider.h"

extern const struct decider field_decider; /* a member of the footer has the value */
extern const struct decider file_decider;  /* the final folder has the file, which meets any rule */
extern const struct decider run_decider;   /* a command exits with 0 in a copy of that folder */
extern const struct decider call_decider;  /* the run made so many calls of a tool */
extern const struct decider regex_decider; /* a text of the run has so many matches */
extern const struct decider judge_decider; /* a person or the judge has read it in the reply */

/* How the note of a finding starts when it is the judge's. */
#define NOTE_MODEL_LABELLED "model-labelled"

/* Why an entry is pending for a reply on its own. */
#define NOTE_NO_RUN "only a run can show it"

/* The entry at a path of the final folder, or NULL. Without the question's files, a path that was
 * not changed is not `known`. */
const struct tree_entry *folder_find(const struct folder *folder, const char *path, bool *known);

/* Appends what a reader needs beside the reply, for the key's facts `by: judge`. */
int material_add(struct db *db, long long run, const struct key *key, struct buf *out,
		 struct err *err);

/* Makes a miss doubtful if the store has only a part of what the run changed. */
void folder_doubt(const struct folder *folder, struct arena *arena, struct finding *finding);

#endif
