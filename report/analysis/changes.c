/* Finds where today's study differs from what its runs were given. It installs and builds nothing,
 * so a tool or a target that is not on this machine counts as unchanged. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/instructions.h"
#include "core/study/tool_files.h"
#include "core/targets/targets.h"
#include "core/util/credential.h"
#include "core/util/hash.h"
#include "core/util/text.h"
#include "report/analysis/stages.h"

/* A shape leaves out ports, and has "(a path)" and the like for what differs by machine. */
static bool may_be(const char *given, const char *recorded)
{
	if (!given || !recorded)
		return given == recorded;
	if (text_starts(recorded, "(a ") || strstr(given, "${") || strstr(recorded, MASKED) ||
	    strstr(given, MASKED))
		return true;
	while (*given) {
		if (*given == ':' && isdigit((unsigned char)given[1]) && *recorded != ':')
			given += 1 + strspn(given + 1, "0123456789");
		else if (*given++ != *recorded++)
			return false;
	}
	return !*recorded;
}

static bool has_digest(const char *dir, const char *name, const char *digest)
{
	char *path = path_join(dir, name);
	struct err unreadable;
	struct hash hash;
	bool same = hash_path(path, &hash, &unreadable) < 0 || text_starts(hash.hex, digest);

	free(path);
	return same;
}

/* A word that named a file stands as the file's name, and mostly its digest. */
static bool may_be_word(const struct texts *words, size_t at, const char *recorded)
{
	const char *given = words->v[at], *base = path_base(given);

	if (!recorded || may_be(given, recorded) || text_same(base, recorded))
		return true;
	return text_starts(recorded, base) && recorded[strlen(base)] == ' ' &&
	       has_digest(words->node->dir, given, recorded + strlen(base) + 1);
}

static bool same_words(const struct texts *words, size_t from, const cJSON *recorded)
{
	const cJSON *word;

	cJSON_ArrayForEach (word, recorded)
		if (from >= words->n || !may_be_word(words, from++, word->valuestring))
			return false;
	return from >= words->n;
}

static bool same_pairs(const struct yaml *pairs, const cJSON *recorded)
{
	for (size_t i = 0; pairs && i < pairs->count; i++)
		if (!may_be(pairs->items[i].text, json_text(recorded, pairs->items[i].name)))
			return false;
	return (size_t)cJSON_GetArraySize(recorded) == (pairs ? pairs->count : 0);
}

static bool same_agent(const struct agent *agent, const cJSON *recorded)
{
	return json_is(recorded, "kind", agent->kind) &&
	       may_be(agent->model, json_text(recorded, "model")) &&
	       text_same(agent->provider, json_text(recorded, "provider")) &&
	       may_be(agent->effort, json_text(recorded, "effort")) &&
	       may_be(agent->base_url, json_text(recorded, "base_url")) &&
	       agent->tool_search == json_true(recorded, "tool_search") &&
	       same_words(&agent->tools, 0, json_get(recorded, "tools")) &&
	       same_pairs(agent->env, json_get(recorded, "env")) &&
	       same_words(&agent->command, text_same(agent->kind, "command") ? 0 : 1,
			  json_get(recorded, "command"));
}

static bool same_limits(const struct limits *limits, const cJSON *recorded)
{
	cJSON *given = mem_need(cJSON_CreateObject());
	bool same;

	limits_to_json(limits, given);
	same = cJSON_Compare(given, recorded, true);
	cJSON_Delete(given);
	return same;
}

static bool same_servers(const struct setup *setup, const cJSON *recorded)
{
	for (size_t i = 0; i < setup->server_count; i++) {
		const struct mcp_server *server = &setup->servers[i];
		const cJSON *was = json_get(recorded, server->name);

		if (!was || !may_be(server->url, json_text(was, "url")) ||
		    !same_words(&server->command, 0, json_get(was, "command")) ||
		    !same_pairs(server->env, json_get(was, "env")))
			return false;
	}
	return (size_t)cJSON_GetArraySize(recorded) == setup->server_count;
}

static bool same_folder(const struct study *study, const char *dir, bool is_plugin,
			const char *recorded)
{
	struct tool_files files = { study, dir, is_plugin, STRVEC_INIT };
	struct err unreadable;
	struct hash digest;
	bool same = recorded && (tool_files_list(&files, &digest, &unreadable) < 0 ||
				 text_same(digest.hex, recorded));

	strvec_release(&files.names);
	return same;
}

static bool same_skills(struct analysis *analysis, const struct texts *skills,
			const cJSON *recorded)
{
	const cJSON *skill;
	size_t at = 0;

	cJSON_ArrayForEach (skill, recorded) {
		const char *path =
			at < skills->n ? arena_take(&analysis->arena,
						    path_join(skills->node->dir, skills->v[at++]))
				       : NULL;

		if (!path ||
		    !same_folder(analysis->file, arena_take(&analysis->arena, path_real(path)),
				 false, skill->valuestring))
			return false;
	}
	return at == skills->n;
}

static bool same_plugins(const struct study *study, const struct setup *setup,
			 const cJSON *recorded)
{
	for (const struct plugin *p = setup->plugins; p < setup->plugins + setup->plugin_count; p++)
		if (p->dir && !same_folder(study, p->dir, true, json_text(recorded, p->name)))
			return false;
	return (size_t)cJSON_GetArraySize(recorded) == setup->plugin_count;
}

static bool same_instructions(const struct yaml *name, const char *recorded)
{
	struct strvec paths = STRVEC_INIT;
	struct buf text = BUF_INIT;
	struct err unreadable;
	bool same = !name == !recorded &&
		    (!name || instructions_read(name, &text, &paths, &unreadable) < 0 ||
		     text_same(hash_text(text.data).hex, recorded));

	buf_release(&text);
	strvec_release(&paths);
	return same;
}

static bool same_reach(const struct reach *reach, const cJSON *recorded)
{
	return (double)reach->read.n == json_number(recorded, "read") &&
	       same_words(&reach->network, 0, json_get(recorded, "network"));
}

static void compare_setup(struct analysis *analysis, const struct setup *setup, const cJSON *was,
			  struct strvec *changes)
{
	const struct {
		const char *what;
		bool same;
	} parts[] = {
		{ "agent", same_agent(&setup->agent, json_get(was, "agent")) },
		{ "limits", same_limits(&setup->limits, json_get(was, "limits")) },
		{ "servers", !setup_is_whole(setup) || same_servers(setup, json_get(was, "mcp")) },
		{ "skills", same_skills(analysis, &setup->skills, json_get(was, "skills")) },
		{ "plugins", same_plugins(analysis->file, setup, json_get(was, "plugins")) },
		{ "instructions",
		  same_instructions(setup->instructions, json_text(was, "instructions")) },
		{ "system prompt",
		  text_same(setup->system_prompt_add, json_text(was, "system_prompt_add")) },
		{ "build", text_same(setup->build, json_text(was, "build")) },
		{ "sandbox",
		  same_reach(&setup->reach, json_get(was, "sandbox")) &&
			  same_reach(&analysis->file->reach, json_get(was, "study_sandbox")) },
	};

	for (size_t i = 0; i < COUNT(parts); i++)
		if (!parts[i].same)
			strvec_push_new(changes, arena_format(&analysis->arena, "the %s of %s",
							      parts[i].what, setup->name));
}

static bool same_prompt(const struct analysis *analysis, const struct question *question,
			const struct asked *asked)
{
	const struct setup *setup = &analysis->study->setups[asked->first->setup];
	struct buf prompt = BUF_INIT, settings = BUF_INIT;
	cJSON *own;
	bool same;

	if (!setup->node)
		return true;
	own = question_settings(question);
	if (own)
		json_print(&settings, own);
	study_prompt(analysis->file, question, setup, "{target}", &prompt);
	same = text_same(prompt.data, asked->prompt) &&
	       text_same(question->submit, asked->submit) &&
	       question->repair_rounds == asked->repair_rounds &&
	       text_same(own ? settings.data : NULL, asked->settings);
	cJSON_Delete(own);
	buf_release(&settings);
	buf_release(&prompt);
	return same;
}

/* Questions' changes come last, as there may be thousands. */
static void compare_questions(const struct analysis *analysis, struct targets *targets,
			      struct strvec *changes)
{
	struct strvec prompts = STRVEC_INIT, programs = STRVEC_INIT;

	for (size_t i = 0; i < analysis->asked_count; i++) {
		const struct asked *asked = &analysis->asked[i];
		const struct question *question =
			&analysis->study->questions[asked->first->question];
		const char *build =
			json_text(analysis->conditions[asked->conditions].json, "build");

		if (!question->node)
			continue;
		if (!same_prompt(analysis, question, asked) &&
		    !(prompts.n && text_same(prompts.v[prompts.n - 1], question->id)))
			strvec_push(&prompts, question->id);
		if (targets &&
		    !(programs.n && text_same(programs.v[programs.n - 1], question->id)) &&
		    targets_compare(targets, question, build, asked->target) == TARGET_CHANGED)
			strvec_push(&programs, question->id);
	}
	for (const char **id = programs.v; *id; id++)
		strvec_pushf(changes, "the %s of %s",
			     question_is_one_program(study_question(analysis->study, *id))
				     ? "target"
				     : "files",
			     *id);
	if (prompts.n)
		strvec_pushf(changes, "the prompt of %s%s", prompts.v[0],
			     prompts.n > 1 ? " and others" : "");
	strvec_release(&prompts);
	strvec_release(&programs);
}

void analysis_changes(struct analysis *analysis, struct strvec *changes)
{
	const struct study *study = analysis->study;
	struct err ignored;
	struct targets *targets = targets_open(analysis->file, &ignored);

	if (!text_same(study->setups[0].name, analysis->file->setups[0].name))
		strvec_push(changes, "the baseline");
	for (size_t i = 0; i < study->setup_count; i++)
		if (!study->setups[i].node)
			strvec_pushf(changes, "the set-up %s is gone", study->setups[i].name);
	for (const struct conditions *c = analysis->conditions;
	     c < analysis->conditions + analysis->condition_count; c++)
		if (study->setups[c->setup].node)
			compare_setup(analysis, &study->setups[c->setup], c->json, changes);
	compare_questions(analysis, targets, changes);
	strvec_push_all(changes, analysis->unfrozen.v);
	targets_close(targets);
}
