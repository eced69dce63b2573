/* play.h: finds the script's next step for a conversation. */
#ifndef HARNESS_SCRIPTED_MODEL_PLAY_H
#define HARNESS_SCRIPTED_MODEL_PLAY_H

#include "harness/scripted_model/conversation.h"
#include "harness/scripted_model/script.h"

struct choice {
	size_t rule, step;                /* from 1 */
	const struct script_fault *fault; /* or else */
	const struct script_reply *reply;
};

/* Counts the faults that it meets, so only one thread may call it at a time. Fails when no rule
 * fits. */
int play_choose(struct script *script, const struct conversation *conversation,
		struct choice *choice, struct err *err);

/* Words a step for this agent. `serial` makes the ids unique. */
void play_reply(const struct script_reply *step, const struct conversation *conversation,
		unsigned long serial, struct model_reply *reply);
void model_reply_release(struct model_reply *reply);

#endif
