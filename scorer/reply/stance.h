/* stance.h: whether a reply asserts the words at some place, or denies, hedges or disowns them.
 * Statements are looked at only when asked about, and the last one is remembered. */
#ifndef SCORER_REPLY_STANCE_H
#define SCORER_REPLY_STANCE_H

#include "scorer/reply/words.h"

/* Start from a zeroed one. */
struct stances {
	struct reply *reply;
	size_t statement;
	struct words words; /* of that statement */
	struct words other;
};

/* Call it after each reply_read. */
void stances_reset(struct stances *stances, struct reply *reply);
void stances_release(struct stances *stances);

/* The words of a statement, with their stances. They last until another is asked for. */
const struct words *stances_words(struct stances *stances, size_t index);

/* The stances toward a mention. A denial or a doubt from within the mention does not count. */
unsigned stance_toward(struct stances *stances, size_t statement, struct span mention);

/* Whether the next sentence disowns this one: "I could not recover it." */
bool stance_disowned(struct stances *stances, size_t statement);

#endif
