/* Holds a key against its question and the study's set-ups, before any run is spent. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/study.h"
#include "core/util/text.h"
#include "scorer/key/key.h"

static bool matches(const char *pattern, const char *text)
{
	struct err ignored;

	return pattern_test(pattern, PATTERN_CASELESS, text, strlen(text), &ignored) > 0;
}

/* Whether a name with * in it could be that of some tool whose name starts so. */
static bool may_start(const char *tool, const char *start)
{
	size_t fixed = strcspn(tool, "*");

	return text_starts(tool, start) || (tool[fixed] && strncmp(tool, start, fixed) == 0);
}

static bool has_server(const struct setup *setup, const char *tool)
{
	bool found = false;

	for (size_t i = 0; !found && i < setup->server_count; i++) {
		char *start = xformat("mcp__%s__", setup->servers[i].name);

		found = may_start(tool, start);
		free(start);
	}
	return found;
}

static bool has_skill(const struct setup *setup, const char *with)
{
	for (size_t i = 0; i < setup->skills.n; i++) {
		char *path = path_join(setup->skills.node->dir, setup->skills.v[i]);
		char *real = path_real(path);
		bool named = !with || matches(with, path_base(real));

		free(real);
		free(path);
		if (named)
			return true;
	}
	return setup->plugin_count > 0;
}

/* Whether a set-up's `watch` takes such a call for use of its tool. */
static bool watches(const struct setup *setup, const char *tool, const char *with)
{
	char *call = xformat("%s %s", tool, with ? with : "");
	bool found = false;

	for (size_t i = 0; !found && i < setup->watch.n; i++)
		found = with && matches(setup->watch.v[i], call) &&
			!matches(setup->watch.v[i], tool);
	free(call);
	return found;
}

static bool is_offered(const struct agent *agent, const char *tool)
{
	if (text_same(agent->kind, "command"))
		return !agent->control;
	for (size_t i = 0; i < agent->tools.n; i++)
		if (fnmatch(tool, agent->tools.v[i], 0) == 0)
			return true;
	/* Codex has its own names for everything. */
	if (text_same(agent->kind, "codex"))
		return !(*tool >= 'A' && *tool <= 'Z');
	return !agent->tools.v;
}

static bool can_call(const struct study *study, const struct setup *setup, const char *tool,
		     const char *with)
{
	bool names_a_skill = false, is_some_tool = false;

	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		names_a_skill |= has_skill(s, with);
		is_some_tool |= watches(s, tool, with);
	}
	if (text_starts(tool, "mcp_"))
		return has_server(setup, tool);
	if (text_same(tool, "Skill"))
		return has_skill(setup, names_a_skill ? with : NULL);
	if (is_some_tool)
		return watches(setup, tool, with);
	return is_offered(&setup->agent, tool) || has_server(setup, tool);
}

static int check_call(const struct study *study, const struct entry *entry,
		      const struct call_filter *calls, struct err *err)
{
	const struct setup *able = NULL, *unable = NULL;

	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++) {
		bool can = false;

		for (size_t i = 0; i < calls->tools.n; i++)
			can |= can_call(study, s, calls->tools.v[i], calls->with);
		if (can)
			able = s;
		else if (!s->agent.control)
			unable = s;
	}
	if (able && unable)
		return yaml_fail(entry->node, err,
				 "the set-up '%s' can make the call that '%s' asks for and '%s' "
				 "cannot, so the fact would decide the comparison; give it "
				 "'scored: false', or mark what the call achieves",
				 able->name, entry->id, unable->name);
	return 0;
}

static int check_calls_are_seen(const struct study *study, const struct entry *entry,
				struct err *err)
{
	for (const struct setup *s = study->setups; s < study->setups + study->setup_count; s++)
		if (text_same(s->agent.kind, "command") && text_same(s->agent.output, "text") &&
		    !s->agent.control)
			return yaml_fail(entry->node, err,
					 "'%s' is about calls, and the agent of the set-up '%s' "
					 "reports none; "
					 "it needs 'output: stream-json'",
					 entry->id, s->name);
	return 0;
}

int key_is_fair(const struct key *key, const struct study *study, struct err *err)
{
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->kind == ENTRY_CALL &&
		    (check_calls_are_seen(study, entry, err) < 0 ||
		     (entry->role == ROLE_FACT && entry->weight > 0 && entry->bounds.min &&
		      (check_call(study, entry, &entry->calls.these, err) < 0 ||
		       check_call(study, entry, &entry->calls.later, err) < 0))))
			return -1;
	return 0;
}

static bool is_asked(const struct study *study, const struct question *question, const char *member)
{
	if (question->members && list_has(question->members, member))
		return true;
	for (size_t i = 0; i < study->setup_count; i++) {
		struct buf prompt = BUF_INIT;
		char *quoted = xformat("\"%s\"", member);
		bool named;

		study_prompt(study, question, &study->setups[i], "", &prompt);
		named = strstr(prompt.data, question->members ? quoted : member);
		free(quoted);
		buf_release(&prompt);
		if (!named)
			return false;
	}
	return true;
}

int key_serves(const struct key *key, const struct study *study, const struct question *question,
	       struct err *err)
{
	if (key->has_kind[ENTRY_CATEGORY] && !question->submit)
		return yaml_fail(question->node, err,
				 "%s marks a file, so question '%s' must name one with 'submit'",
				 key->name, question->id);
	if (question->repair_rounds && !key->has_kind[ENTRY_CATEGORY])
		return yaml_fail(question->node, err,
				 "question '%s' has repair rounds, so %s needs a 'submission' to "
				 "check its file by",
				 question->id, key->name);
	if ((key->check_count || key->submission) && !question->target && !question->file &&
	    !question->run.n)
		return yaml_fail(question->node, err,
				 "%s runs the program, so question '%s' must say how with 'run'",
				 key->name, question->id);
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->kind == ENTRY_FIELD && !is_asked(study, question, entry->field.member))
			return yaml_fail(
				entry->node, err,
				"question '%s' does not ask for \"%s\"; add it to its 'ask'",
				question->id, entry->field.member);
	return key_is_fair(key, study, err);
}
