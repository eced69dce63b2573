/* Codex CLI, headless. Its stream tells neither what the model was offered nor where one reply
 * ends, and gives errors only in words. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "core/util/clock.h"
#include "core/util/embed.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/scripted_model/scripted_model.h"

#define DAY 86400

/* The first row whose words a failure holds gives the outcome; any other is the provider's. */
static const struct {
	const char *words;
	enum outcome outcome;
} failures[] = {
	{ "hit your usage limit", OUTCOME_USAGE_LIMIT },
	{ "Quota exceeded", OUTCOME_AUTH_FAILED },
	{ "status 401", OUTCOME_AUTH_FAILED },
	{ "provider auth command", OUTCOME_AUTH_FAILED }, /* it asks again only after a 401 */
	{ "status 402", OUTCOME_AUTH_FAILED },
	{ "status 403", OUTCOME_AUTH_FAILED },
	{ "status 404", OUTCOME_SETUP_BROKEN },
	{ "model_not_found", OUTCOME_SETUP_BROKEN },
	{ "reason: max_output_tokens", OUTCOME_NO_ANSWER },
	{ "reason: content_filter", OUTCOME_REFUSED },
	{ "flagged for possible", OUTCOME_REFUSED },
};

static int check(struct prepared_setup *prepared, struct err *err)
{
	if (prepared->limits.usd)
		log_warn(
			"codex tells its usage only at the end, so limits.usd cannot stop a run of "
			"the set-up '%s'",
			prepared->setup->name);
	return agent_find_key(prepared, "OPENAI_API_KEY", err);
}

/* JSON's strings and lists are TOML's too. Frees `value`. */
static void set(struct buf *toml, const char *name, cJSON *value)
{
	cJSON *key = mem_need(cJSON_CreateString(name));

	json_print(toml, key);
	buf_adds(toml, " = ");
	json_print(toml, mem_need(value));
	buf_addc(toml, '\n');
	cJSON_Delete(value);
	cJSON_Delete(key);
}

static void set_in(struct buf *toml, const char *table, const char *name, cJSON *value)
{
	buf_addf(toml, "%s.", table);
	set(toml, name, value);
}

static void add_server(struct buf *toml, const struct launch *launch, const cJSON *server)
{
	buf_addf(toml,
		 "\n[mcp_servers.\"%s\"]\nrequired = true\nstartup_timeout_sec = 120\n"
		 "tool_timeout_sec = %.0f\n%s",
		 server->string, ceil(launch->limits.seconds),
		 launch->prepared->agent.tool_search ? "" : "omit_tools_from = [\"deferred\"]\n");
	for (const char *const *name = LIST("command", "args", "url"); *name; name++)
		if (json_get(server, *name))
			set(toml, *name, cJSON_Duplicate(json_get(server, *name), true));
}

static int put_config(struct launch *launch, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *provider = "model_providers.study", *path;
	struct buf toml = BUF_INIT;
	const cJSON *server;

	buf_adds(&toml, embed_text("harness/agents/codex.toml"));
	set(&toml, "model", cJSON_CreateString(prepared->agent.model));
	set(&toml, "model_reasoning_effort",
	    cJSON_CreateString(prepared->agent.effort ? prepared->agent.effort : "medium"));
	if (*launch->system_prompt)
		set(&toml, "developer_instructions", cJSON_CreateString(launch->system_prompt));
	set_in(&toml, provider, "base_url", cJSON_CreateString(prepared->endpoint));
	if (prepared->secrets.credential) {
		const char *auth = "model_providers.study.auth";

		set_in(&toml, auth, "command", cJSON_CreateString("/bin/sh"));
		set_in(&toml, auth, "args",
		       cJSON_CreateStringArray(LIST("-c", AGENT_READ_KEY_ONCE), 2));
		set_in(&toml, auth, "refresh_interval_ms", cJSON_CreateNumber(0));
		set_in(&toml, auth, "timeout_ms", cJSON_CreateNumber(60000));
	}
	cJSON_ArrayForEach (server, json_get(launch->mcp, "mcpServers"))
		add_server(&toml, launch, server);
	path = launch_put(launch, ".codex/config.toml", toml.data, err);
	buf_release(&toml);
	return path ? 0 : -1;
}

static int configure(struct launch *launch, struct err *err)
{
	const char *instructions = launch->prepared->kit.instructions;

	if (put_config(launch, err) < 0 || launch_skills(launch, ".agents/skills", err) < 0)
		return -1;
	/* Its launcher passes on no descriptor, and its environment would show in /proc. */
	if (launch_key_file(launch, err) < 0 ||
	    (instructions && !launch_put(launch, ".codex/AGENTS.md", instructions, err)))
		return -1;
	strvec_push_all(&launch->argv, launch->prepared->argv.v);
	/* Its own sandbox would cancel calls of MCP tools for want of approval. */
	strvec_push_all(&launch->argv,
			LIST("exec", "--json", "--strict-config", "--skip-git-repo-check",
			     "--ephemeral", "--dangerously-bypass-approvals-and-sandbox", "-"));
	buf_adds(&launch->input, launch->prompt);
	return 0;
}

/* A call is taken to end its reply, so the turns are the calls and the final reply. */
static void add_step(struct transcript *t, struct step step)
{
	bool is_new = !t->turns || t->answer.last.calls;
	char reply[32];

	snprintf(reply, sizeof(reply), "reply-%zu", is_new ? t->turns + 1 : t->turns);
	step.message = reply;
	transcript_step(t, step);
}

static void read_call(struct transcript *t, const cJSON *item)
{
	const cJSON *arguments = json_get(item, "arguments");
	struct buf tool = BUF_INIT, input = BUF_INIT;
	cJSON *own = mem_need(cJSON_CreateObject());

	if (json_is(item, "type", "mcp_tool_call")) {
		buf_addf(&tool, "mcp__%s__%s", json_text_or(item, "server", ""),
			 json_text_or(item, "tool", ""));
	} else if (json_is(item, "type", "command_execution")) {
		buf_adds(&tool, "Bash"); /* as for the other kinds, so one `watch` serves all */
		json_add_text(own, "command", json_text(item, "command"));
	} else {
		buf_adds(&tool, json_text_or(item, "type", ""));
		arguments = item;
	}
	json_print(&input, arguments ? arguments : own);
	add_step(t, (struct step){ .kind = "call",
				   .call = json_text(item, "id"),
				   .tool = tool.data,
				   .text = input.data });
	cJSON_Delete(own);
	buf_release(&input);
	buf_release(&tool);
}

static void read_result(struct transcript *t, const cJSON *item)
{
	struct buf text = BUF_INIT;
	const cJSON *part;

	buf_adds(&text, json_text_or(item, "aggregated_output",
				     json_text_or(json_get(item, "error"), "message", "")));
	cJSON_ArrayForEach (part, json_get(json_get(item, "result"), "content")) {
		buf_separate(&text, "\n");
		buf_adds(&text, json_text_or(part, "text", "[not text]"));
	}
	transcript_step(t, (struct step){ .kind = "result",
					  .call = json_text(item, "id"),
					  .is_error = json_is(item, "status", "failed"),
					  .text = text.data });
	buf_release(&text);
}

static void read_item(struct transcript *t, const cJSON *item, bool completed)
{
	const char *text = json_text_or(item, "text", json_text_or(item, "message", ""));

	if (json_is(item, "type", "error")) {
		if (text_starts(text, "model rerouted"))
			transcript_flag(t, "model_changed", "%s", text);
	} else if (json_is(item, "type", "agent_message") || json_is(item, "type", "reasoning")) {
		bool thinking = json_is(item, "type", "reasoning");

		/* Codex hides the ids of replies, so the scripted model signs its reasoning. */
		t->end.scripted |= thinking && text_starts(text, SCRIPTED_ID_PREFIX);
		if (completed)
			add_step(t, (struct step){ .kind = thinking ? "thinking" : "text",
						   .text = text });
	} else if (completed) {
		read_result(t, item);
	} else {
		read_call(t, item);
	}
}

/* "Try again at 10:06 AM", in the sandbox's zone, which is UTC; a later day has its date first. */
static double reset_time(const char *message)
{
	const char *at = strstr(message, "ry again at ");
	double now = clock_now(), time;
	struct tm parts = { 0 };

	if (!at || !strptime(at + strlen("ry again at "), "%I:%M %p", &parts))
		return NAN;
	time = now - fmod(now, DAY) + parts.tm_hour * 3600 + (parts.tm_min + 1) * 60;
	return time < now - DAY / 2.0 ? time + DAY : time;
}

/* Of status 400 alone, Codex gives the body and no words of its own. */
static bool is_rejection(const char *message)
{
	return message[0] == '{' || strstr(message, "context window") ||
	       strstr(message, "status 413") || strstr(message, "status 422");
}

static void read_failure(struct transcript *t, const char *message)
{
	enum outcome outcome = OUTCOME_PROVIDER_ERROR;

	for (size_t i = COUNT(failures); i-- > 0;)
		if (strstr(message, failures[i].words))
			outcome = failures[i].outcome;
	if (outcome == OUTCOME_USAGE_LIMIT)
		t->resets_at = reset_time(message);
	if (outcome == OUTCOME_PROVIDER_ERROR && is_rejection(message))
		transcript_rejected(t, message);
	else
		transcript_set_outcome(t, outcome, "%s", message);
}

/* The cached tokens are part of Codex's input; the store counts them apart. */
static void read_usage(struct ending *end, const cJSON *usage)
{
	end->cache_read_tokens = json_number(usage, "cached_input_tokens");
	end->cache_write_tokens = json_number(usage, "cache_write_input_tokens");
	end->output_tokens = json_number(usage, "output_tokens");
	end->input_tokens = json_number(usage, "input_tokens") - fmax(end->cache_read_tokens, 0) -
			    fmax(end->cache_write_tokens, 0);
}

static void read_event(struct transcript *t, const cJSON *event)
{
	const char *type = json_text_or(event, "type", "");
	const char *message = json_text_or(event, "message", "");

	if (text_same(type, "turn.started")) {
		transcript_begin(t);
	} else if (text_same(type, "item.started") || text_same(type, "item.completed")) {
		read_item(t, json_get(event, "item"), text_same(type, "item.completed"));
	} else if (text_same(type, "error") && text_starts(message, "Reconnecting")) {
		transcript_retry(t, message);
	} else if (text_same(type, "turn.completed")) {
		read_usage(&t->end, json_get(event, "usage"));
		transcript_set_outcome(t, OUTCOME_ANSWERED, "answered");
		transcript_result(t);
	} else if (text_same(type, "turn.failed")) {
		read_failure(t, json_text_or(json_get(event, "error"), "message", "it failed"));
		transcript_result(t);
	}
}

const struct agent_kind agent_codex = {
	.name = "codex",
	.program = "codex",
	.install = "npm install -g @openai/codex",
	.endpoint = "https://api.openai.com/v1",
	.shows_calls = true,
	.check = check,
	.configure = configure,
	.read_event = read_event,
};
