#include "harness/scripted_model/response.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/scripted_model/clouds.h"

#define FOR_EVER 1e6
#define RESET_SECONDS 3600

void response_json(struct response *response, int status, cJSON *body)
{
	response->status = status;
	strvec_push(&response->headers, "Content-Type: application/json");
	json_print(&response->body, body);
	cJSON_Delete(body);
}

void response_error(struct response *response, const struct api_format *api, int status,
		    const char *message)
{
	struct failure failure = { status, "http", message };

	response_json(response, status, api->fail(&failure, &response->headers));
}

static void add_extra_usage(struct strvec *headers)
{
	const char *limit = "anthropic-ratelimit-unified";

	strvec_pushf(headers, "%s-status: rejected", limit);
	strvec_pushf(headers, "%s-representative-claim: five_hour", limit);
	strvec_pushf(headers, "%s-reset: %.0f", limit, ceil(clock_now() + RESET_SECONDS));
	strvec_pushf(headers, "%s-overage-status: allowed", limit);
	strvec_pushf(headers, "%s-overage-in-use: true", limit);
}

static void answer_reply(struct response *response, const struct conversation *conversation,
			 const struct script_reply *step, unsigned long serial)
{
	struct strvec events = STRVEC_INIT;
	struct model_reply reply;

	play_reply(step, conversation, serial, &reply);
	response->wait = step->wait;
	response->pace = step->pace;
	if (step->extra_usage)
		add_extra_usage(&response->headers);
	if (conversation->stream) {
		response->status = 200;
		strvec_pushf(&response->headers, "Content-Type: %s",
			     conversation->on_bedrock ? "application/vnd.amazon.eventstream"
						      : "text/event-stream");
		conversation->api->stream(conversation, &reply, &events);
		for (size_t i = 0; i < events.n && !(response->broken && i == 2); i++)
			(conversation->on_bedrock ? cloud_add_bedrock_event
						  : buf_adds)(&response->body, events.v[i]);
	} else {
		response_json(response, 200, conversation->api->whole(conversation, &reply));
		if (response->broken)
			buf_set_len(&response->body, response->body.len / 2);
	}
	model_reply_release(&reply);
	strvec_release(&events);
}

static void answer_failure(struct response *response, const struct conversation *conversation,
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
		strvec_pushf(&response->headers, "Retry-After: %.0f", ceil(fault->retry_after));
	response_json(response, failure.status,
		      conversation->api->fail(&failure, &response->headers));
}

void response_step(struct response *response, const struct conversation *conversation,
		   const struct choice *choice, unsigned long serial)
{
	static const struct script_reply unfinished = { .say = "This reply is never finished." };
	const struct script_fault *fault = choice->fault;
	double seconds = fault && fault->seconds >= 0 ? fault->seconds : FOR_EVER;

	if (!fault) {
		answer_reply(response, conversation, choice->reply, serial);
	} else if (text_same(fault->kind, "hang")) {
		response->wait = seconds;
	} else if (text_same(fault->kind, "stall") || text_same(fault->kind, "cut")) {
		response->broken = true;
		response->stall = text_same(fault->kind, "stall") ? seconds : 0;
		answer_reply(response, conversation, &unfinished, serial);
	} else if (text_same(fault->kind, "garbage")) {
		response->status = 200;
		buf_adds(&response->body, fault->message ? fault->message : "Not a model's reply.");
	} else {
		answer_failure(response, conversation, fault);
	}
}

void response_release(struct response *response)
{
	strvec_release(&response->headers);
	buf_release(&response->body);
}
