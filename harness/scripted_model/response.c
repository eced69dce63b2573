#include "harness/scripted_model/response.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/text.h"

#define FOR_EVER 1e6
#define RESET_SECONDS 3600

void answer_json(struct answer *answer, int status, cJSON *body)
{
	answer->status = status;
	strvec_push(&answer->headers, "Content-Type: application/json");
	json_print(&answer->body, body);
	cJSON_Delete(body);
}

void answer_error(struct answer *answer, const struct dialect *dialect, int status,
		  const char *message)
{
	struct failure failure = { status, "http", message };

	answer_json(answer, status, dialect->fail(&failure, &answer->headers));
}

static void answer_reply(struct answer *answer, const struct talk *talk,
			 const struct script_reply *step, unsigned long serial)
{
	struct strvec events = STRVEC_INIT;
	struct reply reply;

	play_reply(step, talk, serial, &reply);
	answer->wait = step->wait;
	if (talk->stream) {
		answer->status = 200;
		strvec_push(&answer->headers, "Content-Type: text/event-stream");
		talk->dialect->stream(talk, &reply, &events);
		for (size_t i = 0; i < events.n && !(answer->broken && i == 2); i++)
			buf_adds(&answer->body, events.v[i]);
	} else {
		answer_json(answer, 200, talk->dialect->whole(talk, &reply));
		if (answer->broken)
			buf_set_len(&answer->body, answer->body.len / 2);
	}
	reply_release(&reply);
	strvec_release(&events);
}

static void answer_failure(struct answer *answer, const struct talk *talk,
			   const struct script_fault *fault)
{
	struct failure failure = { (int)fault->status, fault->kind, "A scripted fault." };

	if (text_same(fault->kind, "usage_limit")) {
		failure.status = 429;
		failure.message = "The usage limit has been reached.";
		failure.resets_at =
			ceil(clock_now() + (fault->seconds < 0 ? RESET_SECONDS : fault->seconds));
	} else if (text_same(fault->kind, "too_long")) {
		failure.status = 400;
		failure.message = "prompt is too long: 1000001 tokens > 1000000 maximum";
	}
	if (fault->message)
		failure.message = fault->message;
	if (fault->retry_after >= 0)
		strvec_pushf(&answer->headers, "Retry-After: %.0f", ceil(fault->retry_after));
	answer_json(answer, failure.status, talk->dialect->fail(&failure, &answer->headers));
}

void answer_step(struct answer *answer, const struct talk *talk, const struct choice *choice,
		 unsigned long serial)
{
	static const struct script_reply unfinished = { .say = "This reply is never finished." };
	const struct script_fault *fault = choice->fault;
	double seconds = fault && fault->seconds >= 0 ? fault->seconds : FOR_EVER;

	if (!fault) {
		answer_reply(answer, talk, choice->reply, serial);
	} else if (text_same(fault->kind, "hang")) {
		answer->wait = seconds;
	} else if (text_same(fault->kind, "stall") || text_same(fault->kind, "cut")) {
		answer->broken = true;
		answer->stall = text_same(fault->kind, "stall") ? seconds : 0;
		answer_reply(answer, talk, &unfinished, serial);
	} else if (text_same(fault->kind, "garbage")) {
		answer->status = 200;
		buf_adds(&answer->body, fault->message ? fault->message : "Not a model's reply.");
	} else {
		answer_failure(answer, talk, fault);
	}
}

void answer_release(struct answer *answer)
{
	strvec_release(&answer->headers);
	buf_release(&answer->body);
}
