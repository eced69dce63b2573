/* Reads Claude Code's stream-json. Decisions rest on fields, not on wording. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/agents/model_name.h"
#include "harness/mcp/mcp.h"

/* The first row that fits a failed result, or an error in place of a reply, gives the outcome. */
static const struct {
	const char *field, *value;
	enum outcome outcome;
} failures[] = {
	{ "stop_reason", "refusal", OUTCOME_REFUSED },
	{ "subtype", "error_max_turns", OUTCOME_TURN_LIMIT },
	{ "subtype", "error_max_budget_usd", OUTCOME_COST_LIMIT },
	{ "api_error", "usage_limit_reached", OUTCOME_USAGE_LIMIT },
	{ "api_error", "max_output_tokens", OUTCOME_NO_ANSWER },
	{ "terminal_reason", "aborted_tools", OUTCOME_INTERRUPTED },
	{ "terminal_reason", "aborted_streaming", OUTCOME_INTERRUPTED },
	{ "error", "authentication_failed", OUTCOME_AUTH_FAILED },
	{ "error", "billing_error", OUTCOME_AUTH_FAILED },
	{ "error", "model_not_found", OUTCOME_SETUP_BROKEN },
	{ "error", "context_cut", OUTCOME_SETUP_BROKEN },
	{ "error", "tool_use_failed", OUTCOME_NO_ANSWER },
};

static enum outcome failure_of(const cJSON *event)
{
	for (size_t i = 0; i < COUNT(failures); i++)
		if (json_is(event, failures[i].field, failures[i].value))
			return failures[i].outcome;
	return OUTCOME_NONE;
}

/* A CLI passes over a tool whose name or schema it cannot send. */
static void name_dropped(struct transcript *t, const cJSON *offered,
			 const struct mcp_server *server, struct prepared_server *probed)
{
	struct strvec seen = STRVEC_INIT;
	struct buf names = BUF_INIT;
	const cJSON *item;

	cJSON_ArrayForEach (item, probed->listed) {
		char *name = mcp_tool_name(server->name, item->valuestring);

		if (!json_list_has(offered, name) || list_has(seen.v, name)) {
			buf_separate(&names, ", ");
			buf_adds(&names, item->valuestring);
		}
		strvec_take(&seen, name);
	}
	transcript_flag(t, "tools_dropped", "%s: %s", server->name, names.data);
	if (!probed->told_dropped)
		log_warn(
			"the agent does not offer the model these tools of the MCP server '%s': %s",
			server->name, names.data);
	probed->told_dropped = true;
	buf_release(&names);
	strvec_release(&seen);
}

/* A server that was not probed must have some tool. */
static void check_server(struct transcript *t, const cJSON *init, const struct mcp_server *server,
			 struct prepared_server *probed)
{
	int tools = 0, wanted = probed->listed ? cJSON_GetArraySize(probed->listed) : 1;
	char *prefix = mcp_tool_name(server->name, "");
	const cJSON *item;
	bool listed = false;

	cJSON_ArrayForEach (item, json_get(init, "mcp_servers"))
		listed |= json_is(item, "name", server->name);
	cJSON_ArrayForEach (item, json_get(init, "tools"))
		tools += cJSON_IsString(item) && text_starts(item->valuestring, prefix);
	if (!listed)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the agent lacks the MCP server '%s'", server->name);
	else if (wanted && !tools)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the agent has none of the tools of the MCP server '%s'",
				       server->name);
	else if (tools < wanted)
		name_dropped(t, json_get(init, "tools"), server, probed);
	free(prefix);
}

static void check_init(struct transcript *t, const cJSON *init)
{
	const char *model = json_text(init, "model");
	const cJSON *item;

	for (const char *const *name = LIST("mcp_server_errors", "plugin_errors"); *name; name++)
		cJSON_ArrayForEach (item, json_get(init, *name))
			transcript_set_outcome(t, OUTCOME_SETUP_BROKEN, "%s",
					       json_text_or(item, "message", *name));
	cJSON_ArrayForEach (item, json_get(init, "mcp_servers"))
		if (!json_is(item, "status", "connected"))
			transcript_set_outcome(t, OUTCOME_SETUP_BROKEN, "the MCP server '%s' is %s",
					       json_text_or(item, "name", ""),
					       json_text_or(item, "status", "not connected"));
	if (!t->prepared)
		return;
	for (size_t i = 0; i < t->prepared->setup->server_count; i++)
		check_server(t, init, &t->prepared->setup->servers[i], &t->prepared->servers[i]);
	if (model && t->prepared->agent.model && !model_name_fits(t->prepared->agent.model, model))
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN, "the agent's model is %s, not %s",
				       model, t->prepared->agent.model);
}

/* A later init event starts a turn that a background task caused, and offers nothing new. */
static void read_init(struct transcript *t, const cJSON *init)
{
	cJSON *offered;
	const cJSON *item;

	transcript_begin(t);
	if (t->offered.len)
		return;
	offered = mem_need(cJSON_CreateObject());
	for (const char *const *name = LIST("tools", "skills", "mcp_servers"); *name; name++) {
		cJSON *list = json_add_array(offered, *name);

		cJSON_ArrayForEach (item, json_get(init, *name))
			json_add_text(list, NULL, json_text_or(item, "name", item->valuestring));
	}
	json_print(&t->offered, offered);
	buf_adds(&t->model, json_text_or(init, "model", ""));
	check_init(t, init);
	cJSON_Delete(offered);
}

/* Status 2 is a hook's way to block a call. A shell says 126 or 127 for what it cannot run. */
static void read_hook(struct transcript *t, const cJSON *event)
{
	const char *name = json_text(event, "hook_name"), *said = json_text_or(event, "stderr", "");
	double status = json_number(event, "exit_code");

	if (!t->prepared->kit.skill_count && !t->prepared->kit.plugin_count)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "a hook that is not the study's ran: %s", name);
	else if (status == 126 || status == 127)
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the hook %s cannot run in the sandbox: %s", name, said);
	else if (json_is(event, "outcome", "error") && status != 2)
		transcript_flag(t, "hook_failed", "%s: %s", name, said);
}

static void read_system(struct transcript *t, const cJSON *event)
{
	if (json_is(event, "subtype", "init")) {
		read_init(t, event);
	} else if (json_is(event, "subtype", "api_retry")) {
		transcript_retry(t, json_text_or(event, "error", "unknown"));
	} else if (t->prepared && json_text(event, "hook_name")) {
		read_hook(t, event);
	}
}

/* Appends a content field, which is text or a list of blocks. */
static void add_content(struct buf *out, const cJSON *content)
{
	const cJSON *block;

	if (cJSON_IsString(content))
		buf_adds(out, content->valuestring);
	cJSON_ArrayForEach (block, content) {
		buf_separate(out, "\n");
		if (json_text(block, "text"))
			buf_adds(out, json_text(block, "text"));
		else if (json_is(block, "type", "image"))
			buf_adds(out, "[an image]");
		else
			json_print(out, block);
	}
}

static void read_block(struct transcript *t, struct step step, const cJSON *block)
{
	struct buf text = BUF_INIT;

	if (json_is(block, "type", "text") || json_is(block, "type", "thinking")) {
		step.kind = json_text(block, "type");
		step.text = json_text_or(block, step.kind, "");
	} else if (json_is(block, "type", "tool_use") ||
		   json_is(block, "type", "server_tool_use")) {
		step.kind = "call";
		step.call = json_text(block, "id");
		step.tool = json_text(block, "name");
		if (json_get(block, "input"))
			json_print(&text, json_get(block, "input"));
		step.text = text.data;
	}
	if (step.kind)
		transcript_step(t, step);
	buf_release(&text);
}

static struct tokens tokens_in(const cJSON *usage)
{
	return (struct tokens){ .input = json_number(usage, "input_tokens"),
				.output = json_number(usage, "output_tokens"),
				.cache_read = json_number(usage, "cache_read_input_tokens"),
				.cache_write = json_number(usage, "cache_creation_input_tokens") };
}

static void read_assistant(struct transcript *t, const cJSON *event)
{
	const cJSON *message = json_get(event, "message"), *block;
	struct step step = { .message = json_text(message, "id"),
			     .model = json_text(message, "model"),
			     .parent = json_text(event, "parent_tool_use_id") };
	enum outcome failure = failure_of(event);

	if (!text_same(step.model, "<synthetic>")) {
		cJSON_ArrayForEach (block, json_get(message, "content"))
			read_block(t, step, block);
		if (json_text(message, "content")) {
			step.kind = "text";
			step.text = json_text(message, "content");
			transcript_step(t, step);
		}
		transcript_tokens(t, step.message, tokens_in(json_get(message, "usage")));
	} else if (failure && !outcome_counts(failure)) {
		/* The CLI's own words. Other errors may yet be overcome; the result will tell. */
		struct buf text = BUF_INIT;

		add_content(&text, json_get(message, "content"));
		transcript_set_outcome(t, failure, "%s", text.data);
		buf_release(&text);
	}
}

static void read_user(struct transcript *t, const cJSON *event)
{
	const char *parent = json_text(event, "parent_tool_use_id");
	const cJSON *block;

	/* After an output limit or a cut stream, the CLI asks for the rest of the reply. */
	if (!parent)
		transcript_cut_off(t, json_true(event, "isSynthetic") &&
					      !json_get(event, "refused_message_id"));
	cJSON_ArrayForEach (block, json_get(json_get(event, "message"), "content")) {
		bool is_result = json_is(block, "type", "tool_result");
		struct buf text = BUF_INIT;

		add_content(&text, json_get(block, is_result ? "content" : "text"));
		transcript_step(t, (struct step){ .kind = is_result ? "result" : "prompt",
						  .parent = parent,
						  .call = json_text(block, "tool_use_id"),
						  .is_error = json_true(block, "is_error"),
						  .text = text.data });
		buf_release(&text);
	}
}

/* modelUsage is cumulative and includes subagents; `usage` is neither, and only a fallback. */
static double tokens(const cJSON *result, const char *by_model, const char *in_usage)
{
	const cJSON *models = json_get(result, "modelUsage"), *model;
	double sum = 0;

	if (!models || !models->child)
		return json_number(json_get(result, "usage"), in_usage);
	cJSON_ArrayForEach (model, models)
		sum += json_number(model, by_model);
	return sum;
}

static void read_usage(struct transcript *t, const cJSON *result)
{
	struct ending *end = &t->end;
	const cJSON *denial, *model;

	end->cost_usd = json_number(result, "total_cost_usd");
	/* The CLI makes up a price for a model that it does not know. */
	cJSON_ArrayForEach (model, json_get(result, "modelUsage"))
		if (json_is(model, "costBasis", "unknown"))
			end->cost_usd = NAN;
	end->turns = json_number(result, "num_turns");
	end->input_tokens = tokens(result, "inputTokens", "input_tokens");
	end->output_tokens = tokens(result, "outputTokens", "output_tokens");
	end->cache_read_tokens = tokens(result, "cacheReadInputTokens", "cache_read_input_tokens");
	end->cache_write_tokens =
		tokens(result, "cacheCreationInputTokens", "cache_creation_input_tokens");
	cJSON_ArrayForEach (denial, json_get(result, "permission_denials"))
		transcript_flag(t, "denied", "%s (%s)", json_text_or(denial, "tool_name", "a tool"),
				json_text_or(denial, "tool_use_id", "no id"));
}

static bool is_rejection(const cJSON *result, double status)
{
	return json_is(result, "terminal_reason", "prompt_too_long") ||
	       json_is(result, "terminal_reason", "blocking_limit") || status == 400 ||
	       status == 413 || status == 422;
}

static enum outcome other_failure(const cJSON *result, double status)
{
	if (status == 401 || status == 403)
		return OUTCOME_AUTH_FAILED;
	if (status > 0 || json_is(result, "subtype", "success") ||
	    json_is(result, "terminal_reason", "api_error"))
		return OUTCOME_PROVIDER_ERROR;
	return OUTCOME_CRASHED;
}

static void read_failure(struct transcript *t, const cJSON *result)
{
	const char *first_error =
		cJSON_GetStringValue(cJSON_GetArrayItem(json_get(result, "errors"), 0));
	const char *why = json_text_or(result, "result", first_error);
	double status = json_number(result, "api_error_status");
	enum outcome outcome = failure_of(result);

	if (!why)
		why = json_text_or(result, "subtype", "it failed");
	if (json_is(result, "stop_reason", "end_turn"))
		transcript_final_reply(t);
	if (outcome)
		transcript_set_outcome(t, outcome, "%s", why);
	else if (!t->outcome && is_rejection(result, status))
		transcript_rejected(t, why);
	else
		transcript_set_outcome(t, other_failure(result, status), "%s", why);
}

static void read_result(struct transcript *t, const cJSON *result)
{
	const char *subtype = json_text_or(result, "subtype", "success");
	const char *text = json_text_or(result, "result", "");

	read_usage(t, result);
	transcript_result(t);
	if (json_true(result, "is_error") || strcmp(subtype, "success") != 0 ||
	    json_is(result, "stop_reason", "refusal")) {
		read_failure(t, result);
	} else if (t->end.turns == 0 && !t->turns) {
		transcript_set_outcome(
			t, OUTCOME_SETUP_BROKEN,
			"the prompt never reached the model; was it read as a command?");
	} else {
		if (!t->answer.last.text.len && !t->answer.best.len)
			transcript_plain(t, text, strlen(text));
		transcript_set_outcome(t, OUTCOME_ANSWERED, "answered");
	}
}

static void read_limit(struct transcript *t, const cJSON *limit)
{
	t->extra_usage |= json_true(limit, "isUsingOverage");
	if (json_is(limit, "status", "rejected") || json_true(limit, "isUsingOverage"))
		t->resets_at = json_number(limit, "resetsAt");
}

void stream_json_event(struct transcript *t, const cJSON *event)
{
	if (json_is(event, "type", "system"))
		read_system(t, event);
	else if (json_is(event, "type", "assistant"))
		read_assistant(t, event);
	else if (json_is(event, "type", "user"))
		read_user(t, event);
	else if (json_is(event, "type", "result"))
		read_result(t, event);
	else if (json_is(event, "type", "rate_limit_event"))
		read_limit(t, json_get(event, "rate_limit_info"));
	else if (json_is(event, "type", "stream_event")) /* a reply's last piece has its output */
		transcript_tokens(t, json_text(event, "api_message_id"),
				  tokens_in(json_get(json_get(event, "event"), "usage")));
}

bool stream_json_is_fragment(const char *line)
{
	static const char start[] = "{\"type\":\"stream_event\",\"event\":{\"type\":\"";

	return text_starts(line, start) && !text_starts(line + strlen(start), "message_delta");
}
