#include "harness/scripted_model/play.h"

#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/scripted_model/scripted_model.h"

static void list_offered(struct buf *out, const struct conversation *conversation)
{
	struct strvec names = STRVEC_INIT;

	strvec_push_all(&names, conversation->tools.v);
	for (size_t i = 0; i < conversation->deferred.n; i++)
		strvec_push_new(&names, conversation->deferred.v[i]);
	list_join(out, names.v, "\n");
	strvec_release(&names);
}

static int rule_fits(const struct script_rule *rule, const struct conversation *conversation,
		     struct err *err)
{
	const char *subjects[SUBJECT_COUNT] = {
		[SUBJECT_PROMPT] = conversation->prompt.data,
		[SUBJECT_SYSTEM] = conversation->system.data,
		[SUBJECT_MODEL] = conversation->model,
		[SUBJECT_API] = conversation->api->name,
	};
	struct buf tools = BUF_INIT;
	int fits = 1;

	list_offered(&tools, conversation);
	subjects[SUBJECT_TOOL] = tools.data;
	for (size_t i = 0; i < SUBJECT_COUNT && fits > 0; i++)
		if (rule->when[i])
			fits = pattern_find(rule->when[i], subjects[i], strlen(subjects[i]), 0,
					    NULL, err);
	buf_release(&tools);
	return fits;
}

static bool offers(const struct conversation *conversation, const char *tool)
{
	return conversation_find(&conversation->tools, tool) ||
	       conversation_find(&conversation->deferred, tool);
}

/* Agents list their skills in prose, each as "- NAME: description" or "- NAME". */
static bool lists_skill(const struct buf *text, const char *skill)
{
	char *item = xformat("\n- %s", skill);
	const char *at = strstr(text->data, item);
	size_t len = strlen(item);

	while (at && !strchr(":\n", at[len]))
		at = strstr(at + len, item);
	free(item);
	return at != NULL;
}

static bool can_call(const struct conversation *conversation, const struct script_call *call)
{
	if (call->skill)
		return lists_skill(&conversation->system, call->skill) ||
		       lists_skill(&conversation->prompt, call->skill);
	if (call->shell)
		return offers(conversation, "Bash") || offers(conversation, "exec_command");
	return offers(conversation, call->tool);
}

static bool is_left_out(const struct script_reply *reply, const struct conversation *conversation)
{
	for (size_t i = 0; reply->optional && i < reply->call_count; i++)
		if (!can_call(conversation, &reply->calls[i]))
			return true;
	return false;
}

static bool fires(struct script_fault *fault)
{
	long long earlier = fault->met++;

	return earlier >= fault->after && (!fault->times || earlier - fault->after < fault->times);
}

/* The last step is never passed, so it plays again and again. */
static void choose_step(struct script_rule *rule, const struct conversation *conversation,
			struct choice *choice)
{
	struct script_step *step = rule->steps, *last = step + rule->step_count - 1;
	size_t to_pass = conversation->played;

	for (; step < last; step++) {
		if (step->is_fault) {
			if (!to_pass && !conversation->searched && fires(&step->fault))
				break;
		} else if (!is_left_out(&step->reply, conversation) && to_pass-- == 0) {
			break;
		}
	}
	choice->step = (size_t)(step - rule->steps) + 1;
	choice->fault = step->is_fault ? &step->fault : NULL;
	choice->reply = step->is_fault ? NULL : &step->reply;
}

int play_choose(struct script *script, const struct conversation *conversation,
		struct choice *choice, struct err *err)
{
	for (size_t i = 0; i < script->rule_count; i++) {
		int fits = rule_fits(&script->rules[i], conversation, err);

		if (fits < 0)
			return -1;
		if (fits) {
			choice->rule = i + 1;
			choose_step(&script->rules[i], conversation, choice);
			return 0;
		}
	}
	return err_set(err, ERR_INPUT, "no rule of the script fits this request");
}

/* Returns the call's empty input. */
static cJSON *add_call(struct model_reply *reply, const char *name)
{
	char *id = xformat("toolu%s_%d%s", reply->id + strlen("msg"),
			   cJSON_GetArraySize(reply->calls), name ? "" : CONVERSATION_SEARCH_MARK);
	cJSON *call = json_add_object(reply->calls, NULL);

	json_add_text(call, "id", id);
	json_add_text(call, "name", name);
	free(id);
	return json_add_object(call, "input");
}

static void add_shell(struct model_reply *reply, const struct conversation *conversation,
		      const char *command)
{
	if (offers(conversation, "exec_command"))
		json_add_text(add_call(reply, "exec_command"), "cmd", command);
	else
		json_add_text(add_call(reply, "Bash"), "command", command);
}

static void add_step_call(struct model_reply *reply, const struct conversation *conversation,
			  const struct script_call *call)
{
	if (call->shell) {
		add_shell(reply, conversation, call->shell);
	} else if (call->skill && offers(conversation, "exec_command")) {
		char *command = xformat("cat ~/.agents/skills/%s/SKILL.md", call->skill);

		add_shell(reply, conversation, command);
		free(command);
	} else if (call->skill) {
		json_add_text(add_call(reply, "Skill"), "skill", call->skill);
	} else {
		cJSON *input = add_call(reply, call->tool);

		for (size_t i = 0; call->input && i < call->input->count; i++)
			json_add(input, call->input->items[i].name,
				 yaml_to_json(&call->input->items[i]));
	}
}

/* Makes the reply a search for the step's tools that are not loaded yet, if there are any. */
static bool search_first(struct model_reply *reply, const struct conversation *conversation,
			 const struct script_reply *step)
{
	struct buf query = BUF_INIT;
	bool needed;

	for (size_t i = 0; i < step->call_count && !conversation->searched; i++) {
		const char *tool = step->calls[i].tool;

		if (tool && !conversation_find(&conversation->tools, tool) &&
		    conversation_find(&conversation->deferred, tool)) {
			buf_separate(&query, ",");
			buf_adds(&query, tool);
		}
	}
	needed = query.len > 0;
	if (needed)
		json_add_text(add_call(reply, NULL), "query", query.data);
	buf_release(&query);
	return needed;
}

static void fill_slots(struct model_reply *reply, const struct script_reply *step,
		       const struct conversation *conversation)
{
	const char *last = conversation->results.data + conversation->last_results;
	struct buf tools = BUF_INIT, text = BUF_INIT;
	struct strvec slots = STRVEC_INIT;
	struct err ignored; /* the slots then stay as they are, for all to see */

	if (conversation->last_results && *last)
		last++; /* the line feed after the earlier results */
	if (step->capture)
		expand_capture(&slots, step->capture, &conversation->results, &ignored);
	if (step->capture && !slots.n)
		expand_capture(&slots, step->capture, &conversation->prompt, &ignored);
	expand_json(reply->calls, slots.v);
	list_offered(&tools, conversation);
	strvec_push_all(&slots, LIST("result", last, "results", conversation->results.data, "tools",
				     tools.data, "prompt", conversation->prompt.data, "system",
				     conversation->system.data));
	if (step->say) {
		expand_slots(&text, step->say, slots.v);
		reply->text = buf_detach(&text);
	}
	strvec_release(&slots);
	buf_release(&tools);
}

void play_reply(const struct script_reply *step, const struct conversation *conversation,
		unsigned long serial, struct model_reply *reply)
{
	*reply = (struct model_reply){
		.model = step->model ? step->model : conversation->model,
		.calls = mem_need(cJSON_CreateArray()),
		.input_tokens = (double)step->input_tokens,
		.output_tokens = (double)step->output_tokens,
	};
	snprintf(reply->id, sizeof(reply->id), SCRIPTED_ID_PREFIX "_%lu", serial);
	if (search_first(reply, conversation, step))
		return;
	reply->think = step->think;
	reply->stop = step->stop;
	for (size_t i = 0; i < step->call_count; i++)
		add_step_call(reply, conversation, &step->calls[i]);
	fill_slots(reply, step, conversation);
}

void model_reply_release(struct model_reply *reply)
{
	free(reply->text);
	cJSON_Delete(reply->calls);
}
