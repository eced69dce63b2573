/* answer.h: picks a run's answer from among the model's replies, as they arrive.
 *
 * The answer is the last reply that has the footer. Where none has it, the answer is the last reply
 * that is not blank and was not caused by a background notification. Only two replies are held at
 * any time, so memory does not grow with the length of a run. */
#ifndef HARNESS_RUN_ANSWER_H
#define HARNESS_RUN_ANSWER_H

#include <stdbool.h>

#include "core/util/buf.h"

#define ANSWER_MAX_BYTES ((size_t)12 << 20)

struct candidate {
	struct buf text;
	bool unasked;  /* a background notification caused it, and not the prompt */
	bool calls;    /* it calls a tool */
	bool cut_off;  /* the next reply is the rest of this one */
	bool too_long; /* it passed ANSWER_MAX_BYTES, and its text was dropped */
};

struct answer {
	struct candidate last; /* the reply that is arriving */
	struct buf best;       /* the best of the replies before it */
	bool best_has_footer;
	const char *const *members; /* those that the question asks for, or NULL */
};

#define ANSWER_INIT ((struct answer){ .last.text = BUF_INIT, .best = BUF_INIT })

void answer_release(struct answer *answer);

void answer_begin_reply(struct answer *answer, bool unasked);

/* Add to the last reply: one of its blocks of text, or plain output. */
void answer_add_block(struct answer *answer, const char *text);
void answer_add_bytes(struct answer *answer, const char *bytes, size_t len);

/* True if the reply that would be the answer so far has the footer. */
bool answer_has_footer(const struct answer *answer);

/* After the last reply: returns the answer as valid UTF-8, or NULL if there is none. The text lasts
 * until answer_release. */
const char *answer_settle(struct answer *answer);

#endif
