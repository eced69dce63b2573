#include "harness/agents/builtin/service.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/http_client.h"
#include "core/util/text.h"

/* Waits here count as the run's time, so long ones are left to the harness. */
#define RETRIES 2
#define FIRST_WAIT 0.5
#define LONGEST_WAIT 60

#define PASSING "server_error" /* the one failure that is retried */

static bool is_coded(const cJSON *error, const char *code)
{
	return json_is(error, "code", code) || json_is(error, "type", code);
}

static bool is_unpaid(long status, const cJSON *error)
{
	return status == 402 || is_coded(error, "insufficient_quota") ||
	       strstr(json_text_or(error, "message", ""), "credit balance");
}

/* When the service will take requests again, if it says that this is not soon. Otherwise 0. */
static double limit_end(const struct http_response *response, const cJSON *error)
{
	const char *status = http_header(response, "anthropic-ratelimit-unified-status");
	const char *reset = http_header(response, "anthropic-ratelimit-unified-reset");
	double wait = http_retry_after(response), time;

	if (text_same(status, "rejected") && reset && text_number(reset, &time))
		return time;
	if (is_coded(error, "usage_limit_reached"))
		return json_number(error, "resets_at");
	return wait > LONGEST_WAIT ? ceil(clock_now() + wait) : 0;
}

static void tell_limit(double end)
{
	cJSON *event = event_new("rate_limit_event", NULL);
	cJSON *info = json_add_object(event, "rate_limit_info");

	json_add_text(info, "status", "rejected");
	json_add_number(info, "resetsAt", end);
	event_emit(event);
}

static void explain(const struct http_response *response, const cJSON *body, struct halt *halt)
{
	const cJSON *error =
		json_get(cJSON_IsArray(body) ? body->child : body, "error"); /* as Gemini has it */
	const char *field = "error", *value = "invalid_request";
	double end = limit_end(response, error);
	long status = halt->status = response->status;

	if (end != 0) {
		tell_limit(end);
		field = "api_error";
		value = "usage_limit_reached";
	} else if (is_coded(error,
			    "exceed_context_size_error")) { /* llama.cpp, whatever its status */
		field = "terminal_reason";
		value = "prompt_too_long";
	} else if (is_coded(error, "rate_limit_exceeded")) { /* Groq, as a 413 */
		halt->status = 429;
		value = PASSING;
	} else if (is_coded(error,
			    "tool_use_failed")) { /* Groq, for a call that the model garbled */
		value = "tool_use_failed";
	} else if (is_unpaid(status, error)) {
		value = "billing_error";
	} else if (status == 401 || status == 403) {
		value = "authentication_failed";
	} else if (status == 404) {
		value = "model_not_found";
	} else if (status == 200 || status == 408 || status == 409 || status == 429 ||
		   status >= 500) {
		value = PASSING;
	}
	halt_set(halt, field, value, "status %ld%s: %.800s%s", status,
		 status == 200 ? " without a reply" : "",
		 json_text_or(error, "message", response->body.data),
		 strstr(response->body.data, "/v1/responses") ? " Give the agent `api: responses`."
							      : "");
}

/* On NULL, *wait is what the service asks for, or -1. */
static cJSON *try_once(const struct wire *wire, const struct http_request *request, double *wait,
		       struct halt *halt)
{
	struct http_response response = HTTP_RESPONSE_INIT;
	cJSON *body = NULL, *reply = NULL;
	struct err err;

	*halt = (struct halt){ 0 };
	if (signals_check(&err) < 0 || http_send(request, &response, &err) < 0) {
		if (err.code == ERR_INTERRUPTED)
			halt_set(halt, "terminal_reason", "aborted_streaming", "interrupted");
		else
			halt_set(halt, "error", PASSING, "%.800s", err.msg);
	} else {
		body = json_parse_exact(response.body.data, response.body.len);
		reply = response.status == 200 ? wire->reply(body) : NULL;
		if (!reply)
			explain(&response, body, halt);
	}
	*wait = http_retry_after(&response);
	http_response_release(&response);
	cJSON_Delete(body);
	return reply;
}

static cJSON *keep_trying(const struct wire *wire, const struct http_request *request,
			  struct halt *halt)
{
	for (int retries = 0;; retries++) {
		double wait;
		cJSON *reply = try_once(wire, request, &wait, halt), *event;

		if (reply || retries == RETRIES || !text_same(halt->value, PASSING))
			return reply;
		wait = wait < 0 ? FIRST_WAIT * (1 << retries) : fmin(wait, LONGEST_WAIT);
		event = event_new("system", "api_retry");
		json_add_text(event, "error", halt->text);
		json_add_number(event, "retry_delay_ms", wait * 1000);
		event_emit(event);
		for (double end = clock_awake() + wait;
		     clock_awake() < end && !signals_interrupts();)
			clock_sleep(end - clock_awake());
	}
}

static cJSON *ask(const struct conversation *conversation, const char *key, struct halt *halt)
{
	const cJSON *config = conversation->config;
	const struct wire *wire = json_is(config, "api", "openai")      ? &wire_openai
				  : json_is(config, "api", "responses") ? &wire_responses
									: &wire_anthropic;
	char *base = xstrdup(json_text(config, "url")), *url;
	cJSON *request = wire->request(conversation), *reply;
	struct strvec headers = STRVEC_INIT;
	struct buf body = BUF_INIT;

	while (text_ends(base, "/"))
		base[strlen(base) - 1] = '\0';
	url = wire->url(base);
	strvec_push(&headers, "Content-Type: application/json");
	wire->headers(key, &headers);
	json_print(&body, request);
	reply = keep_trying(wire,
			    &(struct http_request){
				    .url = url,
				    .headers = headers.v,
				    .body = body.data,
				    .seconds = fmax(json_number(config, "request_seconds"), 0),
			    },
			    halt);
	buf_release(&body);
	strvec_release(&headers);
	cJSON_Delete(request);
	free(url);
	free(base);
	return reply;
}

/* Mistral refuses one name for the reply's budget, Ollama ignores it, and OpenAI asks for it. */
cJSON *service_ask(struct conversation *conversation, const char *key, struct halt *halt)
{
	cJSON *reply = ask(conversation, key, halt);

	if (reply || conversation->counts_completion || halt->status != 400 ||
	    !strstr(halt->text, "'max_completion_tokens' instead"))
		return reply;
	conversation->counts_completion = true;
	return ask(conversation, key, halt);
}
