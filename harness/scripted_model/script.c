#include "harness/scripted_model/script.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/pattern.h"
#include "core/util/strvec.h"

#define MAX_SECONDS 1e7
#define MAX_COUNT 1e9

static int read_fault(struct arena *arena, const struct yaml *node, struct script_fault *fault,
		      struct err *err)
{
	static const char *const kinds[] = { "http",  "usage_limit", "too_long", "hang",
					     "stall", "cut",         "garbage",  NULL };
	const struct field fields[] = {
		{ "fault", FIELD_CHOICE, &fault->kind, true, .choices = kinds },
		{ "status", FIELD_INTEGER, &fault->status, false, 400, 599 },
		{ "message", FIELD_TEXT, &fault->message },
		{ "retry_after", FIELD_NUMBER, &fault->retry_after, false, 0, MAX_SECONDS },
		{ "seconds", FIELD_NUMBER, &fault->seconds, false, 0, MAX_SECONDS },
		{ "after", FIELD_INTEGER, &fault->after, false, 0, MAX_COUNT },
		{ "times", FIELD_INTEGER, &fault->times, false, 1, MAX_COUNT },
		{ 0 },
	};

	*fault = (struct script_fault){ .status = 500, .retry_after = -1, .seconds = -1 };
	return yaml_fields(arena, node, "a fault", fields, err);
}

static int check_call(const struct yaml *node, const struct script_call *call, struct err *err)
{
	if (!!call->tool + !!call->shell + !!call->skill != 1)
		return yaml_fail(node, err,
				 "a call needs exactly one of 'call', 'shell' and 'skill'");
	if (call->input && !call->tool)
		return yaml_fail(node, err, "'input' goes with 'call'");
	return 0;
}

/* A reply may hold one call's fields itself. */
#define CALL_FIELDS(call)                                                              \
	{ "call", FIELD_TEXT, &(call)->tool }, { "input", FIELD_MAP, &(call)->input }, \
		{ "shell", FIELD_TEXT, &(call)->shell },                               \
	{                                                                              \
		"skill", FIELD_TEXT, &(call)->skill                                    \
	}

static int read_calls(struct arena *arena, const struct yaml *list, struct script_reply *reply,
		      struct err *err)
{
	for (size_t i = 0; list && i < list->count; i++) {
		struct script_call *call = &reply->calls[reply->call_count++];
		const struct field fields[] = { CALL_FIELDS(call), { 0 } };

		if (yaml_fields(arena, &list->items[i], "a call", fields, err) < 0 ||
		    check_call(&list->items[i], call, err) < 0)
			return -1;
	}
	return 0;
}

static int read_reply(struct arena *arena, const struct yaml *node, struct script_reply *reply,
		      struct err *err)
{
	static const char *const stops[] = { "max_tokens", "refusal", NULL };
	struct script_call own = { 0 };
	const struct yaml *calls = NULL;
	const struct field fields[] = {
		{ "say", FIELD_TEXT, &reply->say },
		{ "think", FIELD_TEXT, &reply->think },
		CALL_FIELDS(&own),
		{ "calls", FIELD_LIST, &calls },
		{ "capture", FIELD_TEXT, &reply->capture },
		{ "optional", FIELD_BOOL, &reply->optional },
		{ "stop", FIELD_CHOICE, &reply->stop, .choices = stops },
		{ "model", FIELD_TEXT, &reply->model },
		{ "extra_usage", FIELD_BOOL, &reply->extra_usage },
		{ "wait", FIELD_NUMBER, &reply->wait, false, 0, MAX_SECONDS },
		{ "pace", FIELD_NUMBER, &reply->pace, false, 0, MAX_SECONDS },
		{ "input_tokens", FIELD_INTEGER, &reply->input_tokens, false, 0, MAX_COUNT },
		{ "output_tokens", FIELD_INTEGER, &reply->output_tokens, false, 0, MAX_COUNT },
		{ "fault", FIELD_TEXT }, /* never here; it is listed for the nearest known name */
		{ 0 },
	};

	*reply = (struct script_reply){ .input_tokens = 100, .output_tokens = 50 };
	if (yaml_fields(arena, node, "a step", fields, err) < 0)
		return -1;
	if (reply->capture && pattern_test(reply->capture, 0, "", 0, err) < 0)
		return yaml_blame(node, err);
	reply->calls = arena_alloc(arena, (calls ? calls->count : 0) + 1, sizeof(*reply->calls));
	if (own.tool || own.shell || own.skill || own.input) {
		if (check_call(node, &own, err) < 0)
			return -1;
		reply->calls[reply->call_count++] = own;
	}
	return read_calls(arena, calls, reply, err);
}

static int read_steps(struct arena *arena, const struct yaml *list, struct script_rule *rule,
		      struct err *err)
{
	const struct script_step *last;

	if (!list->count)
		return yaml_fail(list, err, "'steps' is empty");
	rule->steps = arena_alloc(arena, list->count, sizeof(*rule->steps));
	rule->step_count = list->count;
	for (size_t i = 0; i < list->count; i++) {
		struct script_step *step = &rule->steps[i];
		const struct yaml *node = &list->items[i];

		step->is_fault = yaml_get(node, "fault") != NULL;
		if ((step->is_fault ? read_fault(arena, node, &step->fault, err)
				    : read_reply(arena, node, &step->reply, err)) < 0)
			return -1;
	}
	last = &rule->steps[list->count - 1];
	if (last->is_fault ? last->fault.times || last->fault.after : last->reply.optional)
		return yaml_fail(&list->items[list->count - 1], err,
				 "the last step must always play, so add a reply after this one");
	return 0;
}

static int read_when(struct arena *arena, const struct yaml *map, struct script_rule *rule,
		     struct err *err)
{
	const char *sources[SUBJECT_COUNT] = { 0 };
	const struct field fields[SUBJECT_COUNT + 1] = {
		[SUBJECT_PROMPT] = { "prompt", FIELD_TEXT, &sources[SUBJECT_PROMPT] },
		[SUBJECT_SYSTEM] = { "system", FIELD_TEXT, &sources[SUBJECT_SYSTEM] },
		[SUBJECT_TOOL] = { "tool", FIELD_TEXT, &sources[SUBJECT_TOOL] },
		[SUBJECT_MODEL] = { "model", FIELD_TEXT, &sources[SUBJECT_MODEL] },
		[SUBJECT_API] = { "api", FIELD_TEXT, &sources[SUBJECT_API] },
	};

	if (yaml_fields(arena, map, "'when'", fields, err) < 0)
		return -1;
	for (size_t i = 0; i < SUBJECT_COUNT; i++) {
		if (!sources[i])
			continue;
		rule->when[i] = pattern_new(sources[i], PATTERN_MULTILINE, err);
		if (!rule->when[i])
			return yaml_blame(yaml_get(map, fields[i].name), err);
	}
	return 0;
}

static int read_rule(struct script *script, const struct yaml *node, struct err *err)
{
	struct script_rule *rule = PUSH(script->rules, script->rule_count);
	const struct yaml *when = NULL, *steps = NULL;
	const struct field fields[] = {
		{ "steps", FIELD_LIST, &steps, true },
		{ "when", FIELD_MAP, &when },
		{ 0 },
	};

	if (yaml_fields(&script->arena, node, "a rule", fields, err) < 0 ||
	    (when && read_when(&script->arena, when, rule, err) < 0))
		return -1;
	return read_steps(&script->arena, steps, rule, err);
}

int script_load(struct script *script, const char *path, const char *text, struct err *err)
{
	struct arena *arena = &script->arena;
	const struct yaml *root =
		text ? yaml_parse(arena, path ? path : "script", text, strlen(text), err)
		     : yaml_load(arena, path, err);
	const struct yaml *rules = NULL, *steps = NULL;
	const struct field fields[] = {
		{ "steps", FIELD_LIST, &steps },
		{ "rules", FIELD_LIST, &rules },
		{ "credential", FIELD_TEXT, &script->credential },
		{ "service", FIELD_CHOICE, &script->service,
		  .choices = LIST("anthropic", "gateway", "openai", "gemini", "mistral", "groq",
				  "vllm", "ollama") },
		{ "context", FIELD_INTEGER, &script->context, false, 1, 1e9 },
		{ "format", FIELD_FORMAT },
		{ 0 },
	};

	if (!root || yaml_fields(arena, root, "a script", fields, err) < 0)
		return -1;
	for (size_t i = 0; rules && i < rules->count; i++)
		if (read_rule(script, &rules->items[i], err) < 0)
			return -1;
	if (steps)
		return read_steps(arena, steps, PUSH(script->rules, script->rule_count), err);
	return script->rule_count ? 0 : yaml_fail(root, err, "a script needs 'steps' or 'rules'");
}

void script_release(struct script *script)
{
	for (size_t i = 0; i < script->rule_count; i++)
		for (size_t j = 0; j < SUBJECT_COUNT; j++)
			pattern_free(script->rules[i].when[j]);
	free(script->rules);
	arena_release(&script->arena);
	*script = (struct script){ 0 };
}
