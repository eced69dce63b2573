/* Each reply of the model is one step, and a tool's result is folded into the step that called it.
 * What is not known is left out. */
#include "report/exchange/export_atif.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/json.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

/* A call whose result has not come. */
struct open_call {
	const char *id;
	cJSON *step;
};

struct trajectory {
	cJSON *steps, *step; /* all, and the last */
	size_t step_count;
	const cJSON *first_row; /* of the last step, while more rows may join it */
	struct open_call *calls;
	size_t call_count;
};

static void add_if_known(cJSON *object, const char *name, const char *text)
{
	if (text)
		json_add_text(object, name, text);
}

static void add_if_reported(cJSON *object, const char *name, double value)
{
	if (!isnan(value))
		json_add_number(object, name, value);
}

static cJSON *member(cJSON *object, const char *name, cJSON *(*add)(cJSON *, const char *))
{
	cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);

	return found ? found : add(object, name);
}

static void append_text(cJSON *step, const char *name, const char *text)
{
	struct buf joined = BUF_INIT;

	buf_adds(&joined, json_text_or(step, name, ""));
	buf_separate(&joined, "\n\n");
	buf_adds(&joined, text);
	cJSON_DeleteItemFromObjectCaseSensitive(step, name);
	json_add_text(step, name, joined.data);
	buf_release(&joined);
}

static void start_step(struct trajectory *trajectory, const char *source, const cJSON *row)
{
	cJSON *step = json_add_object(trajectory->steps, NULL);

	trajectory->step = step;
	json_add_count(step, "step_id", ++trajectory->step_count);
	json_add_text(step, "source", source);
	add_if_known(step, "timestamp", json_text(row, "time"));
	json_add_text(step, "message", "");
	trajectory->first_row = NULL;
	if (json_text(row, "parent"))
		json_add_text(member(step, "extra", json_add_object), "parent_tool_call_id",
			      json_text(row, "parent"));
}

static void join_reply(struct trajectory *trajectory, const cJSON *row)
{
	const cJSON *first = trajectory->first_row;

	if (first && text_same(json_text(first, "message"), json_text(row, "message")) &&
	    text_same(json_text(first, "parent"), json_text(row, "parent")))
		return;
	start_step(trajectory, "agent", row);
	add_if_known(trajectory->step, "model_name", json_text(row, "model"));
	trajectory->first_row = row;
}

static void add_call(struct trajectory *trajectory, const cJSON *row)
{
	cJSON *call = json_add_object(member(trajectory->step, "tool_calls", json_add_array), NULL);
	const char *text = json_text(row, "text"), *id = json_text(row, "call");
	cJSON *arguments = text ? json_parse_exact(text, strlen(text)) : NULL;
	char *made_up = xformat("call-%.0f", json_number(row, "seq"));

	json_add_text(call, "tool_call_id", id ? id : made_up);
	json_add_text(call, "function_name", json_text_or(row, "tool", "unknown"));
	if (cJSON_IsObject(arguments)) {
		json_add(call, "arguments", arguments);
	} else {
		add_if_known(json_add_object(call, "arguments"), "input", text);
		cJSON_Delete(arguments);
	}
	if (id)
		*PUSH(trajectory->calls, trajectory->call_count) =
			(struct open_call){ id, trajectory->step };
	free(made_up);
}

/* A result without a call becomes a step of the system's. */
static void add_result(struct trajectory *trajectory, const cJSON *row)
{
	const char *id = json_text(row, "call");
	size_t at = trajectory->call_count;
	cJSON *step, *result;

	while (at && !text_same(trajectory->calls[at - 1].id, id))
		at--;
	if (!at)
		start_step(trajectory, "system", row);
	step = at ? trajectory->calls[at - 1].step : trajectory->step;
	result = json_add_object(
		member(member(step, "observation", json_add_object), "results", json_add_array),
		NULL);
	add_if_known(result, "source_call_id", at ? id : NULL);
	json_add_text(result, "content", json_text_or(row, "text", ""));
	if (id && json_number(row, "is_error") > 0)
		json_add_text(member(member(step, "extra", json_add_object), "failed_tool_call_ids",
				     json_add_array),
			      NULL, id);
	/* Where replies have no ids, a result is the only sign that one has ended. */
	if (!json_text(trajectory->first_row, "message"))
		trajectory->first_row = NULL;
}

static void add_row(struct trajectory *trajectory, const cJSON *row)
{
	if (json_is(row, "kind", "result")) {
		add_result(trajectory, row);
		return;
	}
	if (json_is(row, "kind", "prompt"))
		start_step(trajectory, "user", row);
	else
		join_reply(trajectory, row);
	if (json_is(row, "kind", "call"))
		add_call(trajectory, row);
	else
		append_text(trajectory->step,
			    json_is(row, "kind", "thinking") ? "reasoning_content" : "message",
			    json_text_or(row, "text", ""));
}

static void add_metrics(cJSON *metrics, const cJSON *run, size_t steps)
{
	double read = json_number(run, "cache_read_tokens");
	double written = json_number(run, "cache_write_tokens");

	add_if_reported(metrics, "total_prompt_tokens",
			json_number(run, "input_tokens") + fmax(0, read) + fmax(0, written));
	add_if_reported(metrics, "total_cached_tokens", read);
	add_if_reported(metrics, "total_completion_tokens", json_number(run, "output_tokens"));
	add_if_reported(metrics, "total_cost_usd", json_number(run, "cost_usd"));
	json_add_count(metrics, "total_steps", steps);
}

static const char *notes_on(const cJSON *run)
{
	if (json_is(run, "source", "control"))
		return "A control agent made this run. It is not a model's result.";
	if (json_is(run, "source", "scripted"))
		return "The scripted model made this run. It is not a model's result.";
	if (json_is(run, "source", "imported"))
		return "This run was imported. Its calls' order, arguments and results are not "
		       "known.";
	return NULL;
}

cJSON *export_atif(const cJSON *run, const cJSON *rows)
{
	cJSON *root = cJSON_CreateObject(), *agent, *extra;
	struct trajectory trajectory = { 0 };
	const cJSON *row;

	json_add_text(root, "schema_version", "ATIF-v1.7");
	json_add_text(root, "session_id", json_text(run, "uid"));
	agent = json_add_object(root, "agent");
	json_add_text(agent, "name", json_text_or(run, "agent", "unknown"));
	json_add_text(agent, "version", json_text_or(run, "cli_version", "unknown"));
	add_if_known(agent, "model_name", json_text(run, "model"));
	add_if_known(root, "notes", notes_on(run));
	trajectory.steps = json_add_array(root, "steps");
	cJSON_ArrayForEach (row, rows)
		add_row(&trajectory, row);
	/* ATIF needs at least one step. */
	if (!trajectory.step_count) {
		start_step(&trajectory, "agent", NULL);
		append_text(trajectory.step, "message", json_text_or(run, "answer", ""));
	}
	add_metrics(json_add_object(root, "final_metrics"), run, trajectory.step_count);
	extra = json_add_object(root, "extra");
	for (const char *const *name =
		     LIST("run", "question", "setup", "split", "repeat", "outcome", "counted",
			  "grade", "source", "cost_estimated");
	     *name; name++)
		json_add(extra, *name, cJSON_Duplicate(json_get(run, *name), false));
	free(trajectory.calls);
	return root;
}
